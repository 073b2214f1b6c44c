package io.bhealth.report;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureNote;
import io.bhealth.closing.Guard;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Internal;
import io.bhealth.model.LsfHost;
import io.bhealth.store.HostRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a host stands with LSF and the poller, whatever its links are like.
 *
 * @param lsfStatus null if {@code bhosts} has not listed it
 * @param episode the hold or would-close recorded for the failure that stands
 * @param exemption of those in force, the last to end
 * @param obstacle why bhealth cannot close it or does not open it, unless the rest says as much
 * @param since when bhealth closed it, or first saw someone else's closure
 * @param way how bhealth's closure ends
 * @param comment that of someone else's closure
 */
public record HostStanding(
    @Nullable String lsfStatus,
    Closure closure,
    Decision.@Nullable Action episode,
    @Nullable Exemption exemption,
    @Internal @Nullable String obstacle,
    @Internal @Nullable Instant since,
    @Internal ClosedHost.@Nullable Way way,
    @Internal @Nullable String comment) {
  public HostStanding(
      @Nullable String lsfStatus,
      Closure closure,
      Decision.@Nullable Action episode,
      @Nullable Exemption exemption) {
    this(lsfStatus, closure, episode, exemption, null, null, null, null);
  }

  static HostStanding of(HostRow row, ClosureNote note, List<Exemption> exemptions, Instant now) {
    Closure closure = row.standing().closure();
    String status = row.lsfStatus();
    if (closure == Closure.NONE
        && status != null
        && new LsfHost(row.name(), status).isClosedByAdministrator()) {
      closure = Closure.SOMEONE_ELSES;
    }
    ClosureNote.Theirs theirs = closure == Closure.SOMEONE_ELSES ? note.theirs() : null;
    return new HostStanding(
        status,
        closure,
        row.standing().episode(),
        covering(row.name(), exemptions, now),
        note.obstacle() == null ? null : note.obstacle().text(),
        theirs == null ? null : theirs.seen(),
        closure == Closure.OURS ? ClosedHost.wayOf(row, note) : null,
        commentOf(theirs));
  }

  static HostStanding ofUnheard(
      String host, ClosureNote note, List<Exemption> exemptions, Instant now) {
    ClosureNote.Theirs theirs = note.theirs();
    return new HostStanding(
        null,
        theirs == null ? Closure.NONE : Closure.SOMEONE_ELSES,
        null,
        covering(host, exemptions, now),
        null,
        theirs == null ? null : theirs.seen(),
        null,
        commentOf(theirs));
  }

  HostStanding closedAt(Instant time) {
    return new HostStanding(lsfStatus, closure, episode, exemption, obstacle, time, way, comment);
  }

  private static @Nullable String commentOf(ClosureNote.@Nullable Theirs theirs) {
    return theirs == null || theirs.comment().isEmpty() ? null : theirs.comment();
  }

  /** Whether LSF cannot reach it, and so gives it no jobs. */
  @Internal
  public boolean isUnavailable() {
    return lsfStatus != null && new LsfHost("", lsfStatus).hidesClosure();
  }

  /** Whether it fails, and only the cap keeps it open. */
  @Internal
  public boolean isHeld() {
    return isLeftOpen() && episode == Decision.Action.HOLD;
  }

  /** Whether it fails, and is open only because bhealth does not enforce on it. */
  @Internal
  public boolean wouldBeClosed() {
    return isLeftOpen() && episode == Decision.Action.WOULD_CLOSE;
  }

  /** An episode began with the host open, and a status that hides the truth does not end it. */
  Guard guard() {
    return Guard.of(closure, true, exemption != null);
  }

  private boolean isLeftOpen() {
    return guard() == Guard.NONE;
  }

  /** Who has it closed: {@code bhealth} or {@code someone-else}. */
  public @Nullable String closedBy() {
    return switch (closure) {
      case OURS, OPENING -> "bhealth";
      case SOMEONE_ELSES -> "someone-else";
      case NONE, CLOSING -> null;
    };
  }

  /** What is out of the ordinary, in a few words each. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    switch (closure) {
      case OURS -> notes.add("closed by bhealth");
      case CLOSING -> notes.add("being closed, not yet confirmed");
      case OPENING -> notes.add("being opened, not yet confirmed");
      case SOMEONE_ELSES ->
          notes.add("closed by someone else" + (comment == null ? "" : ": \"" + comment + "\""));
      case NONE -> {
        if (isHeld() || wouldBeClosed()) {
          notes.add(isHeld() ? "held open: the cap is reached" : "would be closed if enforced");
        }
      }
    }
    if (exemption != null) {
      notes.add("exempt");
    }
    return notes;
  }

  private static @Nullable Exemption covering(
      String host, List<Exemption> exemptions, Instant now) {
    return exemptions.stream()
        .filter(exemption -> exemption.covers(host, now))
        .max(Comparator.comparing(Exemption::until))
        .orElse(null);
  }
}
