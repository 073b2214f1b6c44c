-- What was done to a host: reboots, and changes of its adapters and cables. The record that showed
-- it is null for what a sweep showed.
CREATE TABLE host_change (
  host TEXT NOT NULL,
  time BIGINT NOT NULL,
  kind TEXT NOT NULL,
  port TEXT,
  was TEXT,
  became TEXT,
  state_id TEXT,
  sequence BIGINT
);
CREATE INDEX host_change_by_host ON host_change (host, time);
CREATE INDEX host_change_by_time ON host_change (time);
