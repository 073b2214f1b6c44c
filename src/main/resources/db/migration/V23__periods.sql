-- When and how a close or a would-close came to an end that no decision records. The journal of
-- rounds tells, but it expires long before the decisions do.
ALTER TABLE decision ADD COLUMN ended BIGINT;
ALTER TABLE decision ADD COLUMN ending TEXT;
