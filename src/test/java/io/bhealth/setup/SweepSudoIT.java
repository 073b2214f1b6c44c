package io.bhealth.setup;

import static io.bhealth.setup.Bench.POLLER;
import static io.bhealth.setup.Bench.checks;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.testing.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped sudo rule, under the real sudo, with the real tools on a simulated fabric. */
class SweepSudoIT {
  @Test
  void theRuleAllowsWhatSweepsRunAndDoctorSaysWhenItIsMissing(@TempDir Path folder)
      throws Exception {
    Bench bench = new Bench(folder);
    Requires.that(Ibsim.isInstalled(), "ibsim is not installed");
    try (Ibsim fabric = Ibsim.start(bench.folder.resolve("fabric"), new FatTree(4, 2, 1))) {
      Bench.run("chmod", "-R", "a+rX", bench.folder.resolve("fabric").toString()).ok();
      Files.writeString(
          bench.config,
          Files.readString(bench.config)
              .replaceFirst(
                  "(?m)^  bin_dir: .*\n(?=  # Run a sweep)", "  bin_dir: " + fabric.binDir() + "\n")
              .replace("sudo: false", "sudo: true")
              .replace("clear_near_limit: false", "clear_near_limit: true"));
      String[] sweep = {bench.bhealth(), "--config", bench.config.toString(), "sweep"};
      assertThat(checks(bench.doctor("root")).get("sweep-access"))
          .startsWith("fail: no sudo rule lets daemon");
      assertThat(bench.as(POLLER, sweep).stderr()).contains("sudo does not allow ibnetdiscover");

      bench.sudoers(
          Files.readString(bench.home.resolve("config/sudoers-sweep"))
              .replace("/usr/sbin", fabric.binDir().toString())
              .replace("lsfadmin", POLLER));
      fabric.set("leaf02", 1, "SymbolErrorCounter", 65_535);

      assertThat(bench.as(POLLER, sweep).ok().stdout())
          .isEqualTo(
              "Stored sweep 1: 3 switches, 4 adapters, 12 ports; cleared errors and wait on 1 port.\n");
      bench.edit("subnets: []", "subnets: [mlx5_1/1]");
      Map<String, String> found = checks(bench.doctor(POLLER));
      assertThat(found.get("sweep-tools")).startsWith("ok");
      assertThat(found.get("sweep-access")).startsWith("ok");
      // Only asked of sudo, not run: a further argument is outside the rule.
      String discover = fabric.binDir().resolve("ibnetdiscover").toString();
      assertThat(bench.as(POLLER, "sudo", "-n", "-l", discover, "--cache", "file").exit())
          .isEqualTo(1);
    }
  }
}
