package io.bhealth.judge.dump;

import io.bhealth.model.FindingKind;
import io.bhealth.model.dump.CongestionSettings;
import io.bhealth.model.dump.Device;
import io.bhealth.model.dump.Remark;
import io.bhealth.model.dump.Tally;
import io.bhealth.model.fabric.FabricEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Audits congestion control. It works only if switches mark, receivers notify and senders react, so
 * a missing part is told once for the fabric. Then each device is held against its peers: those of
 * its model, except for being on or off, where all are peers. Unknown values count for nothing.
 */
public final class SettingsAudit {
  private static final Set<String> ON_OR_OFF =
      Set.of(CongestionSettings.MARKS, CongestionSettings.REACTS, CongestionSettings.NOTIFIES);

  /** A value that over one switch port in this many has is a design, as for uplinks. */
  private static final int PORTS_PER_EXCEPTION = 10;

  private final Map<String, Device> devices;
  private final List<Remark> remarks = new ArrayList<>();
  private final Map<FabricEnd, List<String>> differences = new TreeMap<>();

  private SettingsAudit(Map<String, Device> devices) {
    this.devices = devices;
  }

  public static List<Remark> of(CongestionSettings settings, Map<String, Device> devices) {
    SettingsAudit audit = new SettingsAudit(devices);
    Map<FabricEnd, Map<String, Long>> adapters = new TreeMap<>(settings.adapters());
    adapters
        .keySet()
        .removeIf(end -> audit.device(end).filter(Device::isAggregationNode).isPresent());
    audit.checkTheLoop(settings.switches(), adapters);
    audit.compareDevices(settings.switches(), "switches");
    audit.compareDevices(adapters, "adapter ports");
    settings.switchPorts().forEach(audit::comparePorts);
    audit.differences.forEach(
        (end, all) ->
            audit.add(end, "unlike its peers", "set unlike its peers: " + String.join("; ", all)));
    return audit.remarks;
  }

  private void checkTheLoop(
      Map<FabricEnd, Map<String, Long>> switches, Map<FabricEnd, Map<String, Long>> adapters) {
    Part marks = Part.of(switches, CongestionSettings.MARKS, "switches");
    Part reacts = Part.of(adapters, CongestionSettings.REACTS, "adapter ports");
    Part notifies = Part.of(adapters, CongestionSettings.NOTIFIES, "adapter ports");
    List<Part> known = Stream.of(marks, reacts, notifies).filter(part -> part.known() > 0).toList();
    String counts = known.stream().map(Part::toString).collect(Collectors.joining("; ", " (", ")"));
    if (known.stream().noneMatch(Part::isOff)) {
      return;
    }
    String state;
    if (known.stream().allMatch(Part::isOff)) {
      state = known.size() == 3 ? "off everywhere" : "off wherever the dump shows it";
    } else if (marks.isOff()) {
      state = "on at the adapters and off at the switches";
    } else if (marks.known() > 0 && reacts.on() + notifies.on() == 0) {
      state = "on at the switches and off at the adapters";
    } else {
      state = "half off at the adapters: none " + (reacts.isOff() ? "reacts" : "notifies");
    }
    add(null, state, "congestion control is " + state + counts + ", so no sender is slowed down");
  }

  private void compareDevices(Map<FabricEnd, Map<String, Long>> settings, String noun) {
    Map<String, Map<Long, Tally>> tallies = new TreeMap<>();
    settings.forEach(
        (end, values) ->
            values.forEach(
                (name, value) ->
                    tallies
                        .computeIfAbsent(name, unused -> new TreeMap<>())
                        .computeIfAbsent(
                            ON_OR_OFF.contains(name)
                                ? 0
                                : device(end).map(Device::model).orElse(0L),
                            unused -> new Tally())
                        .add(end, value)));
    tallies.forEach(
        (name, byModel) -> byModel.values().forEach(tally -> compare(name, tally, noun)));
  }

  private void compare(String name, Tally tally, String noun) {
    List<Tally.Holders> values = tally.values();
    if (2 * values.get(0).count() > tally.total()) {
      values.stream().skip(1).forEach(odd -> differs(name, odd, tally, noun));
    } else {
      String shares =
          values.stream()
              .limit(3)
              .map(
                  some ->
                      some.value()
                          + " on "
                          + some.count()
                          + ", such as "
                          + name(some.first().get(0)))
              .collect(Collectors.joining("; "));
      add(
          null,
          name + " varies",
          name + " has no usual value among " + tally.total() + " like " + noun + ": " + shares);
    }
  }

  private void comparePorts(String name, Tally tally) {
    List<Tally.Holders> values = tally.values();
    if (2 * values.get(0).count() > tally.total()) {
      values.stream()
          .skip(1)
          .filter(
              odd ->
                  odd.count() == 1
                      || odd.count() * PORTS_PER_EXCEPTION <= tally.total()
                      || isOneSwitch(odd))
          .forEach(odd -> differs(name, odd, tally, "switch ports"));
    }
  }

  private static boolean isOneSwitch(Tally.Holders odd) {
    return odd.count() <= Tally.NAMED
        && odd.first().stream().map(FabricEnd::node).distinct().count() == 1;
  }

  private void differs(String name, Tally.Holders odd, Tally tally, String noun) {
    Tally.Holders usual = tally.values().get(0);
    String against =
        ", and " + usual.value() + " on " + usual.count() + " of " + tally.total() + " " + noun;
    if (odd.count() <= Tally.NAMED) {
      for (FabricEnd end : odd.first()) {
        differences
            .computeIfAbsent(end, unused -> new ArrayList<>())
            .add(name + " is " + odd.value() + " here" + against);
      }
    } else {
      add(
          null,
          name + " varies",
          name
              + " is "
              + odd.value()
              + " on "
              + odd.count()
              + " "
              + noun
              + ", such as "
              + name(odd.first().get(0))
              + against);
    }
  }

  private String name(FabricEnd end) {
    return device(end).map(Device::name).orElse(end.node());
  }

  private Optional<Device> device(FabricEnd end) {
    return Optional.ofNullable(devices.get(end.node()));
  }

  private void add(@Nullable FabricEnd end, String summary, String message) {
    remarks.add(new Remark(FindingKind.CONGESTION_SETTINGS, end, summary, message));
  }

  /** How many devices have one part of the loop switched on. */
  private record Part(String setting, long on, long known, String noun) {
    static Part of(Map<FabricEnd, Map<String, Long>> settings, String setting, String noun) {
      List<Long> known =
          settings.values().stream()
              .flatMap(values -> Stream.ofNullable(values.get(setting)))
              .toList();
      return new Part(
          setting, known.stream().filter(value -> value != 0).count(), known.size(), noun);
    }

    boolean isOff() {
      return known > 0 && on == 0;
    }

    @Override
    public String toString() {
      return setting + " is set on " + on + " of " + known + " " + noun;
    }
  }
}
