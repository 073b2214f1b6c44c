package io.bhealth.host;

import io.bhealth.model.Count;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.window.Mark;
import io.bhealth.window.Odometer;
import io.bhealth.window.PortOdometer;
import io.bhealth.window.Register;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The odometer in the state file. Raw values are unsigned, and stored as their signed bits. */
final class OdometerJson {
  private OdometerJson() {}

  static Map<String, Object> write(Odometer odometer) {
    List<Object> ports = new ArrayList<>();
    for (Map.Entry<PortName, PortOdometer> port : odometer.ports().entrySet()) {
      Map<String, Object> registers = new LinkedHashMap<>();
      port.getValue().registers().forEach((name, register) -> registers.put(name, write(register)));
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("port", port.getKey().toString());
      Json.putIfPresent(json, "pci_address", port.getValue().pciAddress());
      json.put("registers", registers);
      if (!port.getValue().beforeZeros().isEmpty()) {
        json.put("before_zeros", port.getValue().beforeZeros());
      }
      ports.add(json);
    }
    return Map.of("at", MomentJson.write(odometer.at()), "ports", ports);
  }

  /** Most registers hold nothing but one value, and a hook is the quicker for every field less. */
  private static Object write(Register register) {
    Count count = register.count();
    if (Objects.equals(register.raw(), count.total())
        && count.doubts() == 0
        && count.status() == Count.Status.LIVE
        && !register.suspect()
        && register.lastRead() == null) {
      return count.total();
    }
    Map<String, Object> json = write(count);
    Json.putIfPresent(json, "raw", register.raw());
    if (register.suspect()) {
      json.put("suspect", true);
    }
    Mark mark = register.lastRead();
    if (mark != null) {
      Map<String, Object> traffic = new LinkedHashMap<>();
      mark.traffic().forEach((name, moved) -> traffic.put(name, write(moved)));
      json.put(
          "last_read",
          Map.of(
              "at", MomentJson.write(mark.at()), "sequence", mark.sequence(), "traffic", traffic));
    }
    return json;
  }

  private static Map<String, Object> write(Count count) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("total", count.total());
    if (count.doubts() > 0) {
      json.put("doubts", count.doubts());
    }
    if (count.status() != Count.Status.LIVE) {
      json.put("status", Labels.of(count.status()));
    }
    return json;
  }

  static Odometer read(Fields json) {
    Map<PortName, PortOdometer> ports = new TreeMap<>();
    for (Fields port : json.list("ports", fields -> fields)) {
      ports.put(
          port.port("port"),
          new PortOdometer(
              port.textOrNull("pci_address"),
              byName(port.object("registers"), OdometerJson::register),
              beforeZeros(port)));
    }
    return new Odometer(MomentJson.read(json.object("at")), ports);
  }

  private static Map<String, Long> beforeZeros(Fields port) {
    Map<String, Long> raws = new TreeMap<>();
    if (port.has("before_zeros")) {
      Fields values = port.object("before_zeros");
      values.names().forEach(name -> raws.put(name, values.number(name)));
    }
    return raws;
  }

  private static Register register(Fields registers, String name) {
    if (registers.holds(name, Number.class)) {
      long value = registers.amount(name);
      return new Register(new Count(value, 0, Count.Status.LIVE), value, false, null);
    }
    Fields json = registers.object(name);
    return new Register(
        count(json),
        json.has("raw") ? json.number("raw") : null,
        json.flag("suspect"),
        json.has("last_read") ? mark(json.object("last_read")) : null);
  }

  private static Mark mark(Fields json) {
    return new Mark(
        MomentJson.read(json.object("at")),
        json.amount("sequence"),
        byName(json.object("traffic"), (traffic, name) -> count(traffic.object(name))));
  }

  private static Count count(Fields json) {
    return new Count(
        json.amount("total"),
        json.has("doubts") ? json.amount("doubts") : 0,
        json.has("status") ? json.label("status", Count.Status.class) : Count.Status.LIVE);
  }

  private static <T> Map<String, T> byName(Fields json, BiFunction<Fields, String, T> codec) {
    Map<String, T> values = new LinkedHashMap<>();
    for (String name : json.names()) {
      values.put(name, codec.apply(json, name));
    }
    return values;
  }
}
