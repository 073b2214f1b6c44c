-- What else a host is called, and whether it is still there. A host that LSF lists and that has
-- sent no record has a row too. "former_names" are separated by blanks.
CREATE TABLE host_identity (
  host TEXT PRIMARY KEY,
  own_name TEXT NOT NULL,
  former_names TEXT NOT NULL,
  lsf_name TEXT,
  presence TEXT NOT NULL,
  since BIGINT NOT NULL,
  unlisted_since BIGINT
);
CREATE INDEX host_identity_by_own_name ON host_identity (own_name);
CREATE INDEX host_port_by_guid ON host_port (guid);

-- What the closing rounds remember about a host beside its standing. Most hosts have no row.
CREATE TABLE closure_note (
  host TEXT PRIMARY KEY,
  body TEXT NOT NULL
);
