package io.bhealth.host;

import io.bhealth.ib.ProgramReading;
import io.bhealth.model.CableId;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Inventory;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.window.Odometer;
import io.bhealth.window.PortOdometer;
import io.bhealth.window.Reading;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Fits what the programs told into a sample, and notes the ports that they should look at soon.
 *
 * @param wereAsked whether every port should have a reading
 */
record Probing(Map<PortName, ProgramReading> readings, boolean wereAsked) {
  /** An empty cage leaves the port its last cable. */
  Links withCables(Links links) {
    if (readings.isEmpty()) {
      return links;
    }
    List<PortStatus> ports = new ArrayList<>();
    for (PortStatus port : links.ports()) {
      CableId cable = readings.getOrDefault(port.name(), ProgramReading.NOTHING).cable();
      ports.add(cable == null ? port : port.with(port.traits().withCable(cable)));
    }
    return new Links(
        new Inventory(ports, links.inventory().excluded()),
        links.acceptedAt(),
        links.switchManagement(),
        links.waitingSince());
  }

  /** A counter that the programs used to give, and did not, is unreadable. */
  List<Reading> withCounters(List<Reading> ports, Odometer odometer) {
    List<Reading> all = new ArrayList<>();
    for (Reading port : ports) {
      ProgramReading told =
          readings.getOrDefault(port.name(), wereAsked ? ProgramReading.NOTHING : null);
      if (told == null) {
        all.add(port);
        continue;
      }
      Map<String, Long> values = new TreeMap<>(port.values());
      values.putAll(told.counters());
      Set<String> unreadable = new HashSet<>(port.unreadable());
      PortOdometer known = odometer.ports().get(port.name());
      if (known != null) {
        known.registers().keySet().stream()
            .filter(name -> Counter.isPeriodic(name) && !values.containsKey(name))
            .forEach(unreadable::add);
      }
      all.add(new Reading(port.status(), values, unreadable));
    }
    return all;
  }

  /**
   * The observations with the programs' among them.
   *
   * @param urgent the sample's rises that cannot wait
   */
  Observations observations(
      Observations seen,
      Links before,
      Links after,
      List<Rise> urgent,
      List<Observation> events,
      Odometer earlier,
      Odometer odometer) {
    Moment at = odometer.at();
    if (seen.probed().isEmpty()) {
      return seen.after(readings, at);
    }
    return seen.probing(
            (name, probed) -> {
              PortStatus was = named(name, before);
              PortStatus now = named(name, after);
              if (was == null || now == null) {
                return probed;
              }
              CableId cable = was.traits().cable();
              Probed next =
                  cable == null || !readings.containsKey(name) || cable.equals(now.traits().cable())
                      ? probed
                      : probed.withAnotherCable();
              if (was.link().state() != LinkState.UNKNOWN
                  && now.link().state() != LinkState.UNKNOWN
                  && (was.link().isWorseThan(now.link()) || now.link().isWorseThan(was.link()))) {
                next = next.retrained();
              }
              if (odometer.total(name, Catalogue.CARRIER_DOWN)
                  > earlier.total(name, Catalogue.CARRIER_DOWN)) {
                next = next.retrained();
              }
              // A frame that the cable damaged is missed by the next.
              if (!now.infiniband()
                  && odometer.total(name, Catalogue.OUT_OF_SEQUENCE)
                      > earlier.total(name, Catalogue.OUT_OF_SEQUENCE)) {
                next = next.inTrouble();
              }
              for (Rise rise : urgent) {
                if (rise.port().equals(name)) {
                  next =
                      Counter.roleOf(rise.counter()) == Counter.Role.FLAP
                          ? next.retrained()
                          : next.inTrouble();
                }
              }
              for (Observation event : events) {
                next = name.equals(event.port()) ? next.inTrouble() : next;
              }
              return next;
            })
        .after(readings, at);
  }

  private static @Nullable PortStatus named(PortName name, Links links) {
    for (PortStatus port : links.ports()) {
      if (port.name().equals(name)) {
        return port;
      }
    }
    return null;
  }
}
