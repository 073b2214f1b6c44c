package io.bhealth.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bhealth.exec.Background;
import io.bhealth.host.HookSettings;
import io.bhealth.host.TestHost;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built hooks, run as LSF runs them. */
class HookIT {
  private TestHost host;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(Files.createDirectory(directory.resolve("a host")), 2);
  }

  @Test
  void aJobIsMeasuredFromResetToRecord() throws IOException {
    host.sim.port(0).raise("symbol_error", 65_535);
    assertThat(host.sim.preExec("4800[3]").ok().stderr()).isEmpty();
    host.sim.port(0).raise("symbol_error", 500);
    assertThat(host.sim.postExec("4800[3]").ok().stderr()).isEmpty();

    Sample end = host.records().get(1);
    assertThat(end.event().run().job()).isEqualTo(new JobId(4800, 3));
    assertThat(TestHost.delta(end, 0, "symbol_error")).isEqualTo(Delta.of(500, false));
    assertThat(host.sim.perfqueryCalls()).containsExactly("-R -C mlx5_0 -P 1 16 1 0x10fff");
  }

  @Test
  void onlyARefusalReachesLsf() throws IOException {
    host.configure(
        "deadline: 50s",
        "gate: {exit_code: 42}\nlinks: [{hosts: '*', rate: 800}]\nfrom_the_future: 1");
    host.allowRefusals();

    Ran refused = host.sim.preExec("1");

    assertThat(refused.exit()).isEqualTo(42);
    assertThat(refused.stdout()).isEmpty();
    assertThat(refused.stderr())
        .contains("refused job 1: mlx5_0/1 400 Gb/s expected 800", "from_the_future");
    host.sim.postExec("1").ok();
    host.sim.preExec("1").ok();
  }

  @Test
  void hooksSideBySideEachGetTheirOwnRecord() throws IOException {
    IntStream.rangeClosed(1, 4)
        .mapToObj(
            job ->
                CompletableFuture.runAsync(
                    () -> host.sim.preExec("" + job).ok(), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(host.records()).map(record -> record.openRuns().size()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void hooksThatWaitTogetherShareOneReadingAndEachHearsItsRefusal() throws Exception {
    host.sim.preExec("9").ok();
    host.sim.port(1).down();
    host.sim.port(0).raise("symbol_error", 1);
    host.sim.breakPerfquery();
    host.allowRefusals();
    Path queue = HookSettings.queue(host.sim.configFile(), host.config().host());
    Process turn = new ProcessBuilder("flock", queue + "/turn", "sh", "-c", "echo; cat").start();
    assertThat(turn.getInputStream().read()).isEqualTo('\n');

    List<Background<Ran>> hooks =
        Stream.of("1", "2", "3").map(job -> Background.start(() -> host.sim.preExec(job))).toList();
    Wait.until("three wait", () -> queue.toFile().list().length == 4);
    turn.getOutputStream().close();

    assertThat(hooks).map(hook -> hook.result().exit()).containsExactly(1, 1, 1);
    assertThat(host.records()).hasSize(4);
    assertThat(host.sim.perfqueryCalls()).hasSize(1);
    assertThat(queue.toFile().list()).containsExactly("turn");
  }

  @Test
  void aBrokenOrMissingConfigLetsTheJobRun() throws IOException {
    host.configure("reset: sometimes", "");
    assertThat(host.sim.preExec("1").ok().stderr()).contains("sometimes");
    assertThat(host.sim.bhealth("sample").exit()).isEqualTo(2);
    Files.delete(host.sim.configFile());
    assertThat(host.sim.preExec("1").ok().stderr()).contains("measured nothing");
  }

  @Test
  void withNoSpoolTheRecordWaits() throws IOException {
    host.unmountSpool();
    assertThat(host.sim.preExec("1").ok().stderr()).contains("the outbox holds 1 record");
    host.mountSpool();
    host.sim.sample();

    assertThat(host.records()).hasSize(1);
  }

  @Test
  void aDeliveryThatHangsLeavesTheRecordInTheOutbox() throws IOException {
    host.tick();
    host.configure("deadline: 5s", "");
    // A dead file server cannot be had here; this blocks the same thread.
    TestHost.hang(host.file("state/outbox/a.rec"));

    assertThat(host.sim.preExec("1").ok().stderr()).contains("no answer in time from the spool");

    Files.delete(host.file("state/outbox/a.rec"));
    host.tick();
    assertThat(host.records()).hasSize(2);
  }

  @Test
  void aHungSysfsFileLeavesTheRestDelivered() throws IOException {
    host.configure("deadline: 10s", "");
    TestHost.hang(host.sim.port(0).directory().resolve("counters/link_downed"));

    assertThat(host.sim.preExec("1").ok().stderr()).contains("no answer in time", "link_downed");

    Map<String, Count> odometer = host.records().get(0).ports().get(0).odometer();
    assertThat(odometer.get("link_downed").status()).isEqualTo(Count.Status.UNREADABLE);
    assertThat(odometer.get("symbol_error").status()).isEqualTo(Count.Status.LIVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"proc/uptime", "state/state.json"})
  void anyOtherHangEndsAtTheDeadline(String file) throws IOException {
    host.tick();
    host.configure("deadline: 1.5s", "");
    TestHost.hang(host.file(file));

    assertThat(host.sim.preExec("1").ok().stderr()).contains("host.deadline");
  }

  @Test
  @SuppressWarnings("try")
  void aHeldLockLetsTheJobRun() throws IOException {
    host.tick();
    host.configure("deadline: 2s", "");
    try (FileChannel file = FileChannel.open(host.file("state/lock"), StandardOpenOption.WRITE);
        FileLock held = file.lock()) {
      assertThat(host.sim.preExec("1").ok().stderr())
          .containsAnyOf("another sample holds", "host.deadline");
    }
    assertThat(host.records()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "exit 1, measured nothing",
    "exit 99, measured nothing",
    "kill -SEGV $$, measured nothing",
    "exec sleep 600, host.deadline"
  })
  void aBrokenJavaLetsTheJobRun(String behaviour, String message) throws IOException {
    host.configure("deadline: 2s", "");
    Path tree = Files.createDirectories(host.file("tree/lib")).getParent();
    Ran.run(
            List.of(
                "cp",
                "-r",
                TestHost.TREE + "/libexec",
                TestHost.TREE + "/lsf-hooks",
                tree.toString()),
            Map.of())
        .ok();
    Files.writeString(tree.resolve("lib/java"), "#!/bin/sh\n" + behaviour + "\n")
        .toFile()
        .setExecutable(true);

    Ran ran =
        Ran.run(
            List.of(tree + "/lsf-hooks/pre-exec", "--config", host.sim.configFile().toString()),
            Map.of("LSB_JOBID", "1"));

    assertThat(ran.ok().stderr()).contains(message);
  }

  @Test
  void aFullDiskIsNamedByTheHookAndByDoctor() throws IOException {
    Requires.root();
    Path state = Files.createDirectories(host.file("state"));
    String script =
        """
        mount -t tmpfs -o size=64k,mode=755 full "$1" && ! cat /dev/zero 2>/dev/null >"$1/ballast" &&
          "$2/lsf-hooks/pre-exec" --config "$3" && "$2/bin/bhealth" --config "$3" doctor --role execution
        """;

    Ran ran =
        Ran.run(
            List.of(
                Requires.program("unshare").toString(),
                "-m",
                "sh",
                "-c",
                script,
                "sh",
                state.toString(),
                TestHost.TREE.toString(),
                host.sim.configFile().toString()),
            Map.of("LSB_JOBID", "1"));

    assertThat(ran.stderr()).contains(state + "/state.json.new: No space left on device");
    assertThat(ran.stdout()).contains(state + " is on a full disk");
  }

  @Test
  void theSubmittersEnvironmentLimitsAndUmaskChangeNothing() throws IOException {
    Map<String, String> hostile =
        Map.of(
            "LSB_JOBID", "7",
            "PATH", "/nonexistent",
            "JAVA_HOME", "/nonexistent",
            "BHEALTH_JAVA", "/bin/false",
            "JAVA_TOOL_OPTIONS", "-Xmx1k",
            "_JAVA_OPTIONS", "-javaagent:/nonexistent",
            "SUDO_USER", "user1",
            "TZ", ":/nonexistent",
            "LC_ALL", "POSIX");

    fromShell("umask 777; ulimit -S -v 100000; ulimit -S -f 1; ulimit -S -n 24", hostile).ok();

    assertThat(host.records().get(0).event().run().caller())
        .isEqualTo(new Caller(System.getProperty("user.name"), true));
  }

  @Test
  void underAHardLimitOnAddressSpaceJavaRunsOnlyIfItFits() throws IOException {
    // Where root may raise a hard limit, the hook does so.
    assumeTrue(
        Ran.run(List.of("/bin/sh", "-c", "ulimit -v 999999; ulimit -v unlimited"), Map.of()).exit()
            != 0);

    assertThat(fromShell("ulimit -v 999999", Map.of("LSB_JOBID", "7")).ok().stderr())
        .contains("address-space limit (ulimit -v 999999) is too low");
    assertThat(host.records()).isEmpty();

    fromShell("ulimit -v 1000000", Map.of("LSB_JOBID", "7")).ok();
    assertThat(host.records()).hasSize(1);
  }

  // With under 11 file descriptors, dash cannot start any script, the job's own included.
  @ParameterizedTest
  @ValueSource(strings = {"ulimit -v 100000", "ulimit -n 11", "ulimit -f 0", "exec 2>&- >&-"})
  void limitsThatCannotBeLiftedLetTheJobRun(String limit) {
    assertThat(fromShell(limit, Map.of("LSB_JOBID", "7")).exit()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "1; id", "1\nbhealth-refuse 1"})
  void aBadJobIdIsNotRecorded(String id) throws IOException {
    assertThat(fromShell(":", Map.of("LSB_JOBID", id)).ok().stderr()).contains("LSB_JOBID");
    assertThat(host.records()).isEmpty();
  }

  @Test
  void checkAnswersWithItsStatusAndAcceptMendsIt() throws IOException {
    host.tick();
    host.sim.port(0).link(200, 2);

    Ran check = host.sim.bhealth("check", "--json");

    assertThat(check.exit()).isEqualTo(2);
    assertThat(check.json().at("/ports/0").toString())
        .startsWith(
            "{\"port\":\"mlx5_0/1\",\"state\":\"ACTIVE\",\"rate_gbps\":200,\"width\":\"2X\"");
    assertThat(check.json().at("/findings/0/kind").asText()).isEqualTo("link-degraded");
    assertThat(host.sim.bhealth("check", "--accept").ok().stdout())
        .startsWith("n01: ok, 2 of 2 ports up");
    assertThat(host.records().get(1).acceptedAt()).isNotNull();
  }

  /** From the host's directory, with a relative path, after a line of shell. */
  private Ran fromShell(String preparation, Map<String, String> environment) {
    String script = "cd \"$1\"; " + preparation + "; exec \"$2\" --config bhealth.yaml";
    return Ran.run(
        List.of(
            "/bin/sh",
            "-c",
            script,
            "sh",
            host.file(".").toString(),
            TestHost.TREE + "/lsf-hooks/pre-exec"),
        environment);
  }
}
