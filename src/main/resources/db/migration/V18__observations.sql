-- Each event, and each of the programs' readings that reached a limit. "uptime" is when it was seen, and it
-- bears on the runs between "since" and "until", which are uptimes too. The key is the first record's that had it.
CREATE TABLE observation (
  host TEXT NOT NULL,
  boot_id TEXT NOT NULL,
  uptime BIGINT NOT NULL,
  signal TEXT NOT NULL,
  port TEXT NOT NULL,
  label TEXT NOT NULL,
  since BIGINT NOT NULL,
  until BIGINT NOT NULL,
  time BIGINT NOT NULL,
  can_close INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  received BIGINT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (host, boot_id, uptime, signal, port, label)
);
CREATE INDEX observation_by_host ON observation (host, time);
CREATE INDEX observation_by_arrival ON observation (received);
