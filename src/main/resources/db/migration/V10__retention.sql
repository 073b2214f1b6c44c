-- 0: too young, or not over. 1: its detail has gone. 2: kept whole, for its findings.
-- 3: as 1, and its row stays as long as the findings in its array.
ALTER TABLE job ADD COLUMN aged INTEGER NOT NULL DEFAULT 0;
-- On an expression, so that only the query that names it is planned with it.
CREATE INDEX job_by_age ON job ((aged + 0), received);
CREATE INDEX job_young ON job (first_time) WHERE aged < 1;

-- A sweep that findings rest on ages from this time, and as slowly as they do.
ALTER TABLE sweep ADD COLUMN needed BIGINT;

-- How long the poller has run, against its clock: a row for each jump, and the last for now.
CREATE TABLE clock_mark (
  id ${key},
  running BIGINT NOT NULL,
  time BIGINT NOT NULL
);
INSERT INTO clock_mark (running, time)
SELECT 0, received FROM host WHERE received > 0 ORDER BY received DESC LIMIT 1;

-- Samples before "through" may have gone, so a record from there is a repeat. Those before "resume"
-- that are left are needed.
CREATE TABLE thinned (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  through BIGINT NOT NULL,
  resume BIGINT NOT NULL,
  PRIMARY KEY (host, state_id)
);

-- The runs among them whose jobs need their samples still.
CREATE TABLE held_run (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  last_sequence BIGINT NOT NULL,
  job BIGINT NOT NULL,
  PRIMARY KEY (host, state_id, sequence)
);
CREATE INDEX held_run_by_end ON held_run (host, state_id, last_sequence);
CREATE INDEX held_run_by_job ON held_run (job);

-- Days since 1970 on which a host had samples that have gone. The host '' stands for the sweeps.
CREATE TABLE watched_day (
  host TEXT NOT NULL,
  day BIGINT NOT NULL,
  PRIMARY KEY (host, day)
);

-- So that the counters of decisions never fall.
CREATE TABLE expired_decisions (
  action TEXT PRIMARY KEY,
  amount BIGINT NOT NULL
);
