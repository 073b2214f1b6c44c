package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.JobId;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Requires;
import io.bhealth.testing.Service;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A poller and a host in network namespaces of their own, neither of which sees the other's files.
 */
class DeliveryIT {
  private static final String HIDING = "mount -t tmpfs hidden \"$0\" && exec \"$@\"";

  @TempDir Path folder;
  private final String name = "bh" + ProcessHandle.current().pid();
  private final List<Service> services = new ArrayList<>();
  private SimCluster cluster;
  private SimHost host;

  @BeforeEach
  void connect() {
    Requires.root();
    Requires.program("perl");
    Requires.program("ip");
    Requires.that(ip("netns add " + name + "m").exit() == 0, "no network namespaces here");
    ip("netns add " + name + "h").ok();
    ip("-n %1$sm link add mgmt0 type veth peer name mgmt0 netns %1$sh".formatted(name)).ok();
    for (String side : List.of("m", "h")) {
      ip("-n %s%s address add 192.0.2.%d/24 dev mgmt0"
              .formatted(name, side, side.equals("m") ? 1 : 2))
          .ok();
      ip("-n " + name + side + " link set mgmt0 up").ok();
    }
    cluster =
        new SimCluster(folder, 2)
            .configure(
                "{closing: {max_share: 100%}, delivery: {listen: '192.0.2.1:9733', urls: 'http://192.0.2.1:9733'}}")
            .configureManagement("{spool_dir: 'off', web: {listen: 'off'}}");
    host = cluster.host("n01");
  }

  @AfterEach
  void disconnect() {
    services.forEach(Service::close);
    if (cluster != null) {
      ip("netns delete " + name + "m");
      ip("netns delete " + name + "h");
    }
  }

  @Test
  void jobsAreMeasuredAndADeadLinkClosesItsHostWithTheSpoolDead() throws Exception {
    Files.delete(cluster.spoolDir());
    start(within("m", folder.resolve("hosts"), cluster.command("poll")), "poller")
        .await("listening for hosts");
    Wait.until(() -> doctor().contains("the poller wrote it"), this::doctor);
    assertThat(doctor())
        .contains("a signed request went to http://192.0.2.1:9733 and back")
        .containsPattern("warn +spool ");

    runJob(1);
    start(onHost("bin/bhealth", "agent"), "agent").await("listening on");
    runJob(2);

    Instant broken = Instant.now();
    host.port(0).down();
    Wait.until("the closure", () -> cluster.closedHosts().contains("n01"));
    System.out.println(
        "closed over HTTP after " + Duration.between(broken, Instant.now()).toMillis() + " ms");
    assertThat(cluster.changesAsked()).hasSize(1);
  }

  private void runJob(long id) throws Exception {
    Map<String, String> job = Map.of("LSB_JOBID", Long.toString(id));
    cluster.lsf().run(new JobId(id, 0), "user1", "normal", "solver", List.of("n01"));
    Ran.run(onHost("lsf-hooks/pre-exec"), job).ok();
    host.advance(Duration.ofMinutes(10), 0.4);
    host.port(0).raise("symbol_error", 10 + id);
    Ran.run(onHost("lsf-hooks/post-exec"), job).ok();
    cluster.lsf().finish(new JobId(id, 0));
    Wait.until(
        "job " + id,
        () ->
            cluster.bhealth("job", "" + id).stdout().contains("symbol_error rose by " + (10 + id)));
  }

  private String doctor() {
    return Ran.run(onHost("bin/bhealth", "doctor", "--role", "execution"), Map.of()).stdout();
  }

  private List<String> onHost(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                SimCluster.BUILT.resolve(program).toString(),
                "--config",
                host.configFile().toString()));
    command.addAll(List.of(arguments));
    return within("h", folder.resolve("lsf"), command);
  }

  private List<String> within(String side, Path hidden, List<String> command) {
    List<String> all =
        new ArrayList<>(
            List.of(
                Requires.program("ip").toString(),
                "netns",
                "exec",
                name + side,
                "sh",
                "-c",
                HIDING,
                hidden.toString()));
    all.addAll(command);
    return all;
  }

  private Service start(List<String> command, String log) throws IOException {
    services.add(new Service(command, folder.resolve(log + ".log")));
    return services.get(services.size() - 1);
  }

  private static Ran ip(String words) {
    return Ran.run(List.of((Requires.program("ip") + " " + words).split(" ")), Map.of());
  }
}
