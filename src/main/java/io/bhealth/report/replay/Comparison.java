package io.bhealth.report.replay;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The replay's decisions beside the poller's. A close and a would-close count as the same decision,
 * so that an enforcing policy can be held against weeks of observing.
 *
 * @param pairs oldest first
 */
public record Comparison(Instant from, Instant to, int rounds, List<Pair> pairs) {
  /** A record that arrives while a round runs is judged by that round or the next. */
  private static final Duration SAME_MOMENT = Duration.ofMinutes(2);

  /** Further apart than this, two decisions are taken to be about two failures. */
  private static final Duration SAME_FAILURE = Duration.ofHours(6);

  /** How the policy differs from what happened. */
  public enum Change {
    SAME,
    EARLIER,
    LATER,
    ADDED,
    DROPPED
  }

  /** One decision on each side, or on one. */
  public record Pair(@Nullable Decision live, @Nullable Decision replayed) {
    public Decision either() {
      return requireNonNull(replayed != null ? replayed : live);
    }

    public Change change() {
      if (live == null || replayed == null) {
        return live == null ? Change.ADDED : Change.DROPPED;
      }
      if (distance(live, replayed).compareTo(SAME_MOMENT) <= 0) {
        return Change.SAME;
      }
      return replayed.time().isBefore(live.time()) ? Change.EARLIER : Change.LATER;
    }
  }

  static Comparison of(
      Instant from, Instant to, int rounds, List<Decision> live, List<Decision> replayed) {
    Map<String, List<Decision>> unpaired = new LinkedHashMap<>();
    live.forEach(
        decision ->
            unpaired.computeIfAbsent(subject(decision), unused -> new ArrayList<>()).add(decision));
    List<Decision> left = new ArrayList<>(replayed);
    List<Pair> pairs = new ArrayList<>();
    for (Duration reach : List.of(SAME_MOMENT, SAME_FAILURE)) {
      for (Iterator<Decision> each = left.iterator(); each.hasNext(); ) {
        Decision decision = each.next();
        List<Decision> others = unpaired.getOrDefault(subject(decision), List.of());
        Optional<Decision> nearest =
            others.stream()
                .filter(other -> distance(other, decision).compareTo(reach) <= 0)
                .min(Comparator.comparing(other -> distance(other, decision)));
        if (nearest.isPresent()) {
          pairs.add(new Pair(nearest.get(), decision));
          others.remove(nearest.get());
          each.remove();
        }
      }
    }
    left.forEach(decision -> pairs.add(new Pair(null, decision)));
    unpaired.values().stream()
        .flatMap(List::stream)
        .forEach(decision -> pairs.add(new Pair(decision, null)));
    pairs.sort(Comparator.comparing(pair -> pair.either().time()));
    return new Comparison(from, to, rounds, pairs);
  }

  public List<Decision> live() {
    return side(Pair::live);
  }

  public List<Decision> replayed() {
    return side(Pair::replayed);
  }

  public long count(Change change) {
    return pairs.stream().filter(pair -> pair.change() == change).count();
  }

  private List<Decision> side(Function<Pair, @Nullable Decision> which) {
    return pairs.stream()
        .flatMap(pair -> Stream.ofNullable(which.apply(pair)))
        .sorted(Comparator.comparing(Decision::time))
        .toList();
  }

  private static String subject(Decision decision) {
    return (decision.action() == Decision.Action.HOLD ? "hold " : "close ") + decision.host();
  }

  private static Duration distance(Decision one, Decision other) {
    return Duration.between(one.time(), other.time()).abs();
  }
}
