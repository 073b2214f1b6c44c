package io.bhealth.report;

import io.bhealth.config.TimeRange;
import io.bhealth.judge.Span;
import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.HostChange;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.verify.Attempt;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Bounds the history in a host's report. Its health, links and closure stay those of now. */
@Internal
public final class HostPeriod {
  private static final Duration USUAL = Duration.ofDays(7);

  private final Instant until;

  private HostPeriod(Instant until) {
    this.until = until;
  }

  /** Reports on a host that {@link KnownHosts} names. With only an end, on the week before it. */
  public static HostReport report(
      Tables tables, HostQuery query, String name, TimeRange range, Instant now) {
    if (range.until() == null) {
      return query.report(name, range.since());
    }
    Span period = new Span(range.start(USUAL, now), range.end());
    HostSources sources =
        tables
            .hosts()
            .find(name)
            .flatMap(tables.samples()::newestOf)
            .map(newest -> HostSources.of(tables, newest, period, now))
            .orElse(HostSources.NONE);
    return new HostPeriod(period.end()).cut(query.report(name, period.start()), sources);
  }

  private HostReport cut(HostReport whole, HostSources sources) {
    Cabling cabling = whole.cabling();
    return new HostReport(
        whole.summary(),
        whole.ports(),
        whole.since(),
        upToTheEnd(whole.rises(), rise -> rise.to().time()),
        upToTheEnd(whole.linkChanges(), change -> change.at().time()),
        upToTheEnd(whole.decisions(), Decision::time),
        new Repairs(
            upToTheEnd(whole.repairs().attempts(), Attempt::began), whole.repairs().obstacle()),
        upToTheEnd(whole.jobs(), HostPeriod::beginning),
        new Cabling(
            cabling.lastSweep(),
            cabling.plugs(),
            upToTheEnd(cabling.steps(), CableStep::to),
            cabling.compared(),
            cabling.unread()),
        upToTheEnd(whole.changes(), HostChange::time),
        whole.caveats(),
        sources,
        whole.closed());
  }

  private static Instant beginning(JobSummaries.Touch touch) {
    Evidence rise = touch.finding().evidence();
    return rise == null ? touch.job().start() : rise.from();
  }

  private <T> List<T> upToTheEnd(List<T> history, Function<T, Instant> time) {
    return history.stream().filter(entry -> !time.apply(entry).isAfter(until)).toList();
  }
}
