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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitIT {
  private static final String BHEALTH = SimCluster.BUILT.resolve("bin/bhealth").toString();

  @TempDir Path folder;

  @Test
  void aTrialObservesKeepsToItsFolderAndPassesDoctorWhateverTheUmask() throws Exception {
    Path site = folder.resolve("new/site");
    run(
            "sh",
            "-c",
            "umask 077; \"$0\" init \"$1\" --poller-user \"$(id -un)\" --port 0",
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
  void setsUpDeliveryAndGivesOtherHostsASpoolOnlyIfItIsNamed() throws Exception {
    assertThat(run(BHEALTH, "init", folder + "/trial").ok().stdout())
        .contains("lsf-hooks/pre-exec --config", " poll --once", " job 1")
        .doesNotContain("systemctl");
    Config trial = ConfigFile.read(folder.resolve("trial/bhealth.yaml"));
    assertThat(trial.delivery().listen()).hasToString("127.0.0.1:9733");
    assertThat(trial.delivery().urls()).hasToString("[http://127.0.0.1:9733]");
    assertThat(trial.spool()).contains(folder.resolve("trial/spool"));

    run(BHEALTH, "init", folder + "/site", "--poller-host", "mgmt01,mgmt02", "--port", "9000").ok();
    Config site = ConfigFile.read(folder.resolve("site/bhealth.yaml"));
    assertThat(site.delivery().listen()).hasToString("0.0.0.0:9000");
    assertThat(site.delivery().urls()).hasToString("[http://mgmt01:9000, http://mgmt02:9000]");
    assertThat(site.spool()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "lustre rw, on lustre",
    "'nfs rw,proto=rdma,port=20049', on nfs over RDMA",
    "'nfs4 rw,proto=tcp', by the spool alone"
  })
  void doctorWarnsOfASpoolAcrossTheFabricThatIsTheOnlyWay(String mount, String said)
      throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("proc")).resolve("mounts"),
        "root / gpfs rw 0 0\nserver %s %s 0 0\nother %1$s/spoo lustre rw 0 0\n"
            .formatted(folder.toRealPath(), mount));
    Files.createDirectory(folder.resolve("spool"));
    Path file =
        Files.writeString(
            folder.resolve("c.yaml"), "{spool_dir: spool, store: s.db, host: {proc_path: proc}}");

    assertThat(
            Bench.checks(run(BHEALTH, "--config", file.toString(), "doctor", "--json"))
                .get("delivery"))
        .startsWith(said.startsWith("on") ? "warn" : "skipped")
        .contains(said);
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
