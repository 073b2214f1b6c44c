package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.HostConfig;
import io.bhealth.exec.Command;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import io.bhealth.store.Store;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.Requires;
import io.bhealth.testing.ScriptedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code init} and {@code doctor} on a simulated host, whose devices and tools are plain files. */
class SweepProspectTest {
  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  @TempDir Path dir;
  private SimHost host;
  private Path devices;
  private Path bin;
  private boolean permitted = true;

  @BeforeEach
  void equip() throws IOException {
    host = new SimCluster(dir.resolve("sim"), 1).host("n01");
    devices = Files.createDirectory(dir.resolve("dev"));
    Files.createFile(devices.resolve("umad0"));
    bin = Files.createDirectory(dir.resolve("bin"));
    for (String tool :
        List.of("ibnetdiscover", "iblinkinfo", "ibqueryerrors", "dump_fts", "sudo")) {
      Files.createFile(bin.resolve(tool)).toFile().setExecutable(true);
    }
  }

  @Test
  void whereSweepsCanRunInitTurnsThemOnAndDoctorWarnsUntilTheyAre() throws Exception {
    assertThat(init(false)).contains("sweeps  every 5m").doesNotContain("bhealth-sweep");
    assertThat(written().sweep().interval()).isEqualTo(Duration.ofMinutes(5));
    assertThat(written().diags().sudo()).isFalse();
    assertThat(Files.readString(dir.resolve("site/bhealth.yaml")))
        .containsOnlyOnce("interval: 5m\n");

    assertThat(doctor("").status()).isEqualTo(Result.Status.WARN);
    assertThat(doctor("").remedy()).isEqualTo("set sweep.interval to 5m");
    assertThat(doctor("sweep: {interval: 5m}"))
        .isEqualTo(Result.ok("the poller sweeps the fabric every 5 min"));
  }

  @Test
  void whereOnlyRootMayOpenTheDevicesInitWritesARuleThatOnlyReads() throws Exception {
    permitted = false;
    Path rule = dir.resolve("site/sudoers-sweep");

    assertThat(init(false))
        .containsSubsequence(
            "install -m 440 " + rule + " /etc/sudoers.d/bhealth-sweep",
            "enable --now bhealth-poll.service");
    assertThat(written().sweep().interval()).isEqualTo(Duration.ofMinutes(5));
    assertThat(written().diags().sudo()).isTrue();
    assertThat(Files.readAllLines(rule))
        .filteredOn(line -> line.contains("NOPASSWD"))
        .containsExactly("\"fabric\" ALL = (root) NOPASSWD: BHEALTH_SWEEP");
    assertThat(doctor("").remedy()).contains("sweep.interval", "infiniband_diags.sudo");
  }

  @Test
  @Integration
  void visudoTakesThatRule() throws Exception {
    permitted = false;
    init(false);

    Bench.run(Requires.program("visudo").toString(), "-cf", dir + "/site/sudoers-sweep").ok();
  }

  @Test
  void aTrialAsksForNoSudoRule() throws Exception {
    permitted = false;

    assertThat(init(true)).contains("sweeps  off: fabric would need a udev or sudo rule");
    assertThat(written().sweep().interval()).isNull();
    assertThat(dir.resolve("site/sudoers-sweep")).doesNotExist();
  }

  @Test
  void whereTheyCannotRunBothSayWhy() throws Exception {
    permitted = false;
    Files.delete(bin.resolve("sudo"));
    assertThat(doctor("").message()).contains("no permission", "there is no sudo");
    Files.delete(bin.resolve("dump_fts"));
    assertThat(doctor("").message()).contains("infiniband-diags is not installed");
    host.ports().forEach(SimPort::ethernet);
    assertThat(doctor("").message()).contains("no active InfiniBand port");
    Files.delete(devices.resolve("umad0"));

    assertThat(doctor("").status()).isEqualTo(Result.Status.SKIPPED);
    assertThat(init(false)).contains("sweeps  off: there is no " + devices.resolve("umad*"));
    assertThat(written().sweep().interval()).isNull();
  }

  @Test
  void sweepsTakenByHandServeForADay() throws Exception {
    Config config = site("").config();
    try (Store store = Store.openAndMigrate(config.store())) {
      new ScriptedFabric(1).sweep(config, store, clock.instant());
    }
    clock.advance(Duration.ofHours(23));
    assertThat(doctor("").status()).isEqualTo(Result.Status.OK);
    clock.advance(Duration.ofHours(2));
    assertThat(doctor("").status()).isEqualTo(Result.Status.WARN);
  }

  private Result doctor(String settings) throws Exception {
    return SweepChecks.schedule(site(settings), devices);
  }

  private String init(boolean trial) throws Exception {
    Site site = site("");
    Path home = dir.resolve("site");
    Layout layout =
        new Layout(
            home,
            home.resolve("spool"),
            home.resolve("store/bhealth.db"),
            home.resolve("state"),
            site.pollerUser(),
            new LsfInstall(null, null, null),
            trial);
    return new Init(layout, site.machine()).run(SweepProspect.of(site, devices));
  }

  private Config written() throws ConfigException {
    return ConfigFile.read(dir.resolve("site/bhealth.yaml"));
  }

  private Site site(String settings) throws Exception {
    HostConfig simulated = ConfigFile.read(host.configFile()).host();
    Path file =
        Files.writeString(
            dir.resolve("c.yaml"),
            """
            store: %s
            host: {infiniband_path: %s, proc_path: %s, state_dir: %s, deadline: 50s}
            infiniband_diags: {bin_dir: %s}
            %s
            """
                .formatted(
                    dir.resolve("store.db"),
                    simulated.infinibandPath(),
                    simulated.procPath(),
                    simulated.stateDir(),
                    bin,
                    settings));
    // File modes do not bind root, so the answer of `test -w` is given here.
    Runner access =
        command ->
            new ProcessRunner()
                .run(
                    Command.of(
                        List.of(permitted ? "/bin/true" : "/bin/false"), Duration.ofMinutes(1)));
    return new Site(
        ConfigFile.read(file),
        file,
        new Machine(Path.of("").toAbsolutePath(), "fabric", Map.of("PATH", bin.toString())),
        Set.of(Role.MANAGEMENT),
        "fabric",
        "nobody",
        access,
        clock);
  }
}
