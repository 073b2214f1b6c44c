package io.bhealth.ib.dump;

import io.bhealth.model.CableId;
import io.bhealth.model.Catalogue;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.Words;
import io.bhealth.model.dump.PortPhysics;
import io.bhealth.model.dump.Remark;
import io.bhealth.model.fabric.FabricEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code PHY_DB16} and {@code CABLE_INFO}. Their layout is known only from other programs that read
 * them, so a row or a cell that is not as expected costs only itself.
 */
final class PhysicalSections {
  private static final Moment UNDATED = new Moment("", Duration.ZERO, Instant.EPOCH);
  private static final Pattern MEASURE =
      Pattern.compile("(-?\\d{1,9}(?:\\.\\d{1,9})?) ?([a-z]{0,3})", Pattern.CASE_INSENSITIVE);
  private static final int MOST_LANES = 8;

  /** {@code 15E-255} is how a device says that it saw no error. */
  private static final int NO_ERROR = 255;

  /** A lane that is not in use, or a copper one, shows less. */
  private static final double DARK_DBM = -30;

  /** An upper limit under this is taken for an alarm's flag. */
  private static final double LEAST_HOT = 40;

  private record Measure(double value, String unit) {}

  private final Map<FabricEnd, CableId> cables = new HashMap<>();
  private final Map<FabricEnd, Map<String, Observation>> readings = new TreeMap<>();
  private final Map<String, Long> unread = new TreeMap<>();

  Optional<Consumer<DumpRow>> taker(String section) {
    return Optional.ofNullable(
        Map.<String, Consumer<DumpRow>>of("PHY_DB16", this::rates, "CABLE_INFO", this::module)
            .get(section));
  }

  void skipRowOf(String section) {
    unread.merge(section, 1L, Long::sum);
  }

  List<PortPhysics> ports() {
    return readings.entrySet().stream()
        .map(
            port ->
                new PortPhysics(
                    port.getKey(),
                    cables.get(port.getKey()),
                    List.copyOf(port.getValue().values())))
        .filter(port -> port.cable() != null || !port.readings().isEmpty())
        .toList();
  }

  List<Remark> remarks() {
    return unread.entrySet().stream()
        .map(
            rows ->
                new Remark(
                    FindingKind.DIAGNOSTIC,
                    null,
                    rows.getKey(),
                    rows.getKey()
                        + " has "
                        + Words.count(rows.getValue(), "row")
                        + " that could not be read"))
        .toList();
  }

  private void rates(DumpRow row) {
    Map<String, Observation> port = readingsAt(row);
    put(port, Catalogue.RAW_BER, rate(row.number("field12"), row.number("field13")), null, null);
    put(
        port,
        Catalogue.EFFECTIVE_BER,
        rate(row.number("field14"), row.number("field15")),
        null,
        null);
  }

  /** The coefficient has four bits. */
  private static @Nullable Double rate(@Nullable Long coefficient, @Nullable Long magnitude) {
    if (coefficient == null
        || magnitude == null
        || coefficient >>> 4 != 0
        || magnitude <= 0
        || magnitude > NO_ERROR) {
      return null;
    }
    return magnitude == NO_ERROR ? 0 : Double.parseDouble(coefficient + "e-" + magnitude);
  }

  private void module(DumpRow row) {
    Map<String, Observation> port = readingsAt(row);
    CableId cable = new CableId(known(row, "Vendor"), known(row, "PN"), known(row, "SN"));
    if (!cable.part().isEmpty() || !cable.serial().isEmpty()) {
      cables.put(row.end(), cable);
    }
    Double hottest = celsius(row, "HighTemperatureAlarm");
    Double celsius = celsius(row, "Temperature");
    put(
        port,
        Catalogue.MODULE_TEMPERATURE,
        // A module with no such sensor shows 0.
        celsius != null && celsius == 0 ? null : celsius,
        celsius(row, "LowTemperatureAlarm"),
        hottest != null && hottest >= LEAST_HOT ? hottest : null);
    put(
        port,
        Catalogue.MODULE_VOLTAGE,
        volts(row, "SupplyVoltageReporting"),
        volts(row, "LowSupplyVoltageAlarm"),
        volts(row, "HighSupplyVoltageAlarm"));
    put(port, Catalogue.MODULE_RX_POWER, weakestLane(row, "RX"), null, null);
    put(port, Catalogue.MODULE_TX_POWER, weakestLane(row, "TX"), null, null);
  }

  private Map<String, Observation> readingsAt(DumpRow row) {
    FabricEnd end = row.end();
    row.limit(readings);
    return readings.computeIfAbsent(end, unused -> new LinkedHashMap<>());
  }

  private static void put(
      Map<String, Observation> port,
      String signal,
      @Nullable Double value,
      @Nullable Double floor,
      @Nullable Double limit) {
    boolean ranged = floor != null && limit != null && floor < limit;
    if (value != null) {
      port.put(
          signal,
          new Observation(
              signal,
              null,
              "",
              UNDATED,
              value,
              ranged ? limit : null,
              ranged ? floor : null,
              Duration.ZERO));
    }
  }

  private static @Nullable Double celsius(DumpRow row, String column) {
    return measure(row, column)
        .filter(one -> (one.unit.isEmpty() || one.unit.equals("c")) && Math.abs(one.value) <= 128)
        .map(Measure::value)
        .orElse(null);
  }

  /**
   * A module runs on 3.3 V, which tells volts from millivolts and its register's 100 microvolts.
   */
  private static @Nullable Double volts(DumpRow row, String column) {
    return measure(row, column).stream()
        .flatMap(one -> Stream.of(one.value, one.value / 1_000, one.value / 10_000))
        .filter(volts -> volts >= 2 && volts <= 5)
        .findFirst()
        .orElse(null);
  }

  /** A bare number could be in either unit, and is left out. */
  private static @Nullable Double weakestLane(DumpRow row, String direction) {
    return IntStream.rangeClosed(1, MOST_LANES)
        .boxed()
        .flatMap(lane -> measure(row, direction + lane + "Power").stream())
        .filter(one -> one.unit.equals("dbm") || one.unit.equals("mw"))
        .map(one -> one.unit.equals("mw") ? 10 * Math.log10(one.value) : one.value)
        .filter(dbm -> dbm > DARK_DBM)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private static Optional<Measure> measure(DumpRow row, String column) {
    Matcher cell = MEASURE.matcher(row.text(column));
    return cell.matches()
        ? Optional.of(
            new Measure(Double.parseDouble(cell.group(1)), cell.group(2).toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  private static String known(DumpRow row, String column) {
    return row.hasValue(column) ? row.text(column) : "";
  }
}
