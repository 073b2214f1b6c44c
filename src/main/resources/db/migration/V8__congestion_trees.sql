-- The congestion trees of the window that ends at a sweep. "links" counts their roots and victims.
CREATE TABLE congestion_window (
  sweep BIGINT PRIMARY KEY,
  from_time BIGINT NOT NULL,
  to_time BIGINT NOT NULL,
  links INTEGER NOT NULL,
  body ${bytes} NOT NULL
);
CREATE INDEX congestion_window_by_time ON congestion_window (to_time);

-- For telling whether a tree's receiver is a host that runs jobs.
CREATE INDEX host_cable_by_switch ON host_cable (switch_guid, switch_port);
