package io.bhealth.report.period;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.config.Config;
import io.bhealth.judge.CableJudge;
import io.bhealth.model.Internal;
import io.bhealth.store.ClosureSpans;
import io.bhealth.store.KeptHistory;
import io.bhealth.store.PeriodRows;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sums up a period and the one before it, as far as the store is whole for them. */
@Internal
public final class PeriodQuery {
  private final Tables tables;
  private final Config config;
  private final Instant now;
  private final ZoneId zone;

  public PeriodQuery(Tables tables, Config config, Instant now, ZoneId zone) {
    this.tables = tables;
    this.config = config;
    this.now = now;
    this.zone = zone;
  }

  public PeriodReport of(Period period) {
    KeptHistory kept = new KeptHistory(tables);
    Instant began = kept.began().orElse(null);
    Instant findingsFrom = kept.findingsFrom(config.retention(), now);
    Instant jobsFrom = kept.jobsFrom(config.retention(), now);
    Period before = period.before();
    List<ClosureSpan> spans =
        new ClosureSpans(tables)
            .since(before.from(), now, began != null && began.isBefore(findingsFrom));
    Function<Period, Figures> figuresOf =
        part -> {
          Period ofClosures = began == null ? null : part.since(later(began, findingsFrom));
          Period ofJobs = began == null ? null : part.since(later(began, jobsFrom));
          return new Figures(
              part,
              ofClosures == null ? null : Figures.Closures.of(spans, ofClosures),
              ofJobs == null ? null : new JobCounts(ofJobs));
        };
    Figures figures = figuresOf.apply(period);
    Figures earlier = figuresOf.apply(before);
    List<Figures> slices = period.slices(zone).stream().map(figuresOf).toList();
    countJobs(figures, earlier, slices);
    Figures.Closures closures = figures.closures();
    List<BadCable> cables =
        closures == null
            ? List.of()
            : WorstCables.of(tables, new CableJudge(config.limits()), spans, closures.period());
    return new PeriodReport(figures, earlier, slices, cables, began, findingsFrom, jobsFrom);
  }

  /**
   * In one pass. A period before that is only partly on record is compared with nothing, so it is
   * not read.
   */
  private void countJobs(Figures figures, Figures earlier, List<Figures> slices) {
    JobCounts counts = figures.jobs();
    if (counts == null) {
      return;
    }
    List<JobCounts> all =
        Stream.of(
                earlier.wholeJobs().stream(),
                Stream.of(counts),
                slices.stream().flatMap(slice -> Stream.ofNullable(slice.jobs())))
            .flatMap(some -> some)
            .toList();
    new PeriodRows(tables)
        .forEachJob(
            all.get(0).period().from(),
            counts.period().to(),
            job -> all.forEach(one -> one.add(job)));
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
