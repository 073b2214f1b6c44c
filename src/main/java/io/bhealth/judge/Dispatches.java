package io.bhealth.judge;

import io.bhealth.model.HostNames;
import io.bhealth.model.LsfJob;
import io.bhealth.model.NaturalOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a job's runs into dispatches. A requeued job keeps its id and nothing numbers its tries.
 * LSF names the hosts of the latest; earlier ones are told apart by time, and by a host recurring.
 */
final class Dispatches {
  /** The hosts of one dispatch start within this of each other. */
  private static final Duration SPREAD = Duration.ofMinutes(10);

  private static final Duration SAME_LENGTH = Duration.ofSeconds(30);

  private Dispatches() {}

  /** The runs of one dispatch, and the hosts that LSF names for it, if any. */
  record Group(List<HostRun> runs, Set<String> named) {
    Group {
      runs =
          runs.stream().sorted(Comparator.comparing(HostRun::host, NaturalOrder::compare)).toList();
    }

    /** The named hosts that sent no record. */
    List<String> missing() {
      HostNames measured = new HostNames(runs.stream().map(HostRun::host).toList());
      return named.stream()
          .filter(host -> measured.find(host).isEmpty())
          .sorted(NaturalOrder::compare)
          .toList();
    }

    Stream<HostRun> in(HostRun.State state) {
      return runs.stream().filter(run -> run.state() == state);
    }

    boolean wasRefused() {
      return in(HostRun.State.REFUSED).findAny().isPresent();
    }

    Instant start() {
      return runs.stream().map(HostRun::start).min(Comparator.naturalOrder()).orElseThrow();
    }
  }

  /** The groups, latest first. */
  static List<Group> of(@Nullable LsfJob lsf, List<HostRun> runs, Naming naming) {
    List<HostRun> rest = withoutStrayEnds(runs);
    Set<String> named = lsf == null ? Set.of() : lsf.hosts().keySet();
    List<HostRun> latest = takeNamed(rest, new HostNames(named), naming);
    List<Group> groups = new ArrayList<>();
    byTime(rest, naming)
        .forEach(
            some ->
                groups.add(
                    0,
                    new Group(
                        some,
                        Set.copyOf(
                            naming.unhooked().getOrDefault(some.get(0).start(), List.of())))));
    if (!latest.isEmpty()) {
      Group group = new Group(latest, named);
      // LSF's answer may be from before a requeue.
      int later = (int) groups.stream().filter(other -> isLaterTry(other, group)).count();
      groups.add(later, group);
    }
    return groups;
  }

  private static boolean isLaterTry(Group other, Group named) {
    return other.start().isAfter(named.start()) && !other.wasRefused();
  }

  /** An end that follows a start without one is the same run, cut in two by a reboot. */
  private static List<HostRun> withoutStrayEnds(List<HostRun> runs) {
    List<HostRun> kept = new ArrayList<>();
    Map<String, HostRun.State> last = new HashMap<>();
    for (HostRun run : runs) {
      HostRun.State before = last.put(run.host(), run.state());
      if (run.state() != HostRun.State.NO_START
          || run.isSampled()
          || (before != HostRun.State.NO_END && before != HostRun.State.REFUSED)) {
        kept.add(run);
      }
    }
    return kept;
  }

  /**
   * Removes and returns each named host's last run, and the runs elsewhere that began meanwhile.
   */
  private static List<HostRun> takeNamed(List<HostRun> runs, HostNames named, Naming naming) {
    Map<String, HostRun> taken = new HashMap<>();
    runs.stream()
        .filter(run -> named.find(run.host()).isPresent())
        .forEach(run -> taken.put(run.host(), run));
    if (taken.isEmpty()) {
      return List.of();
    }
    // Where only the first host has hooks, another's last run may be from an earlier try.
    HostRun last = Collections.max(taken.values(), Comparator.comparing(HostRun::start));
    taken.values().removeIf(run -> isOfAnEarlierTry(run, last, runs, naming));
    Instant start =
        taken.values().stream().map(HostRun::start).min(Comparator.naturalOrder()).orElseThrow();
    Instant end =
        taken.values().stream().map(HostRun::end).max(Comparator.naturalOrder()).orElseThrow();
    for (HostRun run : runs) {
      if (run.start().isBefore(end)
          && run.end().isAfter(start)
          && !wasRequeuedBefore(run, last, naming)) {
        taken.putIfAbsent(run.host(), run);
      }
    }
    runs.removeIf(run -> run.equals(taken.get(run.host())));
    return List.copyOf(taken.values());
  }

  /**
   * A run that was over before another began may only seem so, by a wrong clock. But then the two
   * are as long, and the other's host had no part in it.
   */
  private static boolean isOfAnEarlierTry(
      HostRun run, HostRun last, List<HostRun> runs, Naming naming) {
    if (last.state() == HostRun.State.NO_START || run.state() == HostRun.State.NO_START) {
      return false;
    }
    if (run.state() != HostRun.State.ENDED) {
      return run.state() == HostRun.State.NO_END
          && (run.end().plus(SAME_LENGTH).isBefore(last.start())
              || wasRequeuedBefore(run, last, naming));
    }
    return !run.end().isAfter(last.start())
        && run.start().isBefore(last.start())
        && (run.isSampled()
            || naming.unhooked().containsKey(run.start())
            || run.length().minus(last.length()).abs().compareTo(SAME_LENGTH) > 0
            || runs.stream()
                .anyMatch(
                    other ->
                        other.host().equals(last.host())
                            && other.start().isBefore(run.end())
                            && other.end().isAfter(run.start())));
  }

  /** LSF's time is by the poller's clock, so a start that is well after the run's will do too. */
  private static boolean wasRequeuedBefore(HostRun run, HostRun last, Naming naming) {
    Instant heldUntil = naming.heldUntil().get(run.start());
    return heldUntil != null
        && run.state() == HostRun.State.NO_END
        && (!heldUntil.isAfter(last.start())
            || run.start().plus(SAME_LENGTH).isBefore(last.start()));
  }

  private static List<List<HostRun>> byTime(List<HostRun> runs, Naming naming) {
    List<List<HostRun>> groups = new ArrayList<>();
    Set<String> hosts = new HashSet<>();
    Instant end = Instant.MIN;
    for (HostRun run : runs.stream().sorted(Comparator.comparing(HostRun::start)).toList()) {
      // An end with no start says nothing about when its run began.
      boolean afterTheRest = run.start().isAfter(end) && run.state() != HostRun.State.NO_START;
      if (groups.isEmpty() || afterTheRest || hosts.contains(run.host())) {
        groups.add(new ArrayList<>());
        hosts.clear();
        end = Instant.MIN;
      }
      groups.get(groups.size() - 1).add(run);
      hosts.add(run.host());
      boolean openEnded =
          run.state() == HostRun.State.RUNNING || run.state() == HostRun.State.NO_END;
      Instant reach =
          openEnded
              ? naming.heldUntil().getOrDefault(run.start(), run.end().plus(SPREAD))
              : run.end();
      end = reach.isAfter(end) ? reach : end;
    }
    return groups;
  }
}
