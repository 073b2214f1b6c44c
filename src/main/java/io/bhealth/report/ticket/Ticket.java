package io.bhealth.report.ticket;

import io.bhealth.model.CableId;
import io.bhealth.model.Finding;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.KnownCable;
import io.bhealth.model.Link;
import io.bhealth.model.PortId;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.report.Advice;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostSummary;
import io.bhealth.store.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a technician needs to repair a host, or a link that leads to none.
 *
 * @param subject the host's name, or the link's two ends
 * @param closed null unless bhealth has the host closed
 * @param evidence the present faults, and those that the host is still closed for, worst first
 * @param past the other faults, those that are not over first
 * @param tried oldest first
 * @param hosts the host, or those behind a link between switches
 * @param running the jobs on the host, or across the link
 * @param moreRunning whether some were left out
 */
@Internal
public record Ticket(
    String subject,
    @Nullable HostSummary host,
    @Nullable ClosedHost closed,
    Instant made,
    List<String> caveats,
    List<Connection> cables,
    List<Finding> evidence,
    List<PastFault> past,
    List<Event> tried,
    List<String> hosts,
    List<JobSummary> running,
    boolean moreRunning,
    List<ClosedHost.Step> proof) {

  static final int MOST_JOBS = 50;

  /** How far back it looks, from the closure if there is one. */
  static final Duration HISTORY = Duration.ofDays(90);

  /**
   * A cable.
   *
   * @param far null if no sweep has seen it
   * @param module what the cable last said of itself
   * @param failed the one that was there at the fault, if that was another
   * @param known what the present one did in another port
   */
  public record Connection(
      End near,
      @Nullable End far,
      Link link,
      @Nullable CableId module,
      @Nullable CableId failed,
      @Nullable KnownCable known) {}

  /** What a cable is plugged into. */
  public sealed interface End {
    Location location();
  }

  /** The port is null if the host has not reported it. */
  public record OnHost(String host, @Nullable PortId port, Location location) implements End {}

  /** A switch's port. */
  public record OnSwitch(SwitchPort port, Location location) implements End {}

  /** An adapter in no known host, such as a storage server's, by its description. */
  public record Elsewhere(String description, Location location) implements End {}

  /** Something that was done, or seen. The author is null unless a person did it. */
  public record Event(Instant time, Kind kind, @Nullable String author, String text) {
    /** Where it is on record. */
    public enum Kind {
      NOTE,
      VERIFICATION,
      DECISION,
      CHANGE
    }

    static Event of(HostNote note) {
      return new Event(note.time(), Kind.NOTE, note.author(), note.text());
    }
  }

  /** A fault that is over gets none. */
  public List<Advice> advice() {
    List<Finding> open = Stream.concat(evidence.stream(), PastFault.open(past).stream()).toList();
    return host == null ? Advice.on(open) : Advice.on(host, open);
  }
}
