-- Sweeps made from dumps are a series of their own, which the poller never examines.
ALTER TABLE sweep ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;

-- "digest" is the file's SHA-256. "audit" is null if the dump held no congestion settings.
CREATE TABLE dump (
  id ${key},
  time BIGINT NOT NULL,
  digest TEXT NOT NULL,
  sweep BIGINT,
  audit TEXT
);
CREATE INDEX dump_by_digest ON dump (digest);

-- Each adapter port's congestion counters as last dumped: unsigned, and null if unknown.
CREATE TABLE notice_reading (
  guid TEXT PRIMARY KEY,
  time BIGINT NOT NULL,
  cleared INTEGER NOT NULL,
  cnp_ignored BIGINT,
  cnp_handled BIGINT,
  marked_packets BIGINT,
  cnp_sent BIGINT
);

-- Their rises between dumps. Steps in a row in which nothing rose are kept as one.
CREATE TABLE notice_step (
  guid TEXT NOT NULL,
  to_time BIGINT NOT NULL,
  from_time BIGINT NOT NULL,
  still INTEGER NOT NULL,
  lower_bound INTEGER NOT NULL,
  cnp_ignored BIGINT,
  cnp_handled BIGINT,
  marked_packets BIGINT,
  cnp_sent BIGINT,
  PRIMARY KEY (guid, to_time)
);
