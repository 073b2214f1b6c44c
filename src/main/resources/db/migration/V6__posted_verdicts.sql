-- "posted" is set before bpost runs, and cleared only if LSF surely did not take the message.
ALTER TABLE job ADD COLUMN posted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job ADD COLUMN failed_posts INTEGER NOT NULL DEFAULT 0;
CREATE INDEX job_to_post ON job (received) WHERE posted = 0 AND verdict <> 'clean';
