package io.bhealth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.exec.Background;
import io.bhealth.host.TestHost;
import io.bhealth.model.Caller;
import io.bhealth.model.Delta;
import io.bhealth.model.JobId;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.Requires;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built agent and hooks together. */
class AgentIT {
  @TempDir Path directory;
  private TestHost host;
  private RunningAgent agent;

  @BeforeEach
  void createHost() throws IOException {
    host = new TestHost(Files.createDirectory(directory.resolve("a host")), 2);
  }

  @AfterEach
  void killAgent() {
    if (agent != null) {
      agent.close();
    }
  }

  @Test
  void anOrdinaryUserNeedsNoSudoAndGoesByTheirOwnName() throws Exception {
    Requires.root();
    // A tree with no Java half, and no way into the host's directory: only the agent can measure.
    Path tree = Files.createDirectory(directory.resolve("tree"));
    run("cp", "-r", TestHost.TREE + "/libexec", TestHost.TREE + "/lsf-hooks", tree.toString());
    run("rm", tree + "/libexec/bhealth-hook");
    run("chmod", "755", directory.toString());
    run("chmod", "700", host.file(".").toString());
    Map<String, String> hostile =
        Map.of(
            "LSB_JOBID",
            "4800",
            "LSB_JOBINDEX",
            "3",
            "SUDO_USER",
            "root",
            "PERL5OPT",
            "-MNoSuchModule",
            "PERL_UNICODE",
            "SDA",
            "LC_NUMERIC",
            "no_SUCH.locale");
    agent = new RunningAgent(host.sim, "--socket", "../elsewhere/a.sock");

    for (String hook : List.of("pre-exec", "post-exec")) {
      List<String> command =
          List.of(
              Requires.program("setpriv").toString(),
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups",
              tree + "/lsf-hooks/" + hook,
              "--socket",
              directory + "/elsewhere/a.sock",
              "--config",
              host.sim.configFile().toString());
      assertThat(Ran.run(command, hostile).ok().stderr()).isEmpty();
      host.sim.port(0).raise("symbol_error", 5);
    }

    Sample end = hooks().get(1);
    assertThat(end.event().run().caller()).isEqualTo(new Caller("nobody", false));
    assertThat(end.event().run().job()).isEqualTo(new JobId(4800, 3));
    assertThat(TestHost.delta(end, 0, "symbol_error")).isEqualTo(Delta.of(5, false));
  }

  @Test
  void hooksFindTheAgentHoweverItsKeyIsSpelt() throws Exception {
    Path file = host.sim.configFile();
    Files.writeString(
        file, Files.readString(file).replace("run_dir: run", "Run-Dir:\r\n  \"else where\""));
    agent = new RunningAgent(host.sim);
    agent.close();

    assertThat(host.sim.preExec("1").ok().stderr())
        .contains("without the agent at " + host.file("else where/agent.sock"));
  }

  @Test
  void theTimerLeavesAnEarlierReleasesStateToTheAgentThatStillRuns() throws Exception {
    host.tick();
    Path state = host.file("state/state.json");
    String earlier = Files.readString(state).replace("{\"format\":2,", "{\"format\":1,");
    Files.writeString(state, earlier);
    agent = new RunningAgent(host.sim, "--boot-grace", "30d");

    host.sim.advance(Duration.ofHours(1));
    host.sim.sample();
    assertThat(state).hasContent(earlier);

    agent.close();
    host.sim.sample();
    assertThat(host.records()).map(Sample::sequence).containsExactly(1L, 2L);
  }

  @Test
  void killingTheAgentMidJobLosesNoWindow() throws Exception {
    agent = new RunningAgent(host.sim);
    assertThat(host.sim.preExec("1").ok().stderr()).isEmpty();
    host.sim.port(0).raise("symbol_error", 1);
    agent.close();
    host.sim.port(0).raise("symbol_error", 20);
    assertThat(host.sim.postExec("2").ok().stderr()).contains("goes on without the agent");
    agent = new RunningAgent(host.sim);
    host.sim.port(0).raise("symbol_error", 300);
    assertThat(host.sim.postExec("1").ok().stderr()).isEmpty();

    assertThat(hooks()).map(record -> record.event().run().job().id()).containsExactly(1L, 2L, 1L);
    Sample end = hooks().get(2);
    assertThat(TestHost.delta(end, 0, "symbol_error")).isEqualTo(Delta.of(321, false));
    assertThat(end.event().run().caller().privileged()).isTrue();
    assertThat(
            host.records().stream()
                .flatMap(record -> record.rises().stream())
                .mapToLong(Rise::amount)
                .sum())
        .isEqualTo(321);
  }

  @Test
  void aHookWhoseAnswerIsLostIsRecordedOnceAndStillRefused() throws Exception {
    host.configure("deadline: 50s", "gate: {exit_code: 42}\nlinks: [{hosts: '*', rate: 800}]");
    host.allowRefusals();
    agent = new RunningAgent(host.sim);

    assertThat(losingTheAnswer("pre-exec").exit()).isEqualTo(42);
    assertThat(host.sim.preExec("1").ok().stderr()).as("a job is refused once").isEmpty();
    losingTheAnswer("post-exec").ok();
    Ran refused = host.sim.preExec("2");

    assertThat(refused.exit()).isEqualTo(42);
    assertThat(refused.stderr())
        .isEqualTo("bhealth: refused job 2: mlx5_0/1 400 Gb/s expected 800\n");
    assertThat(hooks())
        .map(record -> record.event().getClass().getSimpleName())
        .containsExactly("Refused", "Started", "Ended", "Refused");
  }

  @Test
  void aStoppedAgentIsPassedByAndDoesNotRecordTheHookWhenItWakes() throws Exception {
    host.configure("deadline: 8s", "");
    agent = new RunningAgent(host.sim, "--boot-grace", "30d");
    agent.signal("STOP");

    assertThat(host.sim.preExec("1").ok().stderr()).contains("without the agent", "timed out");
    host.sim.advance(Duration.ofHours(1));
    host.end(1);
    agent.signal("CONT");
    assertThat(host.sim.preExec("2").ok().stderr()).isEmpty();

    assertThat(host.records())
        .map(record -> record.event().run().job().id())
        .containsExactly(1L, 1L, 2L);
  }

  @Test
  void aLinkFaultClosesTheHostMidJobWithoutWaitingForTheInterval() throws Exception {
    SimCluster cluster =
        new SimCluster(Files.createDirectory(directory.resolve("c")), 1)
            .configure("host: {interval: 1h}");
    SimHost node = cluster.host("n01");
    agent = new RunningAgent(node);
    cluster.start("4711", "n01");
    cluster.advance(Duration.ofMinutes(19), 0.4);

    node.port(0).link(200, 2);

    Spool spool = new Spool(cluster.spoolDir(), SiteKey.read(cluster.keyFile()));
    agent.await(
        () ->
            spool.read(100).deliveries().stream()
                .anyMatch(
                    delivery ->
                        Objects.equals(
                            delivery.sample().ports().get(0).status().link().rateGbps(), 200.0)));
    cluster.poll();
    assertThat(cluster.lsf().comment("n01")).contains("200 Gb/s expected 400", "job 4711");
  }

  @Test
  void quietIntervalsExportMetricsAndOnlyARiseIsDelivered() throws Exception {
    agent = new RunningAgent(host.sim);
    agent.await(() -> host.records().size() == 1);
    host.configure("deadline: 50s, interval: 1s", "metrics: {textfile: host.prom}");
    Path textfile = host.file("host.prom");
    for (int interval = 0; interval < 2; interval++) {
      host.sim.advance(Duration.ofSeconds(15), 0.5);
      agent.await(() -> Files.deleteIfExists(textfile));
    }
    assertThat(host.records()).hasSize(1);

    host.configure("deadline: 50s, interval: 1s", "metrics: {textfile: bhealth.key/host.prom}");
    agent.await(() -> agent.log().contains("metrics: "));
    host.sim.port(1).raise("symbol_error", 7);
    agent.await(() -> host.records().size() == 2);
    assertThat(host.records().get(1).rises()).map(Rise::amount).containsExactly(7L);
  }

  @Test
  void theTimersSampleExportsMetricsToo() throws IOException {
    host.configure("deadline: 50s", "metrics: {textfile: host.prom}");

    assertThat(host.sim.sample().stderr()).isEmpty();

    assertThat(host.file("host.prom")).content().contains("mlx5_1");
  }

  @Test
  void silentSlowAndFloodingCallersDoNotStarveAHook() throws Exception {
    agent = new RunningAgent(host.sim);
    List<SocketChannel> callers = new ArrayList<>();
    try {
      for (int count = 0; count < 600; count++) {
        callers.add(send(count % 2 == 0 ? "" : "POST /v1/pre?jo"));
      }
      for (int count = 0; count < 40; count++) {
        callers.add(send("POST /v1/post?job=9&index=0&request=" + count + " HTTP/1.1\r\n\r\n"));
      }

      assertThat(host.sim.preExec("1").ok().stderr()).isEmpty();

      assertThat(hooks())
          .filteredOn(record -> record.event() instanceof RunEvent.Started)
          .hasSize(1);
      assertThat(answer(callers.get(599))).startsWith("HTTP/1.1 408");
    } finally {
      for (SocketChannel caller : callers) {
        caller.close();
      }
    }
  }

  @Test
  void badRequestsAndASecondAgentAreRefused() throws Exception {
    agent = new RunningAgent(host.sim);

    assertThat(answer(send("x".repeat(Request.MAX_BYTES)))).startsWith("HTTP/1.1 431");
    for (String target :
        List.of(
            "/v2/pre?job=1&index=0&request=a",
            "/v1/pre?job=0&index=0&request=a",
            "/v1/pre?job=1&index=9999999999&request=a",
            "/v1/pre?job=1&index=0&request=a&user=root")) {
      assertThat(answer(send("POST " + target + " HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 400");
    }
    assertThat(hooks()).isEmpty();
    assertThat(host.sim.bhealth("agent").stderr()).contains("another agent");
    assertThat(host.sim.bhealth("agent", "--sockte", "x").exit()).isEqualTo(2);
    assertThat(host.sim.bhealth("agent", "--socket", host.file("bhealth.key").toString()).stderr())
        .contains("is no socket");
    assertThat(
            host.sim
                .bhealth(
                    "doctor", "--role", "execution", "--job-user", System.getProperty("user.name"))
                .stdout())
        .contains("the agent answers on");

    agent.signal("TERM");
    agent.await(() -> !agent.process.isAlive());
    assertThat(host.file("run/agent.sock")).doesNotExist();
  }

  /** Runs job 1's hook on a socket that passes its request to the agent, and then hangs up. */
  private Ran losingTheAnswer(String hook) throws IOException {
    Path path = directory.resolve(hook + ".sock");
    try (ServerSocketChannel server =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(path))) {
      Background<Ran> ran =
          Background.start(
              () ->
                  Ran.run(
                      List.of(
                          TestHost.TREE + "/lsf-hooks/" + hook,
                          "--config",
                          host.sim.configFile().toString(),
                          "--socket=" + path),
                      Map.of("LSB_JOBID", "1")));
      try (SocketChannel caller = server.accept()) {
        ByteBuffer request = ByteBuffer.allocate(Request.MAX_BYTES);
        caller.read(request);
        assertThat(answer(send(UTF_8.decode(request.flip()).toString())))
            .startsWith("HTTP/1.1 200");
      }
      assertThat(ran.result().stderr()).contains("goes on without the agent");
      return ran.result();
    }
  }

  private List<Sample> hooks() throws IOException {
    return host.records().stream().filter(record -> record.event() != null).toList();
  }

  private SocketChannel send(String text) throws IOException {
    SocketChannel channel =
        SocketChannel.open(UnixDomainSocketAddress.of(host.file("run/agent.sock")));
    channel.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
    return channel;
  }

  private static String answer(SocketChannel channel) throws IOException {
    try (channel) {
      ByteBuffer reply = ByteBuffer.allocate(4096);
      channel.read(reply);
      return UTF_8.decode(reply.flip()).toString();
    }
  }

  private static void run(String... command) {
    Ran.run(List.of(command), Map.of()).ok();
  }

  @Test
  void itFollowsTheKernelLogAndRunsTheProgramsAside() throws Exception {
    host.configure(SimHost.PATIENT + ", interval: 1s, " + SimHost.KERNEL_LOG, "");
    host.sim.install("mlxlink");
    agent = new RunningAgent(host.sim);
    Wait.until(
        "the cable is read",
        () ->
            host.records().stream()
                .anyMatch(record -> record.statuses().get(0).traits().cable() != null));

    host.sim.advance(Duration.ofSeconds(10));
    host.sim.logDriver(1, "Fatal error 1 detected");

    Wait.until(
        "the fault is sent",
        () ->
            host.records().stream()
                .anyMatch(
                    record ->
                        record.observations().stream()
                            .anyMatch(one -> one.signal().equals("adapter_fault"))));
  }
}
