package io.bhealth.window;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Delta;
import io.bhealth.model.Expectation;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Subtracts two sweeps, for each end of each cable that has a switch on it. */
public final class CableSteps {
  private record Likeness(String scope, boolean betweenSwitches) {}

  private final @Nullable Sweep earlier;
  private final Sweep later;
  private final Map<String, Long> adaptersByLabel;
  private final Function<FabricPort, Optional<HostEnd>> hosts;
  private final Map<Likeness, Map<Link, Integer>> linksBySubnet = new HashMap<>();
  private final Map<Likeness, Map<Link, Integer>> linksBySwitch = new HashMap<>();

  private CableSteps(
      @Nullable Sweep earlier, Sweep later, Function<FabricPort, Optional<HostEnd>> hosts) {
    this.earlier = earlier;
    this.later = later;
    this.hosts = hosts;
    this.adaptersByLabel =
        later.ports().values().stream()
            .map(SweptPort::port)
            .filter(port -> !port.onSwitch() && port.link().state() != LinkState.UNKNOWN)
            .collect(Collectors.groupingBy(CableSteps::label, Collectors.counting()));
  }

  /**
   * The steps, in order of GUID and port. With no earlier sweep they hold only link states.
   *
   * @param hosts finds the host that an adapter's port is in
   */
  public static List<CableStep> between(
      @Nullable Sweep earlier, Sweep later, Function<FabricPort, Optional<HostEnd>> hosts) {
    CableSteps steps = new CableSteps(earlier, later, hosts);
    later
        .ports()
        .values()
        .forEach(
            port -> later.peerOf(port).ifPresent(peer -> steps.count(port.port(), peer.port())));
    return later.ports().values().stream()
        .flatMap(
            port ->
                later
                    .peerOf(port)
                    .filter(peer -> port.port().onSwitch() || peer.port().onSwitch())
                    .map(peer -> steps.step(port, peer))
                    .stream())
        .toList();
  }

  private void count(FabricPort port, FabricPort peer) {
    if (isComparable(port, peer)) {
      linksBySubnet
          .computeIfAbsent(new Likeness(port.subnet(), peer.onSwitch()), unused -> new HashMap<>())
          .merge(port.link(), 1, Integer::sum);
      linksBySwitch
          .computeIfAbsent(
              new Likeness(port.end().node(), peer.onSwitch()), unused -> new HashMap<>())
          .merge(port.link(), 1, Integer::sum);
    }
  }

  private CableStep step(SweptPort swept, SweptPort peer) {
    FabricPort near = swept.port();
    FabricPort far = peer.port();
    boolean betweenSwitches = near.onSwitch() && far.onSwitch();
    Cable cable =
        near.onSwitch()
            ? new Cable(
                Cable.End.SWITCH,
                SwitchPort.of(near),
                betweenSwitches ? SwitchPort.of(far) : null,
                far.nodeName())
            : new Cable(Cable.End.HOST, SwitchPort.of(far), null, near.nodeName());
    // An adapter that has moved to another port has left nothing of its host at this one.
    boolean moved = !near.end().equals(far.peer());
    HostEnd host = betweenSwitches || moved ? null : hostOf(near.onSwitch() ? far : near);

    boolean otherEndSpeaks =
        betweenSwitches
            && far.link().state() != LinkState.UNKNOWN
            && far.end().compareTo(near.end()) < 0;
    Expectation expected =
        near.onSwitch() && !otherEndSpeaks && !moved ? expectation(swept, host) : null;
    boolean byHistory = expected != null && expected.source() == Expectation.Source.HISTORY;

    SweptPort start = earlier == null ? null : earlier.ports().get(swept.end());
    Map<String, Delta> deltas =
        start == null || earlier == null
            ? Map.of()
            : OpenRun.deltas(start.odometer(), swept.odometer());
    return new CableStep(
        cable,
        host,
        earlier == null ? later.time() : earlier.time(),
        later.time(),
        near.link(),
        swept.linkSince(),
        expected,
        byHistory ? usualRate(near, far) : null,
        deltas,
        host != null && start != null && later.restarted().contains(near.end().node())
            ? start.lastUp()
            : null);
  }

  /** Hosts cloned from one image can share a description, which then names none of them. */
  private @Nullable HostEnd hostOf(FabricPort adapter) {
    return hosts
        .apply(adapter)
        .filter(host -> !host.described() || adaptersByLabel.getOrDefault(label(adapter), 0L) <= 1)
        .orElse(null);
  }

  private static String label(FabricPort adapter) {
    return adapter.nodeName().strip() + "/" + adapter.end().port();
  }

  private static @Nullable Expectation expectation(SweptPort port, @Nullable HostEnd host) {
    if (host != null && host.expected() != null) {
      return host.expected();
    }
    Link best = port.best();
    return best == null
        ? null
        : new Expectation(Expectation.Source.HISTORY, best.rateGbps(), best.width());
  }

  /**
   * A speed that half of a switch's like links share is its design, whatever other switches have.
   */
  private @Nullable Double usualRate(FabricPort port, FabricPort peer) {
    if (!isComparable(port, peer)) {
      return null;
    }
    Map<Link, Integer> onSwitch =
        linksBySwitch.getOrDefault(new Likeness(port.end().node(), peer.onSwitch()), Map.of());
    int alike = onSwitch.getOrDefault(port.link(), 0);
    if (alike > 1 && 2 * alike >= onSwitch.values().stream().mapToInt(Integer::intValue).sum()) {
      return null;
    }
    Link usual =
        Collections.max(
                linksBySubnet
                    .getOrDefault(new Likeness(port.subnet(), peer.onSwitch()), Map.of())
                    .entrySet(),
                Map.Entry.<Link, Integer>comparingByValue()
                    .thenComparing(entry -> requireNonNull(entry.getKey().rateGbps())))
            .getKey();
    return requireNonNull(port.link().rateGbps()) < requireNonNull(usual.rateGbps())
        ? usual.rateGbps()
        : null;
  }

  /** A switch's built-in aggregation node hangs on no cable. */
  private static boolean isComparable(FabricPort port, FabricPort peer) {
    return port.onSwitch()
        && port.link().state().isUp()
        && port.link().rateGbps() != null
        && !peer.nodeName().contains("Aggregation Node");
  }
}
