package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.judge.dump.DumpFindings;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Imported;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.store.Store;
import io.bhealth.store.Sweeps;
import io.bhealth.store.Tables;
import io.bhealth.window.FabricOdometer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores a dump, all or nothing. Its sweep follows the dump before it and no live sweep: a file's
 * time and origin are anyone's guess, so it must never be what a closure's evidence is measured
 * from.
 */
public final class DumpFiler {
  private final Store store;
  private final LinkPolicy links;
  private final Limits limits;

  public DumpFiler(Config config, Store store) {
    this.store = store;
    this.links = config.links();
    this.limits = config.limits();
  }

  /** The name, if there is one, makes its sweep a baseline. */
  public Imported file(Dump dump, Instant when, Imported.TimeSource source, @Nullable String name) {
    Instant time = when.truncatedTo(ChronoUnit.MILLIS);
    List<Finding> findings =
        DumpFindings.of(dump, store.read(tables -> tables.cables().owners(links)), limits);
    return store.write(
        tables -> {
          List<Instant> copies = tables.dumps().timesOf(dump.digest());
          // A quiet fabric can give the same bytes twice, but only a given time can say so.
          if (source == Imported.TimeSource.GIVEN ? copies.contains(time) : !copies.isEmpty()) {
            Instant first = copies.contains(time) ? time : copies.get(0);
            return new Imported(dump, first, source, Imported.Fate.DUPLICATE, null, 0, findings);
          }
          Instant latest = tables.dumps().latestTime().orElse(Instant.MIN);
          // Headers give whole seconds, so within one the order of import decides.
          if (time.getEpochSecond() < latest.getEpochSecond()) {
            return new Imported(dump, time, source, Imported.Fate.OLDER, null, 0, findings);
          }
          Instant at = time.isAfter(latest) ? time : latest.plusMillis(1);
          Long sweep = addSweep(tables.importedSweeps(), dump.fabric(), at, name);
          long rises = addNotices(tables, dump.noticeReadings(at));
          List<Finding> audit =
              findings.stream()
                  .filter(finding -> finding.kind() == FindingKind.CONGESTION_SETTINGS)
                  .toList();
          tables.dumps().add(at, dump.digest(), sweep, dump.settings().isEmpty() ? null : audit);
          return new Imported(dump, at, source, Imported.Fate.STORED, sweep, rises, findings);
        });
  }

  private static @Nullable Long addSweep(
      Sweeps sweeps, @Nullable FabricReading fabric, Instant time, @Nullable String name) {
    if (fabric == null) {
      return null;
    }
    Sweep sweep =
        FabricOdometer.advance(
            sweeps.latest(1).stream().findFirst().map(sweeps::load).orElse(null),
            new FabricReading(time, fabric.ports(), fabric.values(), fabric.problems()),
            false);
    return sweeps.add(sweep, Forwarding.NONE, name, null).id();
  }

  private static long addNotices(Tables tables, List<NoticeReading> readings) {
    List<NoticeStep> rises =
        tables.noticeSteps().advance(readings).stream().filter(NoticeStep::rose).toList();
    Set<String> hosts =
        tables
            .cables()
            .hostsClaiming(rises.stream().map(NoticeStep::portGuid).collect(Collectors.toSet()));
    rises.stream()
        .map(NoticeStep::from)
        .min(Comparator.naturalOrder())
        .ifPresent(since -> tables.jobs().markStaleSince(since, hosts, false));
    return rises.size();
  }
}
