-- Times are milliseconds since 1970: "received" and decisions by the poller's clock, the rest by
-- the host's. Flags are 0 or 1. A "body" is JSON, deflated where it is binary.

CREATE TABLE sample (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  epoch INTEGER NOT NULL,
  time BIGINT NOT NULL,
  body ${bytes} NOT NULL,
  PRIMARY KEY (host, state_id, sequence)
);
CREATE INDEX sample_by_time ON sample (host, time);

-- "recovered" marks a rise worked out from the odometer, for records that have not arrived.
CREATE TABLE rise (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  recovered INTEGER NOT NULL,
  time BIGINT NOT NULL,
  counter TEXT NOT NULL,
  amount BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX rise_by_time ON rise (host, time);
CREATE INDEX rise_by_sequence ON rise (host, state_id, sequence);

CREATE TABLE link_change (
  host TEXT NOT NULL,
  port TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  time BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX link_change_by_time ON link_change (host, time);

CREATE TABLE host (
  name TEXT PRIMARY KEY,
  -- Its newest sample.
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  time BIGINT NOT NULL,
  received BIGINT NOT NULL,
  booted BIGINT NOT NULL,
  links TEXT NOT NULL,
  links_good_for BIGINT NOT NULL,
  attention INTEGER NOT NULL,
  -- Its standing.
  closure TEXT NOT NULL DEFAULT 'none',
  link_down_only INTEGER NOT NULL DEFAULT 0,
  episode TEXT,
  spent TEXT,
  lsf_status TEXT
);

-- One row for each use of a job id, since ids wrap.
CREATE TABLE job (
  id ${key},
  job_id BIGINT NOT NULL,
  job_index INTEGER NOT NULL,
  first_time BIGINT NOT NULL,
  last_time BIGINT NOT NULL,
  received BIGINT NOT NULL,
  -- What LSF says.
  questions_left INTEGER NOT NULL,
  answered BIGINT,
  last_running BIGINT,
  owner TEXT,
  queue TEXT,
  name TEXT,
  status TEXT,
  hosts TEXT,
  -- Its latest dispatch, judged for lists. No verdict: not judged yet, or every run set aside.
  stale INTEGER NOT NULL,
  verdict TEXT,
  running INTEGER NOT NULL DEFAULT 0,
  start_time BIGINT,
  end_time BIGINT,
  host_count INTEGER,
  headline TEXT
);
CREATE INDEX job_by_id ON job (job_id, job_index);
CREATE INDEX job_by_start ON job (start_time);
CREATE INDEX job_by_end ON job (end_time);
CREATE INDEX job_by_verdict ON job (verdict, start_time);
CREATE INDEX job_by_owner ON job (owner, start_time);
CREATE INDEX job_in_question ON job (id) WHERE questions_left > 0;
CREATE INDEX job_stale ON job (id) WHERE stale = 1;

CREATE TABLE run (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  job BIGINT NOT NULL,
  caller TEXT NOT NULL,
  privileged INTEGER NOT NULL,
  state TEXT NOT NULL,
  time BIGINT NOT NULL,
  received BIGINT NOT NULL,
  end_sequence BIGINT,
  refusal TEXT,
  body ${bytes},
  PRIMARY KEY (host, state_id, sequence)
);
CREATE INDEX run_by_job ON run (job, host);

CREATE TABLE job_finding (
  job BIGINT NOT NULL,
  host TEXT NOT NULL,
  kind TEXT NOT NULL,
  severity TEXT NOT NULL,
  time BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX job_finding_by_job ON job_finding (job);
CREATE INDEX job_finding_by_host ON job_finding (host, time);

-- A close or open is stored before its command runs, and confirmed once bhosts shows it.
CREATE TABLE decision (
  id ${key},
  time BIGINT NOT NULL,
  host TEXT NOT NULL,
  action TEXT NOT NULL,
  reason TEXT NOT NULL,
  body TEXT NOT NULL,
  confirmed INTEGER NOT NULL,
  announced INTEGER NOT NULL
);
CREATE INDEX decision_by_time ON decision (time);
CREATE INDEX decision_by_host ON decision (host, time);
CREATE INDEX decision_to_announce ON decision (id) WHERE announced = 0;

CREATE TABLE exemption (
  id ${key},
  hosts TEXT NOT NULL,
  from_time BIGINT NOT NULL,
  until_time BIGINT NOT NULL,
  reason TEXT NOT NULL,
  author TEXT NOT NULL,
  wound_up INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE rejection (
  time BIGINT NOT NULL,
  file_name TEXT NOT NULL,
  reason TEXT NOT NULL
);
CREATE INDEX rejection_by_time ON rejection (time);

CREATE TABLE fact (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
);
