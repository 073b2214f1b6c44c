package io.bhealth.closing;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pairs one host's closures with their ends. Most end with a decision to open. One that someone
 * else took over, one whose host left LSF, and any would-close end without one, and only the
 * journal of rounds shows when.
 *
 * @param entries its decisions, in the order in which they were made
 * @param sightings how rounds found it, oldest first
 * @param present how it is now
 * @param journalFrom the oldest round that is kept
 */
@Internal
public record ClosureHistory(
    List<Entry> entries, List<Sighting> sightings, Sighting present, Instant journalFrom) {
  /** A decision, with the end that was kept for it from the journal. */
  public record Entry(long key, Decision decision, ClosureSpan.@Nullable End kept) {}

  /**
   * How a round found the host.
   *
   * @param roundBefore a round notes what the round before it judged; null if the sighting is older
   *     than the journal, so that its time is only a bound
   */
  public record Sighting(
      Instant time,
      @Nullable Instant roundBefore,
      Closure closure,
      boolean wouldClose,
      boolean listed) {}

  /** A span, by the key of the decision that began it, and its end if no decision records that. */
  public record Paired(long key, ClosureSpan span, ClosureSpan.@Nullable End toKeep) {}

  public List<Paired> paired() {
    List<Paired> paired = new ArrayList<>();
    for (int at = 0; at < entries.size(); at++) {
      Decision.Action action = entries.get(at).decision().action();
      if (action == Decision.Action.CLOSE || action == Decision.Action.WOULD_CLOSE) {
        paired.add(
            pair(entries.get(at), at + 1 < entries.size() ? entries.get(at + 1).decision() : null));
      }
    }
    return paired;
  }

  /** The closure behind an opening that is the first decision left of the host. */
  public Optional<ClosureSpan> beheaded() {
    return entries.stream()
        .limit(1)
        .map(Entry::decision)
        .filter(ClosureHistory::opensOurs)
        .map(
            open ->
                new ClosureSpan(
                    open.host(), false, null, endBy(open), null, open.incident() != null))
        .findFirst();
  }

  private Paired pair(Entry entry, @Nullable Decision next) {
    Decision first = entry.decision();
    boolean rehearsed = first.action() == Decision.Action.WOULD_CLOSE;
    ClosureSpan.End end = inJournal(entry, rehearsed, next);
    boolean decided = end == null && next != null && !rehearsed && opensOurs(next);
    if (decided) {
      end = endBy(requireNonNull(next));
    } else if (end == null && next != null) {
      end =
          new ClosureSpan.End(
              next.time(),
              rehearsed && !next.time().isBefore(journalFrom)
                  ? ClosureSpan.Ending.BY_ITSELF
                  : ClosureSpan.Ending.UNKNOWN);
    } else if (end == null && !(rehearsed ? present.wouldClose() : present.closure().takesRoom())) {
      end = endAt(present, rehearsed);
    }
    if (end != null && end.time().isBefore(first.time())) {
      // The poller's clock was set back meanwhile.
      end = new ClosureSpan.End(first.time(), end.how());
    }
    ClosureSpan span =
        new ClosureSpan(
            first.host(),
            rehearsed,
            first.time(),
            end,
            first.findings().stream().findFirst().orElse(null),
            first.incident() != null);
    return new Paired(entry.key(), span, decided ? null : end);
  }

  /** A host that LSF lists again, and still closed by us, has been closed all along. */
  private ClosureSpan.@Nullable End inJournal(
      Entry entry, boolean rehearsed, @Nullable Decision next) {
    ClosureSpan.End end = entry.kept();
    Instant after = end == null ? entry.decision().time() : end.time();
    for (Sighting seen : sightings) {
      boolean takenIn = entry.kept() != null && seen.roundBefore() == null;
      if (takenIn
          || !seen.time().isAfter(after)
          || (next != null && seen.time().isAfter(next.time()))) {
        continue;
      }
      boolean ours = seen.closure() == Closure.OURS || seen.closure() == Closure.OPENING;
      if (seen.listed() && (rehearsed ? seen.wouldClose() : ours)) {
        end = null;
      } else if (end == null && !(seen.listed() && seen.closure() == Closure.CLOSING)) {
        end = endAt(seen, rehearsed);
      }
    }
    boolean overtaken =
        end != null
            && next != null
            && !rehearsed
            && opensOurs(next)
            && !end.time().isBefore(next.time());
    return overtaken ? null : end;
  }

  private static ClosureSpan.End endAt(Sighting seen, boolean rehearsed) {
    Instant roundBefore = seen.roundBefore();
    if (roundBefore == null) {
      return new ClosureSpan.End(seen.time(), ClosureSpan.Ending.UNKNOWN);
    }
    if (seen.closure() == Closure.SOMEONE_ELSES) {
      return new ClosureSpan.End(seen.time(), ClosureSpan.Ending.TAKEN_OVER);
    }
    return rehearsed && !seen.wouldClose()
        ? new ClosureSpan.End(roundBefore, ClosureSpan.Ending.BY_ITSELF)
        : new ClosureSpan.End(seen.time(), ClosureSpan.Ending.LEFT_LSF);
  }

  /**
   * The opening of someone else's closure is on record only for the faults that arose behind it.
   */
  private static boolean opensOurs(Decision decision) {
    return decision.action() == Decision.Action.OPEN
        && !Opening.DESPITE_A_FAULT.gave(decision.reason());
  }

  private static ClosureSpan.End endBy(Decision opening) {
    return new ClosureSpan.End(opening.time(), Opening.endingOf(opening.reason()));
  }
}
