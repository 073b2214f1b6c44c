-- What `replay` needs in order to see the history as the poller saw it.

-- "advanced" marks a sample that was its host's newest when it arrived.
ALTER TABLE sample ADD COLUMN received BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sample ADD COLUMN advanced INTEGER NOT NULL DEFAULT 0;
UPDATE sample SET advanced = 1
WHERE (host, state_id, sequence) IN (SELECT name, state_id, sequence FROM host);
CREATE INDEX sample_by_arrival ON sample (host, received) WHERE advanced = 1;

-- Each time that the poller had LSF's hosts before it and could decide.
CREATE TABLE closing_round (
  id ${key},
  time BIGINT NOT NULL,
  cluster_size INTEGER NOT NULL,
  last_sweep BIGINT
);
CREATE INDEX closing_round_by_time ON closing_round (time);

-- How a round found a host, if the round before found it otherwise.
CREATE TABLE host_situation (
  host TEXT NOT NULL,
  round BIGINT NOT NULL,
  lsf_name TEXT,
  closable INTEGER NOT NULL,
  boot_known_by BIGINT NOT NULL,
  closure TEXT NOT NULL,
  link_down_only INTEGER NOT NULL,
  episode TEXT,
  spent TEXT NOT NULL,
  PRIMARY KEY (host, round)
);
CREATE INDEX host_situation_by_round ON host_situation (round);
