package io.bhealth.sim;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * A port's optical cable, as {@code mlxlink} and {@code ethtool} show it. It starts healthy, and
 * counts bit errors while its link is up, at any load.
 */
public final class SimCable {
  /** The median of a real fabric. */
  public static final double HEALTHY_BER = 4e-9;

  /** The names in {@code ethtool -S} of what InfiniBand's counters count. */
  public static final Map<String, String> ON_ETHERNET =
      Map.of(
          Counters.SYMBOL, "rx_pcs_symbol_err_phy",
          Counters.RECEIVE, "rx_crc_errors_phy",
          Counters.DOWNED, "link_down_events_phy");

  private final Map<String, Long> statistics = new TreeMap<>();
  private String serial;
  private boolean answers = true;
  LongConsumer onLinkDown = times -> {};
  private double rawBer = HEALTHY_BER;
  private double effectiveBer;
  private double celsius = 55;
  private double rxDbm = 2.5;
  private double rawErrors;
  private double effectiveErrors;
  private double seconds;

  public SimCable(String serial) {
    this.serial = serial;
    for (String name :
        "rx_crc_errors_phy rx_symbol_err_phy rx_pcs_symbol_err_phy link_down_events_phy rx_prio3_pause_duration tx_prio3_pause_duration tx_pause_storm_warning_events tx_pause_storm_error_events"
            .split(" ", -1)) {
      statistics.put(name, 0L);
    }
  }

  /** The bit-error rates before and after correction, from now on. */
  public SimCable ber(double raw, double effective) {
    rawBer = raw;
    effectiveBer = effective;
    return this;
  }

  public SimCable celsius(double degrees) {
    celsius = degrees;
    return this;
  }

  /** The light on its weakest lane. */
  public SimCable rxDbm(double power) {
    rxDbm = power;
    return this;
  }

  public SimCable serial(String text) {
    serial = text;
    return this;
  }

  /** While the firmware does not, the driver shows zeros. */
  public void answers(boolean does) {
    answers = does;
  }

  public String serial() {
    return serial;
  }

  /** Raises one of the counters of {@code ethtool -S}. */
  public SimCable raise(String statistic, long amount) {
    statistics.merge(statistic, amount, Long::sum);
    if (statistic.equals("link_down_events_phy")) {
      onLinkDown.accept(amount);
    }
    return this;
  }

  /** As {@code mlxlink --pc} and a reboot do. */
  public void clear() {
    rawErrors = 0;
    effectiveErrors = 0;
    seconds = 0;
    statistics.replaceAll((name, count) -> 0L);
  }

  public void pass(Duration length, int rateGbps) {
    double elapsed = (double) length.toMillis() / 1000;
    double bits = rateGbps * 1.0625e9 * elapsed;
    seconds += elapsed;
    rawErrors += rawBer * bits;
    effectiveErrors += effectiveBer * bits;
  }

  public String mlxlink(boolean up) {
    long lane = (long) rawErrors / 4;
    String counters =
        up
            ? String.format(
                Locale.ROOT,
                """
                "Time Since Last Clear [Min]": "%.1f", "Effective Physical Errors": "%d", "Symbol Errors": "0",
                "Raw Physical Errors Per Lane": {"values": ["%d", "%3$d", "%3$d", "%d"]}""",
                seconds / 60,
                (long) effectiveErrors,
                lane,
                (long) rawErrors - 3 * lane)
            : """
              "Time Since Last Clear [Min]": "N/A", "Effective Physical Errors": "N/A",
              "Raw Physical Errors Per Lane": {"values": ["N/A"]}""";
    return String.format(
        Locale.ROOT,
        """
        {"result": {"output": {
          "Operational Info": {"State": "%s", "Width": "4x"},
          "Physical Counters and BER Info": {%s},
          "Module Info": {"Vendor Name": "Acme", "Vendor Part Number": "OSFP-400G", "Vendor Serial Number": "%s",
            "Temperature [C]": "%.0f [-10..80]", "Voltage [mV]": "3250.0 [2970..3630]",
            "Bias Current [mA]": "250.000,250.000,250.000,250.000 [40..480]",
            "Rx Power Current [dBm]": "3.100,%.3f,3.000,3.200 [-9.914..6.999]",
            "Tx Power Current [dBm]": "2.000,1.900,2.100,2.000 [-6.904..6.999]"}}},
         "status": {"code": 0, "message": "success"}}""",
        up ? "Active" : "Polling",
        counters,
        serial,
        celsius,
        up ? rxDbm : -40);
  }

  public String ethtool() {
    Map<String, Long> all = new TreeMap<>(statistics);
    all.put("rx_corrected_bits_phy", (long) rawErrors);
    all.put("rx_packets_phy", 1 + (long) seconds);
    all.replaceAll((name, count) -> answers ? count : 0);
    return all.entrySet().stream()
        .map(entry -> "     " + entry.getKey() + ": " + entry.getValue())
        .collect(Collectors.joining("\n", "NIC statistics:\n", ""));
  }
}
