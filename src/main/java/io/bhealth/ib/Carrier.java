package io.bhealth.ib;

import io.bhealth.model.Catalogue;
import java.nio.file.Path;

/**
 * How often a RoCE port's interface has lost its carrier. It is not judged: a rise has ethtool run
 * at once, so that hosts whose links bounced together say so together.
 */
final class Carrier implements Source {
  @Override
  public void read(Probe probe) {
    for (Probe.Adapter function : probe.ports()) {
      if (!function.port().infiniband() && function.port().servesRdma()) {
        probe.call(function, function.device() + "/net", () -> read(probe, function));
      }
    }
  }

  private static void read(Probe probe, Probe.Adapter function) {
    for (String name : Netdevs.own(Path.of(function.device()), function.port().name())) {
      String text =
          AdapterFiles.content(
              function.device() + "/net/" + name + "/carrier_down_count", AdapterFiles.MAX_TEXT);
      Long count = text == null ? null : SysfsText.counter(text.strip());
      if (count != null) {
        probe.count(function.port().name(), Catalogue.CARRIER_DOWN, count);
        return;
      }
    }
  }
}
