-- A row is written as 'intended' before opensm.conf is touched. Values are its lines: option, number.
CREATE TABLE tuning_change (
  id ${key},
  time BIGINT NOT NULL,
  step TEXT NOT NULL,
  state TEXT NOT NULL,
  old_values TEXT NOT NULL,
  new_values TEXT NOT NULL,
  reason TEXT NOT NULL,
  made_by TEXT NOT NULL,
  problem TEXT
);
