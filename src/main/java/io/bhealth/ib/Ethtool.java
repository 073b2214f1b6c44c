package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A RoCE port's own counters, from {@code ethtool -S} on its interface. */
@Internal
public final class Ethtool implements PortProgram {
  private static final Pattern STATISTIC =
      Pattern.compile("^ *(\\w+): (\\d{1,18})\\s*$", Pattern.MULTILINE);

  /** Microseconds for which the switch paused this host, or this host the switch. */
  private static final Pattern PAUSED =
      Pattern.compile("([rt]x)_(?:prio\\d|global)_pause_duration");

  /** What a 32-bit register reads as when its device does not answer. */
  private static final long ALL_ONES = 0xffff_ffffL;

  private static final double MICROSECONDS_IN_A_PERCENT = 1e4;

  private final Path program;
  private final Path infiniband;
  private final Runner runner;

  public Ethtool(Path program, Path infiniband, Runner runner) {
    this.program = program;
    this.infiniband = infiniband;
    this.runner = runner;
  }

  @Override
  public boolean suits(PortStatus port) {
    return !port.infiniband();
  }

  @Override
  public ProgramReading read(PortStatus port, Moment now, Duration time) throws IOException {
    String netdev = Netdevs.of(infiniband, port.name());
    Outcome outcome = runner.run(Command.of(List.of(program.toString(), "-S", netdev), time));
    if (!outcome.succeeded()) {
      throw new IOException(outcome.describe());
    }
    Map<String, Long> counters = new TreeMap<>();
    Map<String, ProgramReading.Total> totals = new TreeMap<>();
    Map<String, Long> paused = new TreeMap<>();
    Double rate = port.link().rateGbps();
    Map<String, Long> physical = new TreeMap<>();
    Matcher statistic = STATISTIC.matcher(((Outcome.Exited) outcome).stdout());
    while (statistic.find()) {
      String name = statistic.group(1);
      long value = Long.parseLong(statistic.group(2));
      Matcher pause = PAUSED.matcher(name);
      if (value == ALL_ONES) {
        continue;
      }
      if (name.endsWith("_phy")) {
        physical.put(name, value);
      }
      if (Counter.isPeriodic(name)) {
        counters.put(name, value);
      } else if (pause.matches()) {
        paused.merge(
            pause.group(1).equals("rx") ? Catalogue.PAUSE_TIME : Catalogue.PAUSING_TIME,
            value,
            Long::sum);
      } else if (name.equals("rx_corrected_bits_phy") && rate != null && rate > 0) {
        totals.put(Catalogue.RAW_BER, ProgramReading.Total.ofBits(value, null, rate));
      }
    }
    paused.forEach(
        (signal, micros) ->
            totals.put(signal, new ProgramReading.Total(micros, null, MICROSECONDS_IN_A_PERCENT)));
    // The next reading would take all that the port has ever counted for a rise.
    if (physical.containsKey("rx_packets_phy")
        && physical.values().stream().allMatch(count -> count == 0)) {
      throw new IOException(netdev + " shows only zeros, as when the firmware does not answer");
    }
    if (counters.isEmpty() && totals.isEmpty()) {
      throw new IOException(netdev + " lists no counter of its physical port");
    }
    return new ProgramReading(counters, totals, List.of(), null);
  }
}
