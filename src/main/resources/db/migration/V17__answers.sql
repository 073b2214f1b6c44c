-- "unasked" marks a job with a run that LSF has not been asked about. "over_by" is when LSF first showed
-- it without hosts. "length" is that of its last run by bhist: -1 while it is wanted, 0 if bhist did not tell.
-- "outcome" is the word that lists show: the verdict, an earlier run's, or "refused". "telling" is that run's place.
ALTER TABLE job ADD COLUMN unasked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job ADD COLUMN over_by BIGINT;
ALTER TABLE job ADD COLUMN length BIGINT;
ALTER TABLE job ADD COLUMN outcome TEXT;
ALTER TABLE job ADD COLUMN telling INTEGER NOT NULL DEFAULT 0;
UPDATE job SET outcome = verdict, over_by = CASE WHEN status IN ('DONE', 'EXIT') THEN answered END;
UPDATE job SET outcome = 'refused' WHERE verdict = 'incomplete' AND headline LIKE '% refused';
UPDATE job_finding SET kind = 'refused', body = REPLACE(body, '"kind":"unmeasured"', '"kind":"refused"')
WHERE kind = 'unmeasured' AND body LIKE '%"summary":"refused"%';
CREATE INDEX job_unasked ON job (id) WHERE unasked = 1;
CREATE INDEX job_untimed ON job (id) WHERE length = -1;
DROP INDEX job_to_post;
CREATE INDEX job_to_post ON job (received) WHERE posted = 0 AND outcome <> 'clean';
CREATE INDEX job_by_outcome ON job (outcome, start_time);

-- A job's time on a host whose hooks did not record all of it, and the window that the host's own samples
-- give. A record that is dated up to "awaits" may change that window.
CREATE TABLE sampled_run (
  job BIGINT NOT NULL,
  host TEXT NOT NULL,
  since BIGINT NOT NULL,
  until BIGINT NOT NULL,
  kind TEXT NOT NULL,
  running INTEGER NOT NULL,
  awaits BIGINT NOT NULL,
  reach TEXT NOT NULL,
  rebooted BIGINT,
  body ${bytes},
  PRIMARY KEY (job, host, since)
);
CREATE INDEX sampled_run_by_end ON sampled_run (host, until);
CREATE INDEX sampled_run_by_wait ON sampled_run (host, awaits);
CREATE INDEX sampled_run_awaited ON sampled_run (until) WHERE reach = 'awaited';
CREATE INDEX sampled_run_unended ON sampled_run (host) WHERE kind = 'no-end';
