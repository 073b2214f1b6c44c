-- What people have written about a host. "ended" is when it was taken down.
CREATE TABLE host_note (
  id ${key},
  host TEXT NOT NULL,
  time BIGINT NOT NULL,
  author TEXT NOT NULL,
  text TEXT NOT NULL,
  ended BIGINT
);
CREATE INDEX host_note_by_host ON host_note (host, time);

-- A person's wish that the poller open a host. "answer" is null until a round has dealt with it, and
-- empty if it was opened.
CREATE TABLE open_request (
  host TEXT PRIMARY KEY,
  time BIGINT NOT NULL,
  author TEXT NOT NULL,
  reason TEXT NOT NULL,
  answer TEXT
);
