package io.bhealth.setup;

import static io.bhealth.setup.Bench.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.spool.SiteKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  private static final String BHEALTH = SimCluster.BUILT.resolve("bin/bhealth").toString();

  @TempDir Path folder;

  @Test
  void aTrialObservesKeepsToItsFolderAndPassesDoctorWhateverTheUmask() throws Exception {
    Path site = folder.resolve("new/site");
    run(
            "sh",
            "-c",
            "umask 077; \"$0\" init \"$1\" --poller-user \"$(id -un)\"",
            BHEALTH,
            site.toString())
        .ok();

    Config config = ConfigFile.read(site.resolve("bhealth.yaml"));
    assertThat(config.closing().enforce()).isFalse();
    assertThat(List.of(config.spoolDir(), config.host().stateDir(), Path.of(config.store())))
        .allMatch(path -> path.startsWith(site));
    assertThat(Modes.of(config.keyFile())).isEqualTo(0600);
    assertThat(Modes.of(config.spoolDir())).isEqualTo(0777);
    assertThat(Modes.of(site.resolve("bhealth.yaml"))).isEqualTo(0644);
    assertThat(
            run(BHEALTH, "--config", site + "/bhealth.yaml", "doctor", "--role", "management")
                .ok()
                .stdout())
        .contains(" 0 failed");
  }

  @Test
  void overwritesNothing() throws Exception {
    Path queues = Files.writeString(folder.resolve("lsb.queues"), "Begin Queue");

    Ran refused = run(BHEALTH, "init", folder.toString());

    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.stderr()).contains(queues + " exists");
    assertThat(folder.toFile().list()).containsExactly("lsb.queues");
  }

  @Test
  void keepsAKeyThatIsThere() throws Exception {
    Path key = folder.resolve("bhealth.key");
    String fingerprint = SiteKey.create(key).fingerprint();

    assertThat(run(BHEALTH, "init", folder.toString()).ok().stdout()).contains("is kept");
    assertThat(SiteKey.read(key).fingerprint()).isEqualTo(fingerprint);
  }

  @Test
  void refusesAPathThatSudoersWouldReadAsAPattern() {
    assertThat(run(BHEALTH, "init", folder + "/a*").stderr()).contains("cannot be written safely");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void doctorReportsAConfigurationThatCannotBeUsed() throws Exception {
    Path file = Files.writeString(folder.resolve("c.yaml"), "mdoe: observe");

    Ran doctor = run(BHEALTH, "doctor", "--json", "--config", file.toString());

    assertThat(doctor.exit()).isEqualTo(2);
    assertThat(Bench.checks(doctor).get("config"))
        .startsWith("fail")
        .contains("did you mean mode?");
  }
}
