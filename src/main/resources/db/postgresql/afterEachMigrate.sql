-- Text is compared byte by byte, as in SQLite, whatever the database's locale.
DO $$
DECLARE
  change RECORD;
BEGIN
  FOR change IN
    SELECT table_name, string_agg(format('ALTER %I TYPE TEXT COLLATE "C"', column_name), ', ') AS columns
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND data_type = 'text' AND collation_name IS NULL
    GROUP BY table_name
  LOOP
    EXECUTE format('ALTER TABLE %I %s', change.table_name, change.columns);
  END LOOP;
END
$$;
