package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.host.TestHost;
import io.bhealth.model.Observation;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernel log and the programs, through the built commands. */
class SourcesIT {
  private TestHost host;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    host.configure(SimHost.PATIENT + ", " + SimHost.KERNEL_LOG, "");
    host.sim.install("mlxlink").log("Linux version 6.12");
  }

  @Test
  void sampleRunsTheProgramsAndCheckAndMetricsShowWhatTheyRead() {
    host.sim.sample();
    host.sim.port(1).cable().ber(2e-5, 0);
    host.sim.advance(Duration.ofMinutes(15));
    host.sim.sample();
    host.sim.logDriver(0, "Fatal error 1 detected");

    assertThat(host.sim.bhealth("check").stdout())
        .contains("Fatal error 1 detected", "raw_ber was 2e-5 over 15 min");
    assertThat(host.sim.bhealth("check", "--nhc").exit()).isEqualTo(2);
    host.sim.sample();
    assertThat(host.sim.bhealth("metrics", "host").ok().stdout())
        .containsPattern(
            "raw_ber_ratio\\{.*mlx5_1.*} (2(\\.0+\\d*)?E-5|1\\.9999\\d*E-5|0\\.0000(2|19999))")
        .containsPattern("module_temperature_celsius\\{.*mlx5_0.*} 55")
        .containsPattern("adapter_fault_events\\{.*mlx5_0.*} 1");
  }

  @Test
  void aHookReadsAFloodWithinItsRecordAndRunsNoProgram() throws IOException {
    host.sim.preExec("7").ok();
    Files.write(
        host.file("kmsg"),
        IntStream.rangeClosed(1, 100_000)
            .mapToObj(
                n ->
                    "3,%d,%d,-;Out of memory: Killed process %1$d (a) total-vm:1kB"
                        .formatted(n, 259_200_000_000L + n))
            .toList());
    host.sim.advance(Duration.ofMinutes(20));
    host.sim.postExec("7").ok();

    List<Sample> records = host.records();
    assertThat(records.get(1).observations())
        .hasSize(Observation.MOST_EVENTS)
        .last()
        .asString()
        .contains("process 100000");
    assertThat(host.file("mlxlink.log")).doesNotExist();
  }

  @Test
  void aProgramThatHangsCostsOnlyItsReadingAndDoctorSaysWhichSourcesWork() throws IOException {
    assertThat(doctor())
        .containsPattern("ok kernel-log .*kmsg can be read")
        .containsPattern("ok mlxlink .*bin/mlxlink read 2 of 2 ports")
        .containsPattern("warn ethtool .*bin/ethtool is no program");

    Files.delete(host.file("bin/mlxlink"));
    Files.writeString(
            host.file("bin/mlxlink"),
            "#!/bin/sh\n[ \"$2\" = mlx5_0 ] && exec sleep 100\nexec cat "
                + host.file("mlxlink/mlx5_1")
                + "\n")
        .toFile()
        .setExecutable(true);
    host.sim.sample();

    assertThat(host.records().get(1).statuses())
        .map(port -> port.traits().cable() != null)
        .containsExactly(false, true);
  }

  @Test
  void aProgramThatPrintsWithoutEndCostsOnlyItsReading() throws IOException {
    Files.delete(host.file("bin/mlxlink"));
    Files.writeString(host.file("bin/mlxlink"), "#!/bin/sh\nexec yes\n")
        .toFile()
        .setExecutable(true);

    assertThat(host.sim.sample().stderr()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "module_voltage: {fail: 3.0}",
        "module_rx_power: {fail: 8}",
        "raw_ber: {warn: sensor}",
        "raw_ber: {fail: 1e4}",
        "adapter_fault: {fail: 20}"
      })
  void aLimitThatNoCableOrEveryCableWouldReachIsRefused(String limit) throws IOException {
    host.configure("", "limits: {rx_pause_time: {warn: 5%}, " + limit + "}");

    assertThatThrownBy(host::config)
        .cause()
        .hasMessageContaining(limit.substring(0, limit.indexOf(':')))
        .hasMessageNotContaining("rx_pause_time");
  }

  private String doctor() {
    return host.sim.bhealth("doctor", "--role", "execution").stdout().replaceAll(" +", " ");
  }
}
