package io.bhealth.host;

import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** By port and counter, the errors that rose while several runs were open. */
record SharedErrors(Map<PortName, Map<String, Long>> totals) {
  static final SharedErrors NONE = new SharedErrors(Map.of());

  SharedErrors plus(List<Rise> rises) {
    Map<PortName, Map<String, Long>> sums = copy();
    for (Rise rise : rises) {
      if (rise.runs().size() > 1) {
        sums.computeIfAbsent(rise.port(), unused -> new TreeMap<>())
            .merge(rise.counter(), rise.amount(), Long::sum);
      }
    }
    return new SharedErrors(sums);
  }

  Map<PortName, Map<String, Long>> minus(Map<PortName, Map<String, Long>> earlier) {
    Map<PortName, Map<String, Long>> rest = copy();
    for (Map.Entry<PortName, Map<String, Long>> port : rest.entrySet()) {
      Map<String, Long> amounts = port.getValue();
      earlier
          .getOrDefault(port.getKey(), Map.of())
          .forEach((counter, amount) -> amounts.merge(counter, -amount, Long::sum));
      amounts.values().removeIf(amount -> amount <= 0);
    }
    rest.values().removeIf(Map::isEmpty);
    return rest;
  }

  private Map<PortName, Map<String, Long>> copy() {
    Map<PortName, Map<String, Long>> copy = new TreeMap<>();
    for (Map.Entry<PortName, Map<String, Long>> port : totals.entrySet()) {
      copy.put(port.getKey(), new TreeMap<>(port.getValue()));
    }
    return copy;
  }
}
