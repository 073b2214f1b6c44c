package io.bhealth.host;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.window.Odometer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ports that have carried nothing since their adapter logged a fatal fault. A hung adapter says
 * so once, and its link stays up.
 */
record Stalls(Map<PortName, Since> ports) {
  static final Stalls NONE = new Stalls(Map.of());

  /** The uptime of the fault, and the port's total traffic at the sample that saw it. */
  record Since(Duration uptime, long bytes) {}

  /** So many bytes have to pass: a sample may catch the last of what was on its way. */
  private static final long TRAFFIC = 100_000;

  /** Of a fault that the first look at the log finds long after, nothing tells what followed. */
  Stalls after(List<Observation> events, Odometer odometer) {
    Map<PortName, Since> next = new TreeMap<>();
    for (Map.Entry<PortName, Since> port : ports.entrySet()) {
      if (odometer.bytesMoved(port.getKey()) - port.getValue().bytes < TRAFFIC) {
        next.put(port.getKey(), port.getValue());
      }
    }
    for (Observation event : events) {
      PortName port = event.port();
      if (port != null
          && Catalogue.canClose(event.signal())
          && odometer.at().since(event.at()).compareTo(ObservedSignal.EVENT_PERIOD) < 0) {
        next.putIfAbsent(port, new Since(event.at().uptime(), odometer.bytesMoved(port)));
      }
    }
    return new Stalls(next);
  }

  List<Observation> readings(Moment now) {
    List<Observation> readings = new ArrayList<>();
    for (Map.Entry<PortName, Since> port : ports.entrySet()) {
      double minutes = (double) now.uptime().minus(port.getValue().uptime).toMinutes();
      readings.add(
          new Observation(Catalogue.ADAPTER_STALLED, port.getKey(), "", now, minutes, null));
    }
    return readings;
  }
}
