package io.bhealth.report;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Link;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Changes between two sweeps that are no fault: cables that were added, moved or mended. */
final class CableChanges {
  private CableChanges() {}

  static List<String> between(Sweep earlier, Sweep later) {
    List<String> changes = new ArrayList<>();
    for (SweptPort port : later.ports().values()) {
      SweptPort before = earlier.ports().get(port.end());
      FabricPort near = port.port();
      FabricPort far = later.peerOf(port).map(SweptPort::port).orElse(null);
      if (before != null
          && far != null
          && near.onSwitch()
          && near.link().state().isUp()
          && !(far.onSwitch() && far.end().compareTo(near.end()) < 0)) {
        change(earlier, before, near, far).ifPresent(changes::add);
      }
    }
    changes.sort(NaturalOrder::compare);
    return changes;
  }

  private static Optional<String> change(
      Sweep earlier, SweptPort before, FabricPort near, FabricPort far) {
    if (!far.end().equals(before.port().peer())) {
      String was = earlier.peerOf(before).map(peer -> name(peer.port())).orElse("nothing seen");
      return Optional.of(name(near) + " now leads to " + name(far) + "; before, to " + was);
    }
    Link old = before.port().link();
    return old.isWorseThan(near.link())
        ? Optional.of(
            "%s to %s runs at %s; it was %s"
                .formatted(
                    name(near),
                    name(far),
                    LinkJudge.describe(near.link()),
                    LinkJudge.describe(old)))
        : Optional.empty();
  }

  private static String name(FabricPort port) {
    return port.onSwitch() ? SwitchPort.of(port).toString() : port.nodeName();
  }
}
