-- "examined" is set once the poller has filed the sweep's cable steps.
CREATE TABLE sweep (
  id ${key},
  time BIGINT NOT NULL,
  name TEXT,
  load TEXT,
  partial INTEGER NOT NULL,
  port_count INTEGER NOT NULL,
  forwarding TEXT,
  length BIGINT,
  examined INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sweep_by_time ON sweep (time);

-- Apart from the list, so that reading that never has to step over these.
CREATE TABLE sweep_body (
  sweep BIGINT PRIMARY KEY,
  body ${bytes} NOT NULL
);

-- Routes seldom change, so sweeps share their tables, by SHA-256.
CREATE TABLE forwarding (
  digest TEXT PRIMARY KEY,
  body ${bytes} NOT NULL
);

-- What switch ports did between sweeps, where that is notable.
CREATE TABLE cable_step (
  host TEXT,
  between_switches INTEGER NOT NULL,
  from_time BIGINT NOT NULL,
  to_time BIGINT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX cable_step_by_host ON cable_step (host, to_time);
CREATE INDEX cable_step_by_time ON cable_step (between_switches, to_time);

-- For finding the jobs that a new step overlaps.
CREATE INDEX job_by_last_time ON job (last_time);
CREATE INDEX job_running ON job (id) WHERE running = 1;

-- Where each host is plugged in, as of the last sweep examined.
CREATE TABLE host_cable (
  host TEXT NOT NULL,
  port TEXT,
  switch_guid TEXT NOT NULL,
  switch_name TEXT NOT NULL,
  switch_port INTEGER NOT NULL
);
CREATE INDEX host_cable_by_host ON host_cable (host);

-- The port GUIDs in each host's newest record.
CREATE TABLE host_port (
  guid TEXT NOT NULL,
  host TEXT NOT NULL,
  accepted INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (host, guid)
);

ALTER TABLE host ADD COLUMN boot_known_by BIGINT NOT NULL DEFAULT 0;

-- When each fault of a link between switches was last seen, so that it is announced once.
CREATE TABLE link_fault (
  fault TEXT PRIMARY KEY,
  last_seen BIGINT NOT NULL
);

-- Those that wait for the notify command.
CREATE TABLE link_alert (
  id ${key},
  body TEXT NOT NULL
);
