-- Notifications that wait to be delivered, a row for each destination. "due" is the next try.
CREATE TABLE notification (
  id ${key},
  destination TEXT NOT NULL,
  notified_key TEXT NOT NULL,
  queued BIGINT NOT NULL,
  due BIGINT NOT NULL,
  tries INTEGER NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX notification_by_key ON notification (destination, notified_key, id);

-- How each destination has fared, and its last failure.
CREATE TABLE notify_destination (
  name TEXT PRIMARY KEY,
  delivered BIGINT NOT NULL DEFAULT 0,
  failed BIGINT NOT NULL DEFAULT 0,
  dropped BIGINT NOT NULL DEFAULT 0,
  failure_time BIGINT,
  failure TEXT
);

-- The keys that receivers were given, so that each is resolved in the end. "folded" marks one that
-- stands for many. "body" has what its resolution repeats.
CREATE TABLE notified_key (
  name TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  folded INTEGER NOT NULL,
  raised BIGINT NOT NULL,
  times INTEGER NOT NULL,
  resolved BIGINT,
  body TEXT NOT NULL
);
CREATE INDEX notified_key_by_end ON notified_key (resolved);

-- The key that waits for this decision's host to be well again.
ALTER TABLE decision ADD COLUMN notified_key TEXT;
CREATE INDEX decision_by_notified_key ON decision (notified_key) WHERE notified_key IS NOT NULL;

-- The sweep that first showed the fault, which is the time of its alert.
ALTER TABLE link_fault ADD COLUMN began BIGINT NOT NULL DEFAULT 0;
UPDATE link_fault SET began = last_seen;
