-- The verdict that was last posted to a job while it ran.
ALTER TABLE job ADD COLUMN posted_early TEXT;
