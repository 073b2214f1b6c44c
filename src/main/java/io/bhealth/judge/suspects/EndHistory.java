package io.bhealth.judge.suspects;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.Words;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one end of a cable counted, day by day. Two ends are never added. */
public final class EndHistory {
  /**
   * The ends that are compared with each other.
   *
   * @param size how many there are, with those that counted nothing
   */
  public record Group(String name, int size) {}

  private final Subject subject;
  private final String place;
  private final Group group;
  private final NavigableMap<LocalDate, Long> errors = new TreeMap<>();
  private final NavigableMap<LocalDate, String> warnings = new TreeMap<>();
  private final Map<String, NavigableMap<LocalDate, String>> warningsByCounter = new TreeMap<>();
  private final Map<String, Long> byCounter = new TreeMap<>();
  private boolean lowerBound;
  private double loadSum;
  private int loadsKnown;
  private int loadsUnknown;

  public EndHistory(Subject subject, String place, Group group) {
    this.subject = subject;
    this.place = place;
    this.group = group;
  }

  /** Congestion, upstream and transport errors point elsewhere. */
  public static boolean pointsAtHardware(String counter) {
    return Counter.roleOf(counter).canClose();
  }

  public void addRise(LocalDate day, String counter, Delta rise, @Nullable Double load) {
    if (rise.amount() > 0 && Counter.roleOf(counter) == Counter.Role.PHYSICAL) {
      errors.merge(day, rise.amount(), EndHistory::plus);
      byCounter.merge(counter, rise.amount(), EndHistory::plus);
      lowerBound |= rise.isLowerBound();
      if (load == null) {
        loadsUnknown++;
      } else {
        loadSum += load;
        loadsKnown++;
      }
    }
  }

  public void addWarning(LocalDate day, String message) {
    warnings.putIfAbsent(day, message);
  }

  public void addWarning(LocalDate day, Finding finding) {
    addWarning(day, finding.message());
    if (finding.evidence() != null) {
      warningsByCounter
          .computeIfAbsent(finding.evidence().counter(), unused -> new TreeMap<>())
          .putIfAbsent(day, finding.message());
    }
  }

  public Subject subject() {
    return subject;
  }

  /** A margin under 1 is no sign. */
  Optional<Sign> sign(Sign.Kind kind, double margin, SortedSet<LocalDate> days, String words) {
    return margin < 1
        ? Optional.empty()
        : Optional.of(new Sign(subject, kind, margin, days, place + ": " + words));
  }

  Group group() {
    return group;
  }

  NavigableMap<LocalDate, Long> errors() {
    return errors;
  }

  Set<String> warnedCounters() {
    return warningsByCounter.keySet();
  }

  /** Each day's first warning about one counter, or about anything if that is null. */
  NavigableMap<LocalDate, String> warnings(@Nullable String counter) {
    return counter == null
        ? warnings
        : warningsByCounter.getOrDefault(counter, Collections.emptyNavigableMap());
  }

  /**
   * The errors from some day on without the worst days', so that an accident counts for nothing.
   */
  double errorsWithoutWorst(int days, LocalDate from) {
    return errors.tailMap(from).values().stream()
        .sorted(Comparator.reverseOrder())
        .skip(days)
        .mapToDouble(Long::doubleValue)
        .sum();
  }

  /** {@code symbol_error +310, port_rcv_errors +12 at 40% load}, the mean while they rose. */
  String totals() {
    return (lowerBound ? "at least " : "")
        + byCounter.entrySet().stream()
            .map(entry -> entry.getKey() + " +" + entry.getValue())
            .collect(Collectors.joining(", "))
        + " "
        + Words.load(loadsKnown > loadsUnknown ? loadSum / loadsKnown : null);
  }

  private static long plus(long left, long right) {
    return left + Math.min(right, Long.MAX_VALUE - left);
  }
}
