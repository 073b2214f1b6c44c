package io.bhealth.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A counter in the {@link Catalogue}, under its sysfs name. It rides a port's odometer.
 *
 * @param bits the register's width. Files in {@code counters/} stop at all-ones; those in {@code
 *     hw_counters/} wrap
 * @param limit the default; null if its rises are not judged
 */
public record Counter(String name, Directory directory, int bits, Role role, @Nullable Limit limit)
    implements Signal {
  /** The port's sysfs directory that holds the file. */
  public enum Directory {
    COUNTERS,
    HW_COUNTERS,
    /** No file of the port's: a source gives it, and clearing the port does not touch it. */
    NONE,
    /** The same, where the source is a program that runs only now and then. */
    PROGRAM
  }

  /** What a rise points at. */
  public enum Role {
    PHYSICAL(FindingKind.PHYSICAL_ERRORS, true),
    FLAP(FindingKind.LINK_FLAP, true),
    UPSTREAM(FindingKind.UPSTREAM_ERRORS, true),
    TRANSPORT(FindingKind.TRANSPORT_ERRORS, true),
    DISCARD(FindingKind.CONGESTION, true),
    /** Ticks spent waiting to send. Routine. */
    WAIT(FindingKind.CONGESTION, false),
    /** RoCE congestion marks and notices. Routine. */
    CONGESTION_NOTICE(FindingKind.CONGESTION, false),
    TRAFFIC(FindingKind.OTHER_ERRORS, false),
    /** Reported, and judged only if a site gives it a limit. */
    OTHER(FindingKind.OTHER_ERRORS, false),
    /** The link between the adapter and its host. Many hosts cannot count these. */
    PCIE(FindingKind.PCIE_ERRORS, false);

    private final FindingKind kind;
    private final boolean error;

    Role(FindingKind kind, boolean error) {
      this.kind = kind;
      this.error = error;
    }

    /**
     * Whether it counts errors of the fabric, so that a port is unmeasured while it is unknown.
     * Whether its rises are judged is for {@link Limits#counters} to say.
     */
    public boolean isError() {
      return error;
    }

    @Internal
    public FindingKind kind() {
      return kind;
    }

    /** Only a fault in the host's own link may have a {@code fail} limit, and so close the host. */
    @Internal
    public boolean canClose() {
      return this == PHYSICAL || this == FLAP;
    }

    /** Whether it rises on every healthy, busy link. */
    @Internal
    public boolean followsTraffic() {
      return this == TRAFFIC || this == WAIT || this == CONGESTION_NOTICE;
    }

    /** The window that a limit is counted over. */
    @Internal
    public Duration period() {
      return Duration.ofHours(this == FLAP ? 24 : 1);
    }
  }

  public static final String XMIT_DATA = "port_xmit_data";
  public static final String RCV_DATA = "port_rcv_data";
  public static final String XMIT_PACKETS = "port_xmit_packets";
  public static final String RCV_PACKETS = "port_rcv_packets";
  public static final String XMIT_WAIT = "port_xmit_wait";
  public static final String LINK_DOWNED = "link_downed";

  /** A counter whose rises are not judged. */
  public Counter(String name, Directory directory, int bits, Role role) {
    this(name, directory, bits, role, null);
  }

  /** The counters that are files of a port. */
  public static List<Counter> catalogue() {
    return Catalogue.rows(Counter.class).stream()
        .filter(counter -> !isFromSource(counter.name))
        .toList();
  }

  /** The names of all the catalogue's counters that have some roles. */
  @Internal
  public static List<String> namesOf(Predicate<Role> roles) {
    return Catalogue.rows(Counter.class).stream()
        .filter(counter -> roles.test(counter.role))
        .map(Counter::name)
        .toList();
  }

  public static Optional<Counter> named(String name) {
    return Optional.ofNullable(Catalogue.counter(name));
  }

  /** A name outside the catalogue is one that a site added. */
  public static Role roleOf(String name) {
    Counter counter = Catalogue.counter(name);
    return counter == null ? Role.OTHER : counter.role;
  }

  /** Whether a source gives it, rather than a file of the port. */
  @Internal
  public static boolean isFromSource(String name) {
    Counter counter = Catalogue.counter(name);
    return counter != null
        && (counter.directory == Directory.NONE || counter.directory == Directory.PROGRAM);
  }

  /** Whether most samples leave it unread, so that a step of it spans several. */
  @Internal
  public static boolean isPeriodic(String name) {
    Counter counter = Catalogue.counter(name);
    return counter != null && counter.directory == Directory.PROGRAM;
  }

  /**
   * Whether a port is unmeasured while it is unknown. A program that fails costs only its reading.
   */
  @Internal
  public static boolean isNeeded(String name) {
    return roleOf(name).isError() && !isPeriodic(name);
  }

  @Override
  public FindingKind kind() {
    return role.kind();
  }

  @Override
  public Duration period() {
    return role.period();
  }

  @Override
  public boolean canClose() {
    return role.canClose();
  }

  /** All ones at this counter's width, as an unsigned number. */
  public long maximum() {
    return bits == 64 ? -1L : (1L << bits) - 1;
  }

  /** Whether perfquery's reset of errors and wait clears this counter. */
  public boolean isResettable() {
    return directory == Directory.COUNTERS && bits < 64;
  }
}
