package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.LsfJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which hosts of a job its hooks left unmeasured, and when the job was on them. The other
 * hosts' hooks tell that best. Where none saw the end or the start, the length that LSF gives does,
 * and failing that, when LSF last showed the job running and first did not.
 */
@Internal
public final class HookGaps {
  private HookGaps() {}

  public static List<Gap> in(@Nullable LsfJob lsf, List<HostRun> runs, Naming seen) {
    List<Gap> gaps = new ArrayList<>();
    List<Dispatches.Group> groups = Dispatches.of(lsf, runs, seen);
    for (int place = 0; place < groups.size(); place++) {
      Dispatches.Group group = groups.get(place);
      Map<String, Gap.Kind> kinds = new LinkedHashMap<>();
      group.missing().forEach(host -> kinds.put(host, Gap.Kind.NO_RECORD));
      group.in(HostRun.State.NO_START).forEach(run -> kinds.put(run.host(), Gap.Kind.NO_START));
      group.in(HostRun.State.NO_END).forEach(run -> kinds.put(run.host(), Gap.Kind.NO_END));
      if (!kinds.isEmpty() && !group.wasRefused()) {
        gaps.addAll(
            of(
                group,
                kinds,
                place == 0 ? lsf : null,
                seen,
                place == 0 ? seen.over() : groups.get(place - 1).start()));
      }
    }
    return gaps;
  }

  /** The runs, with the samples' in place of those that they complete. */
  public static List<HostRun> filled(List<HostRun> runs, List<Sampling> samplings) {
    Map<String, List<Sampling>> byHost =
        samplings.stream().collect(Collectors.groupingBy(sampling -> sampling.gap().host()));
    List<HostRun> filled = new ArrayList<>();
    for (HostRun run : runs) {
      filled.add(
          byHost.getOrDefault(run.host(), List.of()).stream()
              .filter(sampling -> isOf(sampling.gap(), run))
              .findFirst()
              .map(sampling -> sampling.asRun(run))
              .orElse(run));
    }
    samplings.stream()
        .filter(sampling -> sampling.gap().kind() == Gap.Kind.NO_RECORD && sampling.saysAnything())
        .forEach(sampling -> filled.add(sampling.asRun(null)));
    filled.sort(Comparator.comparing(HostRun::start));
    return filled;
  }

  private static boolean isOf(Gap gap, HostRun run) {
    return switch (gap.kind()) {
      case NO_RECORD -> false;
      case NO_END -> run.state() == HostRun.State.NO_END && run.start().equals(gap.time().start());
      case NO_START ->
          run.state() == HostRun.State.NO_START && run.start().equals(gap.time().end());
    };
  }

  /** {@code overBy} is a time by which the dispatch was over, if one is known. */
  private static List<Gap> of(
      Dispatches.Group group,
      Map<String, Gap.Kind> kinds,
      @Nullable LsfJob lsf,
      Naming seen,
      @Nullable Instant overBy) {
    Optional<Duration> length = Optional.ofNullable(lsf).map(LsfJob::length);
    Optional<Instant> hookedEnd =
        Stream.concat(group.in(HostRun.State.ENDED), group.in(HostRun.State.NO_START))
            .map(HostRun::end)
            .max(Comparator.naturalOrder());
    Instant start =
        group.runs().stream()
            .filter(run -> run.state() != HostRun.State.NO_START)
            .map(HostRun::start)
            .min(Comparator.naturalOrder())
            .or(() -> hookedEnd.flatMap(end -> length.map(end::minus)))
            .orElse(null);
    if (start == null) {
      return List.of();
    }
    boolean running = hookedEnd.isEmpty() && group.in(HostRun.State.RUNNING).findAny().isPresent();
    Optional<Instant> known =
        running ? Optional.of(Span.OPEN) : hookedEnd.or(() -> length.map(start::plus));
    Instant end = known.orElse(overBy != null && overBy.isAfter(start) ? overBy : Span.OPEN);
    Instant lastRunning =
        group
            .in(HostRun.State.NO_END)
            .flatMap(run -> Stream.ofNullable(seen.heldUntil().get(run.start())))
            .findFirst()
            .orElse(seen.lastRunning());
    Instant sure =
        known.orElse(
            lastRunning != null && new Span(start, end).contains(lastRunning)
                ? lastRunning
                : start);
    Map<String, Instant> own =
        group.runs().stream().collect(Collectors.toMap(HostRun::host, HostRun::start));
    boolean completed = lsf != null && lsf.status().equals("DONE");
    List<Gap> gaps = new ArrayList<>();
    kinds.forEach(
        (host, kind) -> {
          Instant from = kind == Gap.Kind.NO_END ? own.getOrDefault(host, start) : start;
          Instant to = kind == Gap.Kind.NO_START ? own.getOrDefault(host, end) : end;
          if (!to.isBefore(from)) {
            gaps.add(
                new Gap(
                    host,
                    kind,
                    new Span(
                        from,
                        kind == Gap.Kind.NO_START ? to : Collections.max(List.of(from, sure))),
                    to,
                    completed));
          }
        });
    return gaps;
  }
}
