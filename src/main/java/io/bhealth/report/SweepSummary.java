package io.bhealth.report;

import io.bhealth.model.Count;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.SweepRow;
import java.util.Collection;
import java.util.List;

/**
 * How much of the fabric a sweep saw.
 *
 * @param unseen ports that earlier sweeps saw, and of whose cable this one cannot tell the state
 * @param unread ports that are up, and whose counters were not read
 */
public record SweepSummary(
    SweepRow row, List<String> problems, int switches, int adapters, int unseen, int unread) {

  public static SweepSummary of(SweepRow row, Sweep sweep) {
    Collection<SweptPort> ports = sweep.ports().values();
    return new SweepSummary(
        row,
        sweep.problems(),
        nodes(ports, true),
        nodes(ports, false),
        (int) ports.stream().filter(port -> isUnseen(sweep, port)).count(),
        (int) ports.stream().filter(SweepSummary::isUnread).count());
  }

  /** The far end of a cable that is down, or that now leads elsewhere, is not missed. */
  static boolean isUnseen(Sweep sweep, SweptPort port) {
    return port.port().link().state() == LinkState.UNKNOWN
        && sweep
            .peerOf(port)
            .map(SweptPort::port)
            .filter(peer -> peer.link().state().isDown() || !port.end().equals(peer.peer()))
            .isEmpty();
  }

  private static boolean isUnread(SweptPort port) {
    return port.port().link().state().isUp()
        && port.counters().values().stream()
            .allMatch(counter -> counter.count().status() == Count.Status.UNREADABLE);
  }

  private static int nodes(Collection<SweptPort> ports, boolean switches) {
    return (int)
        ports.stream()
            .map(SweptPort::port)
            .filter(port -> port.onSwitch() == switches && port.link().state() != LinkState.UNKNOWN)
            .map(port -> port.end().node())
            .distinct()
            .count();
  }
}
