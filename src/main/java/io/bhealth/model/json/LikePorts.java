package io.bhealth.model.json;

import io.bhealth.model.ByCounter;
import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Writes a host's ports briefly. One that differs from the port before it only in its identity and
 * its counters' amounts is written as those: {@code "amounts"} pairs each differing counter's
 * place, in the order of their names, with its amount. That leaves a quarter of the text to pack
 * and parse.
 */
final class LikePorts {
  private static final String AMOUNTS = "amounts";

  private static final Counters<Count> COUNTS =
      new Counters<>(Count::total, (like, total) -> new Count(total, like.doubts(), like.status()));
  private static final Counters<Delta> DELTAS =
      new Counters<>(Delta::amount, (like, amount) -> new Delta(amount, like.certainty()));

  private LikePorts() {}

  static List<Object> writeSamples(List<PortSample> ports) {
    return write(
        ports,
        PortSampleJson::write,
        (before, port) ->
            COUNTS.write(before.status(), before.odometer(), port.status(), port.odometer()));
  }

  static List<PortSample> readSamples(Fields json) {
    return read(
        json,
        PortSampleJson::read,
        (before, port) ->
            new PortSample(like(before.status(), port), COUNTS.read(before.odometer(), port)));
  }

  static List<Object> writeWindows(List<PortWindow> ports) {
    return write(
        ports,
        RunWindowJson::writePort,
        (before, port) ->
            port.linkAtStart().equals(before.linkAtStart()) && port.sharedErrors().isEmpty()
                ? DELTAS.write(before.status(), before.deltas(), port.status(), port.deltas())
                : Optional.empty());
  }

  static List<PortWindow> readWindows(Fields json) {
    return read(
        json,
        RunWindowJson::readPort,
        (before, port) ->
            new PortWindow(
                like(before.status(), port),
                before.linkAtStart(),
                DELTAS.read(before.deltas(), port),
                Map.of()));
  }

  private static <P> List<Object> write(
      List<P> ports, Function<P, Object> whole, BiFunction<P, P, Optional<Object>> brief) {
    List<Object> json = new ArrayList<>();
    P before = null;
    for (P port : ports) {
      Optional<Object> like = before == null ? Optional.empty() : brief.apply(before, port);
      json.add(like.orElseGet(() -> whole.apply(port)));
      before = port;
    }
    return json;
  }

  private static <P> List<P> read(
      Fields json, Function<Fields, P> whole, BiFunction<P, Fields, P> brief) {
    List<P> ports = new ArrayList<>();
    for (Fields port : json.list("ports", Function.identity())) {
      ports.add(
          port.has(AMOUNTS) && !ports.isEmpty()
              ? brief.apply(ports.get(ports.size() - 1), port)
              : whole.apply(port));
    }
    return List.copyOf(ports);
  }

  private static PortStatus like(PortStatus before, Fields json) {
    return before.identifiedAs(
        json.port("port"), json.textOrNull("guid"), json.textOrNull("pci_address"));
  }

  private record Counters<V>(ToLongFunction<V> amount, BiFunction<V, Long, V> withAmount) {
    Optional<Object> write(
        PortStatus statusBefore,
        Map<String, V> valuesBefore,
        PortStatus status,
        Map<String, V> values) {
      ByCounter<V> before = ByCounter.copyOf(valuesBefore);
      ByCounter<V> own = ByCounter.copyOf(values);
      if (!own.names().equals(before.names())
          || !status.equals(
              statusBefore.identifiedAs(status.name(), status.guid(), status.pciAddress()))) {
        return Optional.empty();
      }
      List<Long> amounts = new ArrayList<>();
      for (int place = 0; place < own.size(); place++) {
        V value = own.at(place);
        if (!value.equals(before.at(place))) {
          if (!value.equals(withAmount.apply(before.at(place), amount.applyAsLong(value)))) {
            return Optional.empty();
          }
          amounts.add((long) place);
          amounts.add(amount.applyAsLong(value));
        }
      }
      Map<String, Object> json = PortStatusJson.writeIdentity(status);
      json.put(AMOUNTS, amounts);
      return Optional.of(json);
    }

    Map<String, V> read(Map<String, V> valuesBefore, Fields json) {
      ByCounter<V> before = ByCounter.copyOf(valuesBefore);
      List<V> values = new ArrayList<>(before.values());
      long[] amounts = json.amounts(AMOUNTS);
      for (int i = 0; i < amounts.length; i += 2) {
        if (i + 1 == amounts.length || amounts[i] >= values.size()) {
          throw json.invalid(AMOUNTS, "pairs of a counter's place and its amount");
        }
        int place = (int) amounts[i];
        values.set(place, withAmount.apply(values.get(place), amounts[i + 1]));
      }
      return new ByCounter<>(before.names(), values);
    }
  }
}
