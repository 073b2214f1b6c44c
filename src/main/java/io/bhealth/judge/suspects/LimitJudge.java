package io.bhealth.judge.suspects;

import io.bhealth.judge.ObservationJudge;
import io.bhealth.judge.SharedCauses;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortName;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the ports whose readings or logged events keep reaching a limit. */
@Internal
public final class LimitJudge {
  /** An hour's worth, at the usual interval. */
  private static final int FEWEST_READINGS = 4;

  private static final int FEWEST_DAYS_OF_EVENTS = 3;

  /** What over a tenth of the hosts warn of, and so many at least, is the site's normal. */
  private static final int CROWD = 5;

  private static final double TIMES_FOR_FAILURE = 3;

  private record Series(String signal, PortName port) {}

  private record Candidate(String signal, boolean failed, Sign sign) {}

  private final Limits limits;
  private final List<Candidate> candidates = new ArrayList<>();

  public LimitJudge(Limits limits) {
    this.limits = limits;
  }

  /**
   * Adds a host's observations, oldest first. Congestion and what is not the network are left out.
   */
  public void add(Sample newest, List<Observation> observations, SharedCauses shared) {
    PastNames names = new PastNames(newest.statuses());
    Map<Series, List<Observation>> bySeries = new LinkedHashMap<>();
    for (Observation one : observations) {
      if (one.port() != null
          && Catalogue.row(one.signal()) instanceof ObservedSignal row
          && row.kind().area() == FindingKind.Area.HARDWARE) {
        PortName port = names.today(one.port(), one.at().time());
        bySeries
            .computeIfAbsent(new Series(one.signal(), port), unused -> new ArrayList<>())
            .add(one.on(port));
      }
    }
    bySeries.forEach(
        (series, all) -> judge(newest, series, all, shared).ifPresent(candidates::add));
  }

  /** The signs among so many hosts. */
  public List<Sign> signs(int hosts) {
    Map<String, Set<Subject>> bySignal =
        candidates.stream()
            .collect(
                Collectors.groupingBy(
                    Candidate::signal,
                    Collectors.mapping(one -> one.sign().subject(), Collectors.toSet())));
    return candidates.stream()
        .filter(
            one ->
                one.failed()
                    || bySignal.getOrDefault(one.signal(), Set.of()).size()
                        < Math.max(CROWD, hosts / 10 + 1))
        .map(Candidate::sign)
        .toList();
  }

  private Optional<Candidate> judge(
      Sample newest, Series series, List<Observation> all, SharedCauses shared) {
    ObservationJudge judge = new ObservationJudge(limits.on(newest.host()));
    NavigableMap<LocalDate, Finding> days = new TreeMap<>();
    all.stream()
        .collect(Collectors.groupingBy(one -> Days.of(one.at().time())))
        .forEach(
            (day, ofDay) ->
                judge.judgeHost(newest.host(), newest.statuses(), ofDay, null, at -> true).stream()
                    .filter(finding -> !shared.accountFor(finding))
                    .forEach(finding -> days.put(day, finding)));
    boolean failed = days.values().stream().anyMatch(Finding::isFailure);
    boolean recurs =
        all.get(0).isEvent()
            ? days.size() >= FEWEST_DAYS_OF_EVENTS
            : all.stream().filter(one -> judge.severity(one, List.of()) != null).count()
                >= FEWEST_READINGS;
    if (days.isEmpty() || !(failed || recurs)) {
      return Optional.empty();
    }
    String words =
        "%s: %s reached a limit on %s; the latest, on %s: %s"
            .formatted(
                series.port(),
                series.signal(),
                Words.count(days.size(), "day"),
                days.lastKey(),
                days.lastEntry().getValue().message());
    return Optional.of(
        new Candidate(
            series.signal(),
            failed,
            new Sign(
                new Subject.Host(newest.host()),
                Sign.Kind.AT_LIMIT,
                days.size() * (failed ? TIMES_FOR_FAILURE : 1),
                days.navigableKeySet(),
                words)));
  }
}
