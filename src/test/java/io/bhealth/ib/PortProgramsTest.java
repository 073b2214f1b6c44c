package io.bhealth.ib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.CableId;
import io.bhealth.model.Finding;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Words;
import io.bhealth.sim.Ran;
import io.bhealth.testing.Corpus;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** mlxlink and ethtool, on captures and as the real programs. */
class PortProgramsTest {
  private static final Moment NOW = new Moment("boot", Duration.ofDays(3), Instant.EPOCH);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String JSON = "host/mlxlink_exporter/mft-4.34.1-400g-fec-serdes.json";
  private static final PortStatus PORT =
      new PortStatus(
          new PortName("simulated_0", 1),
          null,
          "0000:5c:00.0",
          false,
          new Link(LinkState.ACTIVE, 400.0, 4),
          null,
          null,
          null);

  @TempDir Path dir;
  private final List<List<String>> calls = new ArrayList<>();

  @Test
  void theJsonCapture() throws IOException {
    ProgramReading reading = mlxlink(0, Corpus.text(JSON));

    assertThat(calls)
        .containsExactly(List.of("/mlxlink", "-d", "simulated_0", "-m", "-c", "--json"));
    Duration age = Duration.ofSeconds(292_596);
    assertThat(reading.totals())
        .containsExactly(
            entry("effective_ber", new ProgramReading.Total(0, age, 425e9)),
            entry("raw_ber", new ProgramReading.Total(65_772_270, age, 425e9)));
    assertThat(gauges(reading))
        .containsExactly(
            "module_temperature 62 -10 80",
            "module_voltage 3.229 2.97 3.63",
            "module_bias 266.4 40 480",
            "module_rx_power 2.651 -9.914 6.999",
            "module_tx_power 1.219 -6.904 6.999");
    assertThat(reading.cable()).isEqualTo(new CableId("SAKURA", "OSFP-400G-DR4", "<redacted>"));
    assertThat(findings(reading)).isEmpty();
  }

  @Test
  void theTextCapture() throws IOException {
    ProgramReading reading = mlxlink(0, Corpus.text("host/sichek/mlxlink_m_cx8_plane.txt"));

    assertThat(reading.totals()).isEmpty();
    assertThat(gauges(reading))
        .contains("module_temperature 48 -10 80", "module_rx_power 2.151 -6.904 5");
    assertThat(reading.cable()).isEqualTo(new CableId("CLT", "T-G8HD-BX0", "CWKGA5026050337"));
    assertThat(findings(reading)).isEmpty();
  }

  @Test
  void theLaneOutsideTheRangeSpeaksEvenIfASectionFailed() throws IOException {
    String output =
        Corpus.text(JSON)
            .replace("3.608,3.292", "7.5,3.292")
            .replace("249.272,249.272", "0.000,249.272")
            .replace("62 [-10..80]", "80 [-10..80]");

    assertThat(findings(mlxlink(1, output)))
        .containsExactly(
            "module_bias was 0 mA (the module's own range is 40 to 480 mA)",
            "module_rx_power was 7.5 dBm (the module's own range is -9.914 to 6.999 dBm)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "Usage: something else",
        "{\"result\": {\"output\": \"N/A\"}}",
        "{\"a\": {\"values\": [1]}}"
      })
  void somethingElseIsNoReading(String output) {
    assertThatThrownBy(() -> mlxlink(0, output)).hasMessage("its output was not understood");
  }

  @Test
  void theCaptureWithNoDeviceIsUnknown() {
    Outcome outcome =
        new Outcome.Exited(
            1,
            Corpus.text("host/mstflint/mstlink-4.21.0-no-device.stdout"),
            Corpus.text("host/mstflint/mstlink-4.21.0-no-device.stderr"));

    assertThatThrownBy(
            () -> new Mlxlink(Path.of("/mstlink"), command -> outcome).read(PORT, NOW, PATIENCE))
        .hasMessage("exit 1: -E- Failed to open device: \"mlx5_0\", Invalid argument");
  }

  @Test
  void theRealMstlinkWithNoAdapterIsUnknown() {
    Path program = Requires.program("mstlink");

    assertThatThrownBy(() -> new Mlxlink(program, new ProcessRunner()).read(PORT, NOW, PATIENCE))
        .hasMessageStartingWith("exit 1: ");
  }

  @Test
  void theEthtoolCapture() throws IOException {
    write("infiniband/simulated_0/device/net/eth2/dev_port", "0");

    ProgramReading reading = ethtool(Corpus.text("host/sichek/ethtool_S_mlx5.txt"));

    assertThat(calls).containsExactly(List.of("/ethtool", "-S", "eth2"));
    assertThat(reading.counters())
        .containsOnlyKeys(
            "rx_crc_errors_phy",
            "rx_symbol_err_phy",
            "rx_pcs_symbol_err_phy",
            "link_down_events_phy",
            "tx_pause_storm_warning_events",
            "tx_pause_storm_error_events")
        .allSatisfy((name, count) -> assertThat(count).isZero());
    assertThat(reading.totals().entrySet())
        .map(total -> total.getKey() + " " + total.getValue().count())
        .containsExactly("raw_ber 75977848", "rx_pause_time 0", "tx_pause_time 15");
  }

  @Test
  void allOnesAreNoReading() throws IOException {
    write("infiniband/simulated_0/device/net/eth2/dev_port", "0");

    assertThat(
            ethtool(
                    " link_down_events_phy: 4294967295\n rx_crc_errors_phy: 18446744073709551615\n rx_symbol_err_phy: 7")
                .counters())
        .containsExactly(entry("rx_symbol_err_phy", 7L));
  }

  @Test
  void aVlanOnABondLeadsToThePhysicalInterface() throws IOException {
    write("infiniband/simulated_0/ports/1/gid_attrs/ndevs/2", "bond0.7");
    write("net/bond0.7/lower_bond0/ifindex", "5");
    write("net/bond0/lower_eth3/ifindex", "3");

    ethtool(" rx_crc_errors_phy: 1");

    assertThat(calls).containsExactly(List.of("/ethtool", "-S", "eth3"));
  }

  /** In a network namespace of its own, which ends with the command. */
  @Test
  void theRealEthtoolOnAVethIsUnknown() throws IOException {
    Requires.program("ethtool");
    Ran made =
        Ran.run(
            List.of(
                "unshare",
                "-rn",
                "sh",
                "-c",
                "PATH=$PATH:/usr/sbin; ip link add left type veth peer name right && ethtool -S left"),
            Map.of());
    assumeTrue(made.exit() == 0, "this machine makes no veth");
    write("infiniband/simulated_0/device/net/left/dev_port", "0");

    assertThat(made.stdout()).contains("peer_ifindex");
    assertThatThrownBy(() -> ethtool(made.stdout()))
        .hasMessage("left lists no counter of its physical port");
  }

  private ProgramReading mlxlink(int status, String output) throws IOException {
    return new Mlxlink(Path.of("/mlxlink"), command -> answer(command.arguments(), status, output))
        .read(PORT, NOW, PATIENCE);
  }

  private ProgramReading ethtool(String output) throws IOException {
    return new Ethtool(
            Path.of("/ethtool"),
            dir.resolve("infiniband"),
            command -> answer(command.arguments(), 0, output))
        .read(PORT, NOW, PATIENCE);
  }

  private Outcome answer(List<String> arguments, int status, String output) {
    calls.add(arguments);
    return new Outcome.Exited(status, output, "");
  }

  private void write(String file, String line) throws IOException {
    Files.createDirectories(dir.resolve(file).getParent());
    Files.writeString(dir.resolve(file), line + "\n");
  }

  private static List<String> gauges(ProgramReading reading) {
    return reading.gauges().stream()
        .map(
            one ->
                String.join(
                    " ",
                    one.signal(),
                    Words.reading(one.value()),
                    Words.reading(one.ownFloor()),
                    Words.reading(one.ownLimit())))
        .toList();
  }

  private static List<String> findings(ProgramReading reading) {
    return new ObservationJudge(Limits.defaults())
        .judgeHost("n1", List.of(PORT), reading.gauges(), null, at -> true).stream()
            .map(Finding::message)
            .toList();
  }
}
