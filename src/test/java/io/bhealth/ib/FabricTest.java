package io.bhealth.ib;

import static io.bhealth.ib.FabricCapturesTest.leaf;
import static io.bhealth.ib.FabricCapturesTest.node;
import static io.bhealth.ib.FabricCapturesTest.port;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.SweepConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabricTest {
  private static final String SUMMARY = "\n## Summary: 22 nodes checked, 1 bad nodes found\n";

  private final RecordedTools tools = new RecordedTools("healthy");

  @Test
  void readsWideCountersAsUnsignedIntegers() {
    String row =
        "   GUID 0x2c90300b00200 port 1: [SymbolErrorCounter == 19817 (19.353K)] [PortXmitWait == 18446744073709551615 (16.000E)]";

    assertThat(
            tools
                .with("errors", new Outcome.Exited(1, row + SUMMARY, ""))
                .read()
                .values()
                .get(leaf(2, 1)))
        .containsEntry("symbol_error", 19817L)
        .containsEntry(Counter.XMIT_WAIT, -1L);
  }

  @Test
  void aFailedSumOverASwitchLeavesAllItsPortsUnknown() {
    String failure =
        "ibwarn: [7] print_errors: IB_GSI_PORT_COUNTERS query failed on x, Lid 11 port 1, Lid 12 port 255\n";
    FabricReading reading =
        tools
            .with("errors", new Outcome.Exited(0, SUMMARY + "##   1 PMA query failures\n", failure))
            .read();

    assertThat(reading.problems())
        .singleElement()
        .asString()
        .endsWith("leaf02 port 3 and 5 more ports");
    assertThat(reading.values().get(leaf(1, 1))).containsEntry("symbol_error", 0L);
  }

  @Test
  void missingRoutesOrTrafficMakeItPartial() {
    tools.with("dump_fts", new Outcome.Failed("no answer within 120 s"));
    FabricReading reading = tools.with("traffic", "failures/ibqueryerrors-no-sm").read();

    assertThat(reading.problems()).hasSize(2).contains("dump_fts: no answer within 120 s");
    assertThat(reading.values().get(node(1)))
        .containsKey("symbol_error")
        .doesNotContainKey(Counter.XMIT_DATA);
  }

  @Test
  void oneFailedSubnetOfSeveralMakesItPartialAndASpareChangesNothing() {
    List<PortName> ports =
        IntStream.range(0, 3).mapToObj(i -> new PortName("mlx5_" + i, 1)).toList();
    FabricReading reading =
        RecordedTools.read(
            new SweepConfig(null, Duration.ofSeconds(1), ports, null, false, true),
            false,
            command ->
                command.arguments().contains("mlx5_0")
                    ? RecordedTools.capture("failures/ibnetdiscover-local-port-down")
                    : tools.run(command));

    assertThat(reading.problems())
        .singleElement()
        .asString()
        .startsWith("mlx5_0/1: the local port is down");
    assertThat(reading.ports()).hasSize(64).allMatch(port -> port.subnet().equals("mlx5_1/1"));
    assertThat(tools.commands).contains("/usr/sbin/dump_fts -C mlx5_1 -P 1 -n");
  }

  @Test
  void rootIsGivenNoFileButTheEmptyOne() {
    RecordedTools.read(ConfigFile.defaults().sweep(), true, tools);

    assertThat(tools.commands)
        .containsExactlyInAnyOrder(
            "sudo -n /usr/sbin/ibnetdiscover",
            "sudo -n /usr/sbin/iblinkinfo --line",
            "sudo -n /usr/sbin/ibqueryerrors --threshold-file /dev/null",
            "sudo -n /usr/sbin/ibqueryerrors --threshold-file /dev/null --counters",
            "sudo -n /usr/sbin/dump_fts -n");
  }

  @Test
  void namesWhatIsMissing() {
    tools.with("ibnetdiscover", new Outcome.Exited(1, "", "sudo: a password is required\n"));
    assertThatThrownBy(tools::read).hasMessageContaining("config/sudoers-sweep");

    tools.with(
        "ibnetdiscover",
        new Outcome.Exited(
            255, "", "ibwarn: [7] mad_rpc_open_port: can't open UMAD port ((null):0)\n"));
    assertThatThrownBy(tools::read).hasMessageContaining("/dev/infiniband/umad*");

    Fabric none =
        new Fabric(
            ConfigFile.defaults().sweep(), Path.of("/nonexistent"), false, new ProcessRunner());
    assertThatThrownBy(() -> none.visit(Clock.systemUTC()))
        .hasMessageContaining("install infiniband-diags");
  }

  @Test
  void aNodeNameMapAsAnEditorSavesItReplacesDescriptions(@TempDir Path folder) throws IOException {
    Path map = folder.resolve("names");
    SweepConfig config = new SweepConfig(null, Duration.ofSeconds(1), List.of(), map, false, true);
    Files.writeString(
        map,
        "\uFEFF0X2C90300B00200\t\"rack #2\" # top\r\n\r\n# spare\r\n0x0002c90300b00300 rack3\r\n");

    FabricReading reading = RecordedTools.read(config, false, tools);

    assertThat(Stream.of(1, 2, 3).map(number -> port(reading, leaf(number, 1)).nodeName()))
        .containsExactly("leaf01", "rack #2", "rack3");
    Files.writeString(map, "\nleaf01 0x1\n");
    assertThatThrownBy(() -> RecordedTools.read(config, false, tools))
        .hasMessageContaining("names:2:");
  }

  @org.junit.jupiter.params.ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(
      strings = {
        "x\" 1 1[  ] ==( 1X 2.5 Gbps Down/ Polling)==> \"",
        " GUID 0x2c90300c00101 port 1: [SymbolErrorCounter == 999]",
        "\" base port 0 lid 9 lmc 0 \"S-1\"[2] # lid 9 1xSDR",
        "## Summary: 3 nodes checked",
        "x guid 0x0002c90300b00100 (\uFFFD\u2028",
        ""
      })
  void aDescriptionForgesNothing(String description) {
    FabricReading honest = new RecordedTools("faulty").read();
    RecordedTools real = new RecordedTools("faulty");
    Runner renaming =
        command -> {
          Outcome.Exited said = (Outcome.Exited) real.run(command);
          String text = said.stdout();
          for (String name : List.of("node03 mlx5_0", "leaf02")) {
            text =
                text.replace("%30s".formatted(name), "%30s".formatted(description))
                    .replace(name, description);
          }
          return new Outcome.Exited(said.status(), text, "");
        };

    FabricReading reading = RecordedTools.read(ConfigFile.defaults().sweep(), false, renaming);

    assertThat(reading)
        .usingRecursiveComparison()
        .ignoringFields("time", "ports.nodeName")
        .isEqualTo(honest);
    assertThat(port(reading, node(3)).nodeName()).isEqualTo(description);
    assertThat(port(reading, leaf(2, 1)).nodeName()).isEqualTo(description);
  }
}
