package io.bhealth.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.host.TestHost;
import io.bhealth.model.Caller;
import io.bhealth.model.Delta;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The hooks as an ordinary user, with config/sudoers as shipped. Each command has a private mount
 * namespace, in which /opt and /etc are the test's own.
 */
class SudoIT {
  private static final String AS_NOBODY =
      """
      set -e
      mount --bind "$1/opt" /opt
      mount --bind "$2" /opt/bhealth
      mount --bind "$1/etc" /etc
      mount -t tmpfs run /run
      cd /tmp
      exec setpriv --reuid=65534 --regid=65534 --clear-groups /bin/sh -c "$3"
      """;
  private static final String PRE_EXEC = "/opt/bhealth/lsf-hooks/pre-exec";

  @TempDir Path directory;
  private TestHost host;

  @BeforeEach
  void install() throws IOException {
    Requires.root();
    Requires.program("sudo");
    Requires.program("setpriv");
    Requires.that(
        Ran.run(List.of("unshare", "-m", "true"), Map.of()).exit() == 0,
        "no private mount namespaces here");
    Files.createDirectories(directory.resolve("opt/bhealth"));
    run("cp", "-a", "/etc", directory + "/etc");
    run("rm", "-rf", directory + "/etc/bhealth");
    run("install", "-m", "0440", "config/sudoers", directory + "/etc/sudoers");
    host = new TestHost(Files.createDirectory(directory.resolve("etc/bhealth")), 1);
  }

  @Test
  void anOrdinaryUserIsMeasuredThroughSudoUnderTheirOwnName() throws IOException {
    Ran start = asNobody("umask 777; ulimit -S -v 200000; JAVA_TOOL_OPTIONS=-Xmx1k " + PRE_EXEC);
    host.sim.port(0).raise("symbol_error", 5);
    asNobody("/opt/bhealth/lsf-hooks/post-exec").ok();

    assertThat(start.ok().stderr()).doesNotContain("bhealth:");
    Sample end = host.records().get(1);
    assertThat(end.event().run().caller()).isEqualTo(new Caller("nobody", false));
    assertThat(TestHost.delta(end, 0, "symbol_error")).isEqualTo(Delta.of(5, false));
    assertThat(Files.getOwner(host.file("state/state.json")).getName()).isEqualTo("root");
  }

  @Test
  void aRefusalComesBackThroughSudo() throws IOException {
    host.tick();
    host.sim.port(0).down();
    host.allowRefusals();

    assertThat(asNobody(PRE_EXEC).exit()).isEqualTo(1);
  }

  @Test
  void sudoAllowsOnlyThePinnedArguments() throws IOException {
    Files.copy(host.sim.configFile(), host.file("other.yaml"));

    Ran ran = asNobody(PRE_EXEC + " --config /etc/bhealth/other.yaml");

    assertThat(ran.ok().stderr()).contains("sudo:", "measured nothing");
    assertThat(host.records()).isEmpty();
    assertThat(asNobody("/opt/bhealth/bin/bhealth check --accept").stderr())
        .contains("only root or the owner of");
    assertThat(asNobody("/opt/bhealth/bin/bhealth check").exit()).isZero();
  }

  @Test
  void theOwnerOfTheStateDirectoryNeedsNoSudoEvenAfterRootHasSampled() throws IOException {
    Files.writeString(directory.resolve("etc/sudoers"), "");
    Files.createDirectory(host.file("state"));
    run("chown", "65534", host.file("state").toString(), host.file("bhealth.key").toString());
    host.tick();

    assertThat(asNobody(PRE_EXEC).ok().stderr()).isEmpty();

    assertThat(host.records().get(1).event().run().caller()).isEqualTo(new Caller("nobody", true));
  }

  @Test
  void whoeverCanMakeTheStateDirectoryNeedsNoSudo() throws IOException {
    Files.writeString(directory.resolve("etc/sudoers"), "");
    run("chown", "65534", host.file(".").toString(), host.file("bhealth.key").toString());

    assertThat(asNobody(PRE_EXEC).ok().stderr()).isEmpty();

    assertThat(host.records()).hasSize(1);
  }

  private Ran asNobody(String line) {
    return Ran.run(
        List.of(
            "unshare",
            "-m",
            "--propagation",
            "private",
            "/bin/sh",
            "-c",
            AS_NOBODY,
            "sh",
            directory.toString(),
            TestHost.TREE.toString(),
            line),
        Map.of("LSB_JOBID", "4711"));
  }

  private static void run(String... command) {
    Ran.run(List.of(command), Map.of()).ok();
  }
}
