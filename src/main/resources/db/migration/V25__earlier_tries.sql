-- For a run with no end, whose job LSF has since requeued: when LSF last showed that try running.
ALTER TABLE run ADD COLUMN held_until BIGINT;
