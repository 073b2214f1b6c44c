package io.bhealth.ib.dump;

import io.bhealth.model.dump.CongestionSettings;
import io.bhealth.model.dump.CounterRow;
import io.bhealth.model.dump.Tally;
import io.bhealth.model.fabric.FabricEnd;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The eight {@code CC_*} sections. */
final class CongestionSections {
  private static final int LANES = 16;

  private static final List<String> CAPABILITIES = List.of("ver0Supported", "CC_Capability_Mask");

  /** The buffer's size is left out: it is the hardware's, and no setting. */
  private static final List<String> SWITCH =
      List.of(CongestionSettings.MARKS, "aqs_time", "aqs_weight");

  private static final List<String> PROFILE =
      Stream.concat(
              Stream.of("mode"),
              Stream.of("profile1", "profile2", "profile3")
                  .flatMap(name -> Stream.of(name + "_min", name + "_max", name + "_percent")))
          .toList();

  private static final List<String> SL_MAPPING =
      IntStream.range(0, LANES).mapToObj(level -> "sl_profile_" + level).toList();

  private static final List<String> ADAPTER =
      List.of(CongestionSettings.REACTS, CongestionSettings.NOTIFIES);

  private static final List<String> REACTION =
      List.of(
          "clamp_tgt_rate_after_time_inc",
          "clamp_tgt_rate",
          "rpg_time_reset",
          "rpg_byte_reset",
          "rpg_threshold",
          "rpg_max_rate",
          "rpg_ai_rate",
          "rpg_hai_rate",
          "rpg_gd",
          "rpg_min_dec_fac",
          "rpg_min_rate",
          "rate_to_set_on_first_cnp",
          "dce_tcp_g",
          "dce_tcp_rtt",
          "rate_reduce_mionitor_period",
          "initial_alpha_value");

  private static final List<String> NOTIFICATION =
      List.of("min_time_between_cnps", "cnp_sl", "cnp_sl_mode");

  /** Each setting's name on each virtual lane. */
  private static final List<List<String>> PROFILE_BY_LANE =
      IntStream.range(0, LANES)
          .mapToObj(lane -> PROFILE.stream().map(column -> column + " of VL " + lane).toList())
          .toList();

  private final Map<FabricEnd, Map<String, Long>> switches = new TreeMap<>();
  private final Map<FabricEnd, Map<String, Long>> adapters = new TreeMap<>();
  private final Map<String, Tally> switchPorts = new LinkedHashMap<>();
  private final Map<FabricEnd, CounterRow> counters = new LinkedHashMap<>();
  private final Map<FabricEnd, String> adapterGuids = new HashMap<>();

  Optional<Consumer<DumpRow>> taker(String section) {
    return Optional.ofNullable(
        Map.<String, Consumer<DumpRow>>of(
                "CC_ENHANCED_INFO", this::capabilities,
                "CC_SWITCH_GENERAL_SETTINGS",
                    row -> keep(switches, new FabricEnd(row.guid("NodeGUID"), 0), row, SWITCH),
                "CC_PORT_PROFILE_SETTINGS", this::profile,
                "CC_SL_MAPPING_SETTINGS", row -> tally(row, SL_MAPPING, SL_MAPPING),
                "CC_HCA_GENERAL_SETTINGS", row -> adapter(row, ADAPTER),
                "CC_HCA_RP_PARAMETERS", row -> adapter(row, REACTION),
                "CC_HCA_NP_PARAMETERS", row -> adapter(row, NOTIFICATION),
                "CC_HCA_STATISTICS_QUERY", this::statistics)
            .get(section));
  }

  CongestionSettings settings() {
    return new CongestionSettings(switches, adapters, switchPorts);
  }

  Map<FabricEnd, String> adapterGuids() {
    return adapterGuids;
  }

  List<CounterRow> counters() {
    return List.copyOf(counters.values());
  }

  /** Checked and counted only: what a device can do differs by design. */
  private void capabilities(DumpRow row) {
    row.guid("NodeGUID");
    row.numbers(CAPABILITIES);
  }

  private void adapter(DumpRow row, List<String> columns) {
    keep(adapters, row.end(), row, columns);
    if (row.number("PortGUID") != null) {
      adapterGuids.put(row.end(), row.guid("PortGUID"));
    }
  }

  private static void keep(
      Map<FabricEnd, Map<String, Long>> kept, FabricEnd end, DumpRow row, List<String> columns) {
    Map<String, Long> values = row.numbers(columns);
    values.putAll(kept.getOrDefault(end, Map.of()));
    kept.put(end, Map.copyOf(values));
    row.limit(kept);
  }

  private void profile(DumpRow row) {
    long lane = row.required("vl");
    if (lane >= 0 && lane < LANES) {
      tally(row, PROFILE, PROFILE_BY_LANE.get((int) lane));
    }
  }

  private void tally(DumpRow row, List<String> columns, List<String> settings) {
    FabricEnd end = row.end();
    for (int i = 0; i < columns.size(); i++) {
      Long value = row.number(columns.get(i));
      if (value != null) {
        switchPorts.computeIfAbsent(settings.get(i), unused -> new Tally()).add(end, value);
      }
    }
  }

  private void statistics(DumpRow row) {
    FabricEnd end = row.end();
    counters.put(
        end,
        new CounterRow(end, row.guid("PortGUID"), Map.copyOf(row.numbers(CounterRow.COLUMNS))));
    row.limit(counters);
  }
}
