-- A verification goes by the record that began it. Its times are by the poller's clock.
-- "swept_to" is the last sweep that was searched for its switch end.
CREATE TABLE verification (
  host TEXT NOT NULL,
  state_id TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  began BIGINT NOT NULL,
  ended BIGINT,
  body TEXT NOT NULL,
  switch_end TEXT NOT NULL,
  switch_end_body TEXT NOT NULL DEFAULT '{}',
  swept_to BIGINT NOT NULL DEFAULT -1,
  wants_sweep INTEGER NOT NULL,
  PRIMARY KEY (host, state_id, sequence)
);
CREATE INDEX verification_by_switch_end ON verification (switch_end);
CREATE INDEX verification_by_wish ON verification (wants_sweep);
