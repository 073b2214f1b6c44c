package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.Setting;
import io.bhealth.exec.Outcome;
import io.bhealth.fuzz.FuzzTarget;
import io.bhealth.ib.dump.DumpReader;
import io.bhealth.testing.Corpus;
import io.bhealth.testing.DumpText;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.window.FabricOdometer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The tools of a sweep, one at a time among sound answers; dumps; and OpenSM's files. */
public final class FabricFuzzing {
  private static final String OPENSM =
      """
      congestion_control TRUE
      cc_sw_cong_setting_control_map 0x1f
      cc_sw_cong_setting_threshold 0x0a
      cc_sw_cong_setting_marking_rate 3 # a comment
      cc_ca_cong_setting_port_control 0x0001
      cc_ca_cong_setting_control_map 0x0003
      cc_ca_cong_setting_ccti_timer 0 50
      cc_ca_cong_setting_ccti_increase 0 1
      cc_cct 0:0,0:1,1:20
      """;

  private FabricFuzzing() {}

  public static List<FuzzTarget> targets(Path scratch) {
    Path file = scratch.resolve("fabric");
    return List.of(
        tool("ibnetdiscover", "ibnetdiscover.txt"),
        tool("iblinkinfo", "iblinkinfo-line.txt"),
        tool("errors", "ibqueryerrors(-report.*)?.txt"),
        tool("traffic", "ibqueryerrors-counters.txt"),
        tool("dump_fts", "dump_fts.txt"),
        FuzzTarget.ofText(
            "ib-stderr",
            () -> FuzzTarget.captures("ibsim", ".*stderr"),
            input -> FailedQueries.parse(new String(input, UTF_8))),
        FuzzTarget.ofText(
            "ib-dump",
            () ->
                List.of(
                    Corpus.text("ibdiagnet/cc-manual-example.db_csv"),
                    DumpText.of(new ScriptedFabric(1).read(Instant.EPOCH))),
            refusing(input -> DumpReader.read(Files.write(file, input), Map.of()))),
        FuzzTarget.ofText(
            "ib-names",
            () -> List.of("# names\n0x2c90300000001 \"leaf 1\"\n0x2 spine # top\n"),
            refusing(input -> NodeNameMap.read(Files.write(file, input)))),
        FuzzTarget.ofText(
            "ib-sysfs",
            () -> List.of("4: ACTIVE\n400 Gb/sec (4X NDR)", "16\n32.0 GT/s PCIe", "0x1f\n"),
            input -> sysfs((new String(input, UTF_8) + "\n").split("\n", 2))),
        FuzzTarget.ofText("opensm", () -> List.of(OPENSM), FabricFuzzing::opensm));
  }

  private static FuzzTarget tool(String run, String seeds) {
    RecordedTools tools = new RecordedTools("faulty");
    return FuzzTarget.ofText(
        "ib-" + run,
        () -> FuzzTarget.captures("ibsim", seeds),
        refusing(
            input -> {
              tools.commands.clear();
              tools.with(run, new Outcome.Exited(0, new String(input, UTF_8), ""));
              FabricOdometer.advance(
                  null, RecordedTools.read(ConfigFile.defaults().sweep(), false, tools), false);
            }));
  }

  private static FuzzTarget.Parser refusing(FuzzTarget.Parser parser) {
    return input -> {
      try {
        parser.parse(input);
      } catch (FabricException refused) {
        // The command fails with this message.
      }
    };
  }

  private static void sysfs(String[] texts) {
    SysfsText.link(texts[0], texts[1].strip());
    SysfsText.pcie(texts[0], texts[1].strip());
    SysfsText.counter(texts[0]);
    SysfsText.guid(texts[0]);
    SysfsText.lid(texts[0]);
  }

  /** An edit must read back as it was meant. */
  private static void opensm(byte[] input) {
    OpensmOptions options = new OpensmOptions(new String(input, StandardCharsets.ISO_8859_1));
    if (options.obstacle().isEmpty()) {
      Map<String, Integer> values = options.optionsFor(Setting.GENTLE);
      assertThat(new OpensmOptions(options.with(values).text()).has(values)).isTrue();
    }
  }
}
