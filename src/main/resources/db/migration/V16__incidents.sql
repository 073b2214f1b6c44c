-- Many hosts failing together. "grew" is when it last gained a symptom, by the poller's clock.
CREATE TABLE incident (
  id BIGINT PRIMARY KEY,
  found BIGINT NOT NULL,
  grew BIGINT NOT NULL,
  announced INTEGER NOT NULL
);

-- Each drop, slowing or burst of errors of a host's link. "since", "seen" and "ended" are by the host's
-- clock, which is "skew" ahead. "explained" is when it was found to be part of its incident.
-- It is "spent" once its host has been opened or exempt since. "signal" is empty but for one that was logged.
CREATE TABLE symptom (
  host TEXT NOT NULL,
  port TEXT NOT NULL,
  seen BIGINT NOT NULL,
  kind TEXT NOT NULL,
  since BIGINT NOT NULL,
  ended BIGINT,
  amount BIGINT NOT NULL,
  inferred INTEGER NOT NULL,
  skew BIGINT NOT NULL,
  switch_guid TEXT,
  switch_name TEXT,
  received BIGINT NOT NULL,
  incident BIGINT,
  explained BIGINT,
  spent INTEGER NOT NULL,
  signal TEXT NOT NULL,
  PRIMARY KEY (host, port, seen, kind, signal)
);
CREATE INDEX symptom_by_incident ON symptom (incident, ended);
CREATE INDEX symptom_by_end ON symptom (ended);

CREATE INDEX run_refused ON run (received) WHERE state = 'refused';

-- "announced" is now 2 for a decision that the notification of its incident speaks for.
ALTER TABLE decision ADD COLUMN incident BIGINT;
CREATE INDEX decision_by_incident ON decision (incident) WHERE incident IS NOT NULL;
