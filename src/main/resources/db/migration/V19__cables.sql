-- The programs' readings, for charts and trends. A row has all of a host's at one moment, with a "span" of 0, or
-- sums up those of the "span" milliseconds from "time". "received" is when the last of them arrived.
CREATE TABLE trace (
  host TEXT NOT NULL,
  span BIGINT NOT NULL,
  time BIGINT NOT NULL,
  received BIGINT NOT NULL,
  body ${bytes} NOT NULL,
  PRIMARY KEY (host, span, time)
);
CREATE INDEX trace_by_arrival ON trace (span, received);

-- The latest finding of each kind that was held against a cable in a port. "cable" is as in host_change.
CREATE TABLE cable_fault (
  cable TEXT NOT NULL,
  host TEXT NOT NULL,
  port TEXT NOT NULL,
  kind TEXT NOT NULL,
  severity TEXT NOT NULL,
  first_seen BIGINT NOT NULL,
  last_seen BIGINT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (cable, host, port, kind, severity)
);
