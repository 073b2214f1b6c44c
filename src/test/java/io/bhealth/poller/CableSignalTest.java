package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Workload;
import io.bhealth.host.Occasion;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.host.Verifier;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Trial;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.SimCable;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import io.bhealth.testing.Integration;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From mlxlink and ethtool to closures and answers. */
@Integration
class CableSignalTest extends OnSimulatedHosts {
  @Test
  void aRiseIsJudgedThoughTheAverageIsGoodAndIsNoFaultOfAJob() throws Exception {
    SimCable cable = infiniband();
    pass(Duration.ofDays(100), 0);
    quarters(3, 0);
    assertThat(findings("host n1")).isEmpty();

    start(7, "n1", "n2");
    cable.ber(2e-5, 1e-11);
    quarters(1, 0.4);
    end(7, 0, "n1", "n2");

    assertThat(findings("host n1"))
        .containsExactlyInAnyOrder(
            "warn signal-degraded mlx5_0/1: raw_ber was 2e-5 over 15 min (warns at 1e-6)",
            "warn signal-degraded mlx5_0/1: raw_ber_climb was 5000 times over 15 min (warns at 30 times)",
            "warn signal-degraded mlx5_0/1: effective_ber was 1e-11 over 15 min (warns at 1e-12)");
    assertThat(rig.actions()).isEmpty();
    assertThat(answer("7")).startsWith("No: job 7 met no fault");
    assertThat(findings("job 7")).hasSize(3);
  }

  @Test
  void aBadAverageFromLongAgoAClearAndARetrainingWarnOfNothing() throws Exception {
    SimCable cable = infiniband().ber(1e-4, 1e-9);
    pass(Duration.ofDays(1), 0);
    cable.ber(4e-9, 0);
    quarters(2, 0);
    cable.clear();
    quarters(1, 0);
    assertThat(findings("host n1")).isEmpty();

    cable.ber(1e-3, 1e-6);
    pass(Duration.ofSeconds(5), 0);
    cable.ber(4e-9, 0);
    port("n1", 0).raise("link_downed", 1);
    quarters(1, 0);
    assertThat(findings("host n1")).singleElement().asString().contains("link-flap");
  }

  @Test
  void aSitesFailClosesAndAnOpeningStands() throws Exception {
    limits = "limits: {module_rx_power: {fail: sensor}, raw_ber: {fail: 1e-4}}";
    infiniband().rxDbm(-12);
    quarters(1, 0);
    assertThat(findings("host n1"))
        .containsExactly(
            "fail module-alarm mlx5_0/1: module_rx_power was -12 dBm (the module's own range is -9.914 to 6.999 dBm)");

    minutes(1, 0);
    rig.lsf.openByAdministrator("n1");
    minutes(1, 0);
    quarters(8, 0);
    assertThat(rig.commands("badmin hclose")).hasSize(1);
  }

  @Test
  void theProgramsRunAtTheirIntervalAndWhenAPortBeginsToFailButInNoHook() throws Exception {
    infiniband();
    minutes(14, 0);
    pass(Duration.ofMinutes(5), 0);
    start(7, "n1");
    end(7, 0, "n1");
    assertThat(runs("mlxlink")).isEqualTo(1);
    minutes(1, 0);
    assertThat(runs("mlxlink")).isEqualTo(2);

    for (int minute = 0; minute < 4; minute++) {
      port("n1", 0).raise("symbol_error", 1);
      minutes(1, 0);
      assertThat(runs("mlxlink")).isEqualTo(3);
    }
  }

  @Test
  void aProgramThatFailsCostsOnlyItsOwnReading() throws Exception {
    roce();
    quarters(1, 0);
    start(7, "n1", "n2");
    Files.delete(hosts.get("n1").directory().resolve("bin/ethtool"));
    Files.writeString(hosts.get("n1").directory().resolve("bin/ethtool"), "#!/bin/sh\nexit 1\n")
        .toFile()
        .setExecutable(true);
    quarters(2, 0.4);
    end(7, 0, "n1", "n2");

    assertThat(findings("host n1")).isEmpty();
    assertThat(answer("7")).startsWith("No:");
  }

  @Test
  void checksumErrorsCloseARoceHostAndOldTotalsDoNot() throws Exception {
    SimCable cable = roce().raise("rx_crc_errors_phy", 90_000).raise("link_down_events_phy", 40);
    quarters(2, 0);
    assertThat(findings("host n1")).isEmpty();

    start(7, "n1", "n2");
    quarters(1, 0.4);
    cable.raise("rx_crc_errors_phy", 500);
    quarters(1, 0.4);
    end(7, 0, "n1", "n2");

    assertThat(rig.actions()).containsExactly("close n1");
    assertThat(answer("7"))
        .startsWith(
            "Yes: job 7 met physical errors on n1 mlx5_0/1 (rx_crc_errors_phy 500 in 15 min");
  }

  @Test
  void theGateLeavesWhatEthtoolCountedToThePoller() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    cable.raise("rx_pcs_symbol_err_phy", 5000);
    pass(Duration.ofMinutes(15), 0);
    take("n2", new Occasion.Timer());
    rig.poll();
    take("n1", new Occasion.Timer());

    assertThat(take("n1", new Occasion.JobStart(id(7), ROOT, null)).refusal()).isEmpty();
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aStepThatReachesBeyondAJobIsOnlyPossiblyItsOwn() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    start(7, "n1", "n2");
    cable.raise("rx_crc_errors_phy", 500);
    minutes(3, 0.4);
    end(7, 0, "n1", "n2");
    start(8, "n1", "n2");
    minutes(12, 0.4);
    end(8, 0, "n1", "n2");

    for (String job : List.of("7", "8")) {
      assertThat(answer(job)).startsWith("Possibly: job " + job + " met physical errors on n1");
      assertThat(rig.json("job " + job).at("/findings/0/attribution").isNull()).isTrue();
    }
  }

  @Test
  void aDropThatMayHaveComeAfterAFailedJobIsNoYes() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    start(7, "n1", "n2");
    minutes(1, 0.4);
    port("n2", 0).raise("req_transport_retries_exceeded", 3);
    end(7, 1, "n1", "n2");
    cable.raise("link_down_events_phy", 1);
    quarters(1, 0);

    assertThat(answer("7")).startsWith("Possibly: job 7");
  }

  @Test
  void aJobThatCameAndWentWithinAStepSharesIt() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    start(7, "n1");
    quarters(1, 0.4);
    start(8, "n1");
    cable.raise("rx_crc_errors_phy", 500);
    minutes(2, 0.4);
    end(8, 0, "n1");
    quarters(1, 0.4);
    end(7, 0, "n1");

    assertThat(rig.json("job 7").at("/findings/0/attribution").asText()).isEqualTo("shared");
  }

  @Test
  void aRunningJobOnRoceIsAnswered() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    start(7, "n1", "n2");
    cable.raise("rx_crc_errors_phy", 500);
    quarters(1, 0.4);

    assertThat(answer("7")).startsWith("Possibly: so far job 7 met physical errors on n1");
  }

  @Test
  void aFastEthernetFunctionWithoutRdmaClosesNothing() throws Exception {
    cluster(Dialect.IBM, 2, 2);
    SimHost host = hosts.get("n1").install("ethtool");
    SimPort management = host.port(1).link(100, 4).roce().set("port_xmit_data", 0);
    minutes(2, 0);
    management.cable().raise("rx_crc_errors_phy", 500);
    KernelSays.hangs(management.pciAddress()).get(0).forEach(host::log);
    quarters(1, 0);

    assertThat(findings("host n1")).isEmpty();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void twoLinkDownsCloseUnlessTheSwitchTookItsOtherHostsToo() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    hosts.values().forEach(host -> host.install("ethtool").port(0).roce());
    quarters(1, 0);
    for (int restart = 0; restart < 2; restart++) {
      hosts.values().forEach(host -> host.port(0).down().cable().raise("link_down_events_phy", 1));
      minutes(2, 0);
      hosts
          .values()
          .forEach(host -> host.port(0).link(400, 4).cable().raise("rx_symbol_err_phy", 900));
      minutes(2, 0);
    }
    quarters(2, 0);
    assertThat(hosts.keySet()).map(rig.lsf::status).containsOnly("ok");

    port("n3", 0).cable().raise("link_down_events_phy", 2);
    quarters(1, 0);
    assertThat(hosts.keySet())
        .filteredOn(host -> !rig.lsf.status(host).equals("ok"))
        .containsExactly("n3");
  }

  @Test
  void pauseTimeAndStormsAreCongestionAndCorrectedBitsAreMargin() throws Exception {
    SimCable cable = roce();
    quarters(1, 0);
    start(7, "n1", "n2");
    cable
        .ber(3e-6, 0)
        .raise("rx_prio3_pause_duration", 270_000_000)
        .raise("tx_pause_storm_error_events", 1);
    quarters(1, 0.4);
    end(7, 0, "n1", "n2");

    assertThat(rig.actions()).isEmpty();
    assertThat(rig.json("job 7").get("verdict").asText()).isEqualTo("congested");
    assertThat(String.join("\n", findings("job 7")))
        .contains(
            "congestion mlx5_0/1: rx_pause_time was 30% over 15 min (warns at 5%)",
            "tx_pause_storm_error_events", "raw_ber was 3e-6");
  }

  @Test
  void aHealthyHostsReadingsAddNoRecords() throws Exception {
    roce();
    hosts.get("n1").install("mlxlink");
    minutes(1, 0);
    for (int minute = 0; minute < 60; minute++) {
      pass(Duration.ofMinutes(1), 0);
      take("n1", new Occasion.Timer());
    }

    assertThat(rig.spool.backlog()).isEqualTo(6);
  }

  @Test
  void zerosFromAFirmwareThatDidNotAnswerAndAnOvertakenReadingAreNoRise() throws Exception {
    SimCable cable = roce().raise("rx_crc_errors_phy", 90_000);
    quarters(2, 0);
    cable.answers(false);
    quarters(1, 0);
    cable.answers(true);
    quarters(1, 0);

    pass(Duration.ofMinutes(15), 0.4);
    Sampler slow =
        new Sampler(
            ConfigFile.read(hosts.get("n1").configFile()), new ProcessRunner(), warning -> {});
    Programs.Round overtaken = slow.programs().read(slow.programs().due());
    cable.raise("rx_crc_errors_phy", 1);
    minutes(1, 0.4);
    slow.sample(new Occasion.Report(), overtaken);
    minutes(1, 0.4);

    assertThat(overtaken.answers()).hasSize(1);
    assertThat(findings("host n1")).isEmpty();
  }

  @Test
  void aDarkLinkIsNoAlarmOfItsModule() throws Exception {
    infiniband();
    minutes(1, 0);
    port("n1", 0).down();
    minutes(1, 0);

    assertThat(runs("mlxlink")).isEqualTo(2);
    assertThat(findings("host n1")).singleElement().asString().startsWith("fail link-down");
  }

  @Test
  void hostsWhoseReadingsAreOutOfStepBounceTogetherAllTheSame() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    for (SimHost host : hosts.values()) {
      host.install("ethtool").port(0).roce();
      minutes(2, 0);
    }
    hosts.values().forEach(host -> host.port(0).cable().raise("link_down_events_phy", 2));
    minutes(16, 0);

    assertThat(rig.actions()).isEmpty();
    assertThat(rig.json("incidents")).hasSize(1);
  }

  @Test
  void anOpeningSpendsTheStepThatItFallsIn() throws Exception {
    SimCable cable = roce();
    minutes(1, 0);
    cable.raise("rx_crc_errors_phy", 500);
    quarters(1, 0);
    cable.raise("rx_crc_errors_phy", 500);
    minutes(2, 0);
    rig.lsf.openByAdministrator("n1");
    minutes(1, 0);
    quarters(2, 0);

    assertThat(rig.commands("badmin hclose")).hasSize(1);
  }

  @Test
  void aJobThatLostPacketsWaitsForEthtoolWhichRunsAtOnce() throws Exception {
    SimCable cable = roce();
    minutes(2, 0);
    start(7, "n1", "n2");
    pass(Duration.ofSeconds(40), 0.4);
    cable.raise("rx_crc_errors_phy", 50);
    port("n1", 0).raise("out_of_sequence", 50);
    end(7, 0, "n1", "n2");
    assertThat(answer("7"))
        .startsWith("Not yet known: job 7 showed no fault, but n1 mlx5_0/1 may have lost packets");

    minutes(1, 0);
    assertThat(answer("7")).startsWith("Possibly: job 7 met physical errors on n1");
  }

  @ParameterizedTest
  @CsvSource({"mlxlink, true", "mlxlink, false", "ethtool, true", "ethtool, false"})
  void aVerificationReopensOnlyIfWhatClosedTheHostWasReadAgain(String program, boolean works)
      throws Exception {
    limits = "limits: {raw_ber: {fail: 1e-4}}";
    SimCable cable = program.equals("mlxlink") ? infiniband() : roce();
    minutes(1, 0);
    if (program.equals("mlxlink")) {
      cable.ber(1e-3, 0);
    }
    cable.raise("rx_crc_errors_phy", 500);
    quarters(1, 0);
    minutes(1, 0);
    cable.ber(SimCable.HEALTHY_BER, 0);
    if (!works) {
      Files.delete(hosts.get("n1").directory().resolve("bin/" + program));
    }

    verify("n1");

    assertThat(rig.actions())
        .isEqualTo(works ? List.of("close n1", "open n1") : List.of("close n1"));
  }

  @Test
  void aVerificationFailsOnAFailingReading() throws Exception {
    limits = "limits: {raw_ber: {fail: 1e-4}}";
    infiniband().ber(2e-4, 0);
    minutes(1, 0);

    assertThat(verify("n1").reasons()).containsExactly("mlx5_0/1: raw_ber was 2e-4");
  }

  private Proof verify(String host) throws Exception {
    Sampler sampler =
        new Sampler(
            ConfigFile.read(hosts.get(host).configFile()), new ProcessRunner(), warning -> {});
    Sampled last =
        new Verifier(sampler, rig.clock, progress -> {})
            .verify(
                new Trial(
                    "root",
                    "true",
                    null,
                    Duration.ofMinutes(5),
                    rig.clock.instant(),
                    0.2,
                    List.of()),
                () -> {
                  pass(Duration.ofMinutes(6), 0.5);
                  return Workload.start(List.of("true"), null, line -> {});
                },
                Duration.ofMinutes(10));
    minutes(2, 0);
    return VerificationJudge.judge(last.sample().verification());
  }

  private SimCable infiniband() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    return hosts.get("n1").install("mlxlink").port(0).cable();
  }

  private SimCable roce() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    hosts.values().forEach(host -> host.install("ethtool").port(0).roce());
    return port("n1", 0).cable();
  }

  private int runs(String program) throws IOException {
    return Files.readAllLines(hosts.get("n1").directory().resolve(program + ".log")).size();
  }
}
