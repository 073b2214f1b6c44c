package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.CableId;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A port's bit errors and its module, from {@code mlxlink} or {@code mstlink}. */
@Internal
public final class Mlxlink implements PortProgram {
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[\\d;]*m");
  private static final String NUMBER = "-?\\d{1,9}(?:\\.\\d{1,9})?";

  /** A value for each lane, and the module's own alarm limits. */
  private static final Pattern RANGED =
      Pattern.compile("(%1$s(?:, ?%1$s){0,15})(?: \\[(%1$s)\\.\\.(%1$s)])?".formatted(NUMBER));

  private static final Pattern COUNTS = Pattern.compile("\\d{1,18}(?:,\\d{1,18}){0,7}");

  private record Sensor(String label, String signal, int perUnit) {}

  private static final List<Sensor> SENSORS =
      List.of(
          new Sensor("Temperature [C]", Catalogue.MODULE_TEMPERATURE, 1),
          new Sensor("Voltage [mV]", Catalogue.MODULE_VOLTAGE, 1000),
          new Sensor("Bias Current [mA]", Catalogue.MODULE_BIAS, 1),
          new Sensor("Rx Power Current [dBm]", Catalogue.MODULE_RX_POWER, 1),
          new Sensor("Tx Power Current [dBm]", Catalogue.MODULE_TX_POWER, 1));

  private static final Map<String, String> ERRORS =
      Map.of(
          "Raw Physical Errors Per Lane",
          Catalogue.RAW_BER,
          "Effective Physical Errors",
          Catalogue.EFFECTIVE_BER);

  private final Path program;
  private final Runner runner;

  public Mlxlink(Path program, Runner runner) {
    this.program = program;
    this.runner = runner;
  }

  @Override
  public boolean suits(PortStatus port) {
    return true;
  }

  /** It exits 1 if any section failed, and prints the others all the same. */
  @Override
  public ProgramReading read(PortStatus port, Moment now, Duration time) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of(program.toString(), "-d", port.name().device()));
    if (port.name().number() != 1) {
      arguments.addAll(List.of("-p", Integer.toString(port.name().number())));
    }
    arguments.addAll(List.of("-m", "-c", "--json"));
    Outcome outcome = runner.run(Command.of(arguments, time));
    Map<String, String> fields =
        outcome instanceof Outcome.Exited exited ? fields(exited.stdout()) : Map.of();
    if (!fields.containsKey("State")
        && !fields.containsKey("Vendor Name")
        && !fields.containsKey("Effective Physical Errors")) {
      throw new IOException(
          outcome.succeeded()
              ? "its output was not understood"
              : COLOUR.matcher(outcome.describe()).replaceAll(""));
    }
    List<Observation> gauges = new ArrayList<>();
    boolean up = fields.getOrDefault("State", "Active").equals("Active");
    SENSORS.forEach(
        sensor ->
            gauge(sensor, fields, port, now)
                .filter(one -> up || !one.unit().needsALink())
                .ifPresent(gauges::add));
    return new ProgramReading(
        Map.of(), totals(fields, port.link().rateGbps()), gauges, cable(fields));
  }

  /** Every value by its label, with a list's joined by commas, as the text form has them. */
  private static Map<String, String> fields(String output) {
    String plain = COLOUR.matcher(output).replaceAll("").strip();
    Map<String, String> fields = new HashMap<>();
    if (plain.startsWith("{")) {
      try {
        flatten(Json.read(plain.getBytes(StandardCharsets.UTF_8)), fields);
      } catch (IllegalArgumentException somethingElse) {
        return Map.of();
      }
    } else {
      plain
          .lines()
          .map(line -> line.split(":", 2))
          .filter(parts -> parts.length == 2)
          .forEach(parts -> fields.putIfAbsent(parts[0].strip(), parts[1].strip()));
    }
    fields.values().removeIf("N/A"::equals);
    return fields;
  }

  private static void flatten(Fields json, Map<String, String> fields) {
    for (String name : json.names()) {
      if (json.holds(name, String.class)) {
        fields.putIfAbsent(name, json.text(name).strip());
      } else if (json.holds(name, Map.class) && json.object(name).has("values")) {
        fields.putIfAbsent(name, String.join(",", json.object(name).texts("values")));
      } else if (json.holds(name, Map.class)) {
        flatten(json.object(name), fields);
      }
    }
  }

  private static Map<String, ProgramReading.Total> totals(
      Map<String, String> fields, @Nullable Double rateGbps) {
    Map<String, ProgramReading.Total> totals = new TreeMap<>();
    String minutes = fields.getOrDefault("Time Since Last Clear [Min]", "");
    if (rateGbps == null || rateGbps <= 0 || !minutes.matches(NUMBER)) {
      return totals;
    }
    Duration age = Duration.ofMillis(Math.round(Math.abs(Double.parseDouble(minutes)) * 60_000));
    ERRORS.forEach(
        (label, signal) -> {
          String lanes = fields.getOrDefault(label, "").replace(" ", "");
          if (COUNTS.matcher(lanes).matches()) {
            long errors = Arrays.stream(lanes.split(",")).mapToLong(Long::parseLong).sum();
            totals.put(signal, ProgramReading.Total.ofBits(errors, age, rateGbps));
          }
        });
    return totals;
  }

  /** The lane that is outside the range, or else the one nearest the end at which cables fail. */
  private static Optional<Observation> gauge(
      Sensor sensor, Map<String, String> fields, PortStatus port, Moment now) {
    Matcher reading = RANGED.matcher(fields.getOrDefault(sensor.label, ""));
    if (!reading.matches()) {
      return Optional.empty();
    }
    DoubleSummaryStatistics lanes =
        Arrays.stream(reading.group(1).split(","))
            .mapToDouble(Double::parseDouble)
            .summaryStatistics();
    double low = reading.group(2) == null ? 0 : Double.parseDouble(reading.group(2));
    double high = reading.group(3) == null ? 0 : Double.parseDouble(reading.group(3));
    boolean ranged = low < high;
    // A module with no such sensor shows 0 for all.
    if (!ranged && lanes.getMin() == 0 && lanes.getMax() == 0) {
      return Optional.empty();
    }
    boolean lowest =
        (ranged && lanes.getMin() < low)
            || (sensor.label.endsWith("[dBm]") && !(ranged && lanes.getMax() > high));
    return Optional.of(
        new Observation(
            sensor.signal,
            port.name(),
            "",
            now,
            (lowest ? lanes.getMin() : lanes.getMax()) / sensor.perUnit,
            ranged ? high / sensor.perUnit : null,
            ranged ? low / sensor.perUnit : null,
            Duration.ZERO));
  }

  private static @Nullable CableId cable(Map<String, String> fields) {
    CableId cable =
        new CableId(
            fields.getOrDefault("Vendor Name", ""),
            fields.getOrDefault("Vendor Part Number", ""),
            fields.getOrDefault("Vendor Serial Number", ""));
    return cable.part().isEmpty() && cable.serial().isEmpty() ? null : cable;
  }
}
