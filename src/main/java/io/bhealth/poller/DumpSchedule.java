package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.exec.Runner;
import io.bhealth.ib.FabricException;
import io.bhealth.ib.NodeNameMap;
import io.bhealth.ib.dump.Ibdiagnet;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Words;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Imported;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs ibdiagnet at its interval, counted from the last dump or the last try, and files the dump.
 */
final class DumpSchedule {
  private static final Logger LOG = LoggerFactory.getLogger(DumpSchedule.class);

  private final LiveConfig live;
  private final Store store;
  private final Runner runner;
  private final Clock clock;
  private final Timer sinceLastTry;

  DumpSchedule(LiveConfig live, Store store, Runner runner, Clock clock) {
    this.live = live;
    this.store = store;
    this.runner = runner;
    this.clock = clock;
    this.sinceLastTry = new Timer(clock);
  }

  /** A run loads the fabric, so a failed one waits a whole interval too. */
  boolean isDue() {
    Duration interval = live.get().ibdiagnet().interval();
    return interval != null
        && sinceLastTry.hasRun(interval)
        && sinceLastTry.hasPassed(
            interval, store.read(tables -> tables.dumps().latestTime()).orElse(Instant.EPOCH));
  }

  void dump() throws IOException {
    sinceLastTry.restart();
    Config config = live.get();
    Dump dump =
        new Ibdiagnet(config.ibdiagnet(), runner)
            .run(NodeNameMap.read(config.sweep().nodeNameMap()));
    List<Finding> known = store.read(tables -> tables.dumps().latestAudit());
    Imported imported =
        new DumpFiler(config, store).file(dump, clock.instant(), Imported.TimeSource.GIVEN, null);
    if (imported.fate() == Imported.Fate.OLDER) {
      throw new FabricException(
          "a stored dump is dated later than now, so this one was not stored");
    }
    imported.findings().stream()
        .filter(
            finding ->
                finding.kind() == FindingKind.CONGESTION_SETTINGS && !known.contains(finding))
        .forEach(finding -> LOG.warn("{}", Words.printable(finding.message())));
  }
}
