-- Where LSF says that a job writes. What it writes is never stored.
ALTER TABLE job ADD COLUMN stdout_path TEXT;
ALTER TABLE job ADD COLUMN stderr_path TEXT;
