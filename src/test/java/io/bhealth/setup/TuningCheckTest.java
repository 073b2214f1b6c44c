package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.sim.StandInOpensm;
import io.bhealth.store.Store;
import io.bhealth.testing.Requires;
import io.bhealth.testing.ScriptedFabric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TuningCheckTest {
  private static final String SITE =
      """
      congestion_control TRUE
      cc_sw_cong_setting_control_map 0x15
      cc_sw_cong_setting_victim_mask 0x1e
      cc_ca_cong_setting_control_map 1
      cc_cct 0:0,0:1
      """;
  private static final String OWN = "/usr/local/sbin/reload";

  @TempDir Path dir;
  private Path conf;
  private StandInOpensm opensm;
  private String pollerUser = System.getProperty("user.name");
  private Runner runner = new ProcessRunner();

  @BeforeEach
  void start() throws Exception {
    conf = Files.writeString(dir.resolve("opensm.conf"), SITE);
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
    ScriptedFabric fabric = new ScriptedFabric(2);
    try (Store store = Store.openAndMigrate(dir.resolve("store.db").toString())) {
      ScriptedFabric.store(store, fabric.read(Instant.EPOCH), fabric.forwarding(), null, null);
    }
  }

  @AfterEach
  void stop() {
    opensm.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "true  | sudo, -n, systemctl, kill, --signal=HUP, opensm | FAIL",
        "true  | /usr/bin/systemctl, kill, -s, HUP, opensm.service | FAIL",
        "true  | sh, -c, 'systemctl kill -s HUP opensm; true' | FAIL",
        "false | sudo, -n, systemctl, kill, --signal=HUP, opensm | WARN",
        "false | systemctl, kill, --signal=HUP, opensm@0x1.service | SKIPPED",
        "false | pkill, -HUP, -x, opensm | SKIPPED"
      })
  void namesACommandThatSignalsTheUnit(boolean apply, String command, Result.Status status)
      throws Exception {
    Result result = check("enforce", apply, command);

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message().contains("Red Hat")).isEqualTo(status != Result.Status.SKIPPED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sudo, -n, systemctl, restart, opensm",
        "systemctl, try-reload-or-restart, opensm@0x1.service",
        "sh, -c, 'systemctl stop opensmd; systemctl start opensmd'",
        "service, opensm, restart",
        "/etc/init.d/opensmd, restart"
      })
  void failsACommandThatRestartsOpenSm(String command) throws Exception {
    Result result = check("enforce", true, command);

    assertThat(result.status()).isEqualTo(Result.Status.FAIL);
    assertThat(result.message()).contains("stops or restarts OpenSM");
  }

  @Test
  void warnsOfAnyCommandButTheHelper() throws Exception {
    Result result = check("enforce", true, "/bin/true");

    assertThat(result.status()).isEqualTo(Result.Status.WARN);
    assertThat(result.message()).contains("is not bhealth's helper");
  }

  @Test
  void warnsOfApplyUnderObserveWhateverElseFails() throws Exception {
    opensm.close();

    assertThat(checks("enforce", true, OWN).mode().status()).isEqualTo(Result.Status.OK);
    Result result = checks("observe", true, OWN).mode();
    assertThat(result.status()).isEqualTo(Result.Status.WARN);
    assertThat(result.message()).contains("mode is observe");
  }

  @ParameterizedTest
  @CsvSource({
    "0x15, 0x06, 'leaves out switch ports [3, 4]', victim_mask to 0x1e",
    "0x15, 0x9e, 'has switch ports [7]', victim_mask to 0x1e",
    "0x14, 0x1e, leaves out, bit 0 of cc_sw_cong_setting_control_map"
  })
  void givesTheVictimMaskThatFitsTheCabling(String map, String mask, String problem, String remedy)
      throws Exception {
    Files.writeString(conf, SITE.replace("0x1e", mask).replace("0x15", map));

    for (boolean apply : List.of(true, false)) {
      Result result = checks("enforce", apply, OWN).victimMask();
      assertThat(result.message()).contains(problem);
      assertThat(result.remedy()).endsWith(remedy);
    }
  }

  @Test
  void saysNothingOfTheMaskWhileCongestionControlIsOff() throws Exception {
    Files.writeString(conf, SITE.replace("TRUE", "FALSE").replace("0x1e", "0"));

    assertThat(checks("enforce", false, "").victimMask().status()).isEqualTo(Result.Status.SKIPPED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "opensm-launch | sudo, -n, pkill, -HUP, opensm | FAIL",
        "opensm-launch | sh, -c, 'pkill -HUP opensm' | FAIL",
        "opensm-launch | sh, -xc, 'pkill -HUP opensm' | FAIL",
        "opensm-launch | pkill, -HUP, -f, opensm | FAIL",
        "opensm-launch | pkill, -HUP, '^opensm' | FAIL",
        "opensm-launch | pkill, -HUP, -f, '^/usr/sbin/opensm' | WARN",
        "opensm-launch | pkill, -HUP, -n, opensm | WARN",
        "opensm-launch | pkill, -HUP, -x, opensm | WARN",
        "opensm-launch | pkill, --exact, -HUP, opensm | WARN",
        "opensm-launch | pkill, -HUP, '^opensm$' | WARN",
        "supervisor | pkill, -HUP, opensm | WARN"
      })
  void failsAPatternThatAlsoFitsTheLauncher(String launcher, String command, Result.Status status)
      throws Exception {
    opensm.close();
    opensm = StandInOpensm.under(launcher, dir.resolve("launched"), conf);

    Result result = check("enforce", true, command);

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message().contains("would also end opensm-launch"))
        .isEqualTo(status == Result.Status.FAIL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sudo, -n, /nowhere/bhealth-opensm | there is no helper at /nowhere/bhealth-opensm",
        "sudo, -n, /nowhere/libexec/bhealth-opensm, /etc/opensm/opensm.conf | must end with bhealth-opensm"
      })
  void namesAMistypedHelper(String command, String message) throws Exception {
    Result result = check("enforce", true, command);

    assertThat(result.status()).isEqualTo(Result.Status.FAIL);
    assertThat(result.message()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ssh, -i, /keys/bhealth-opensm, sm1, sudo, -n",
        "sudo, -n, podman, exec, -i, opensm"
      })
  void asksAHelperThatIsElsewhere(String way) throws Exception {
    runner = command -> new Outcome.Exited(0, "done\n" + SITE, "");

    TuningCheck checks = checks("enforce", true, way + ", /nowhere/libexec/bhealth-opensm");

    assertThat(checks.reload().status()).isEqualTo(Result.Status.OK);
    assertThat(checks.victimMask().status()).isEqualTo(Result.Status.OK);
  }

  @Test
  void runsNoHelperForTheMaskWithApplyOffOrFromAnUnsafeTree() throws Exception {
    Requires.root();
    String helper = helperTree().toString();
    assertThat(checks("enforce", true, helper).victimMask().status()).isEqualTo(Result.Status.OK);
    runner =
        command -> {
          throw new AssertionError("ran " + command.arguments());
        };

    assertThat(checks("enforce", false, helper).victimMask().status())
        .isEqualTo(Result.Status.SKIPPED);
    Files.setAttribute(Path.of(helper), "unix:uid", 1);
    assertThat(checks("enforce", true, helper).victimMask().status())
        .isEqualTo(Result.Status.SKIPPED);
  }

  @Test
  void failsWithoutADaemon() throws Exception {
    opensm.close();

    Result result = check("enforce", true, OWN);

    assertThat(result.status()).isEqualTo(Result.Status.FAIL);
    assertThat(result.message()).contains("no OpenSM");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tree",
        "tree/libexec/bhealth-opensm",
        "tree/libexec/hook-jvm.sh",
        "tree/lib",
        "tree/lib/a.jar",
        "alternatives",
        "jdk/bin/java",
        "jdk/lib"
      })
  void aHelperThatAnotherAccountCanChangeFailsAndIsNotRecommended(String part) throws Exception {
    Requires.root();
    Path helper = helperTree();
    assertThat(check("enforce", true, helper.toString()).status()).isEqualTo(Result.Status.OK);
    assertThat(check("enforce", true, OWN).remedy())
        .contains("[sudo, -n, " + helper + "]", "put root, " + helper + " and " + conf);

    Files.setAttribute(dir.resolve(part), "unix:uid", 1);

    Result result = check("enforce", true, helper.toString());
    assertThat(result.status()).isEqualTo(Result.Status.FAIL);
    assertThat(result.message()).startsWith(dir.resolve(part) + " must belong to root");
    assertThat(check("enforce", true, OWN).remedy())
        .startsWith("install bhealth as root")
        .doesNotContain(helper.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "-w, FAIL, cannot write",
    "-r, FAIL, hides root's processes",
    "none, WARN, daemon owns"
  })
  void asksWhatThePollersAccountMayDo(String denied, Result.Status status, String message)
      throws Exception {
    Requires.root();
    pollerUser = "daemon";
    runner =
        command ->
            new ProcessRunner()
                .run(
                    Command.of(
                        List.of(command.arguments().contains(denied) ? "false" : "true"),
                        command.deadline()));

    Result result = check("enforce", true, OWN);

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message().lines().findFirst().orElseThrow()).contains(message);
  }

  private Path helperTree() throws Exception {
    for (String name :
        List.of("tree/libexec/hook-jvm.sh", "tree/lib/a.jar", "jdk/bin/java", "jdk/lib/modules")) {
      Files.createDirectories(dir.resolve(name).getParent());
      Files.createFile(dir.resolve(name));
    }
    Path link = Files.createDirectory(dir.resolve("alternatives")).resolve("java");
    Files.createSymbolicLink(link, dir.resolve("jdk/bin/java"));
    Files.createSymbolicLink(dir.resolve("tree/lib/java"), link);
    Path helper =
        Files.writeString(
            dir.resolve("tree/libexec/bhealth-opensm"),
            "#!/bin/sh\ncat >/dev/null; echo done; cat \"$1\"\n");
    return Files.setPosixFilePermissions(helper, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private Result check(String mode, boolean apply, String command) throws Exception {
    return checks(mode, apply, command).reload();
  }

  private TuningCheck checks(String mode, boolean apply, String command) throws Exception {
    Path file =
        Files.writeString(
            dir.resolve("bhealth.yaml"),
            "store: store.db\nmode: %s\ncongestion: {apply: %s, opensm_conf: '%s', reload_command: [%s]}\n"
                .formatted(mode, apply, conf, command));
    Machine machine = Machine.current(dir.resolve("tree"));
    return new TuningCheck(
        new Site(
            ConfigFile.read(file),
            file,
            machine,
            Set.of(Role.MANAGEMENT),
            pollerUser,
            machine.user(),
            runner,
            Clock.systemUTC()));
  }
}
