package io.bhealth.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a port besides its link.
 *
 * @param virtual a virtual function or a soft device, which comes and goes with the configuration
 * @param formerNames oldest first
 * @param cable the last that was read there
 */
@Internal
public record PortTraits(
    boolean virtual, Rdma rdma, List<FormerName> formerNames, @Nullable CableId cable) {
  public static final PortTraits PLAIN = new PortTraits(false, Rdma.PRESUMED, List.of());

  public PortTraits(boolean virtual, Rdma rdma, List<FormerName> formerNames) {
    this(virtual, rdma, formerNames, null);
  }

  public PortTraits withCable(CableId newCable) {
    return new PortTraits(virtual, rdma, formerNames, newCable);
  }

  /** Whether a port is used for RDMA. Of two sightings, the later constant holds. */
  public enum Rdma {
    /** A physical InfiniBand port has no other use. */
    PRESUMED,
    /** Its traffic counters are absent or unreadable. */
    UNCOUNTED,
    IDLE,
    CARRIED;

    /** What the counters of an Ethernet or virtual port show. */
    public static Rdma shownBy(Map<String, Long> values, Set<String> unreadable) {
      Rdma rdma = UNCOUNTED;
      for (Map.Entry<String, Long> counter : values.entrySet()) {
        if (Counter.roleOf(counter.getKey()) == Counter.Role.TRAFFIC) {
          if (counter.getValue() != 0) {
            return CARRIED;
          }
          rdma = IDLE;
        }
      }
      return unreadable.contains(Counter.XMIT_DATA) ? UNCOUNTED : rdma;
    }
  }

  /** {@code until} is the time of the first sample under the next name. */
  public record FormerName(PortName name, Instant until) {}

  public boolean wasNamed(PortName name) {
    for (FormerName former : formerNames) {
      if (former.name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** Soft-RoCE and soft-iWARP. */
  public static boolean isSoftDevice(String device) {
    return device.startsWith("rxe") || device.startsWith("siw");
  }

  PortTraits notNamed(Set<PortName> names) {
    return new PortTraits(
        virtual,
        rdma,
        formerNames.stream().filter(former -> !names.contains(former.name())).toList(),
        cable);
  }
}
