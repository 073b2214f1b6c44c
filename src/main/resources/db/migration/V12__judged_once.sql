-- What the evaluator said of each host, under which policy and when. "findings" is null if there is
-- nothing to say. "attention" now marks evidence that it has not seen.
ALTER TABLE host ADD COLUMN findings TEXT;
ALTER TABLE host ADD COLUMN bears_on_closing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE host ADD COLUMN policy TEXT;
ALTER TABLE host ADD COLUMN judged BIGINT NOT NULL DEFAULT 0;
UPDATE host SET attention = 1;

-- "stale" now counts the news since a job was judged, so that none is lost while it is being judged.
-- With no policy, its findings are from before they were kept in order.
ALTER TABLE job ADD COLUMN policy TEXT;
DROP INDEX job_stale;
CREATE INDEX job_stale ON job (id) WHERE stale > 0;
ALTER TABLE job_finding ADD COLUMN dispatch INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job_finding ADD COLUMN place INTEGER NOT NULL DEFAULT 0;

-- "set_aside" marks a run whose caller does not own its job. "progress" sums up a long run as far as
-- the record "progress_to". "revision" counts the records that came late for it.
ALTER TABLE run ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN progress_to BIGINT;
ALTER TABLE run ADD COLUMN progress ${bytes};
UPDATE run SET set_aside = 1
WHERE privileged = 0 AND caller <> (SELECT owner FROM job WHERE job.id = run.job);
CREATE INDEX run_set_aside ON run (host, state_id) WHERE set_aside = 1;

-- From now on a body names only a rise's last two runs. If it has more, "whole" is the body with all.
ALTER TABLE rise ADD COLUMN port TEXT;
ALTER TABLE rise ADD COLUMN whole ${bytes};
UPDATE rise SET port = substr(body, 10, ${position}(body, '","counter"') - 10)
WHERE ${position}(body, '","counter"') > 10;
CREATE INDEX rise_by_counter ON rise (host, counter, time);
CREATE INDEX link_change_by_sequence ON link_change (host, state_id, sequence);
