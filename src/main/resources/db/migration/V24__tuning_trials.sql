-- The steady throughput that a change of congestion control is measured against.
ALTER TABLE tuning_change ADD COLUMN gbps DOUBLE PRECISION;
