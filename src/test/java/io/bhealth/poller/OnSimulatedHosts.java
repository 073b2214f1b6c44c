package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that go from simulated hosts, through the real sampler and poller, to the reports. */
abstract class OnSimulatedHosts {
  static final Caller ROOT = new Caller("root", true);

  @TempDir Path dir;
  final Map<String, SimHost> hosts = new LinkedHashMap<>();
  PollerRig rig;

  /** Top-level keys that the hosts and the poller share. Set it before the cluster is made. */
  String limits = "";

  void cluster(Dialect dialect, int size, int ports) throws Exception {
    rig = new PollerRig(dir, dialect, size, "closing: {max_share: 100%}\n" + limits);
    for (int n = 1; n <= size; n++) {
      hosts.put(
          "n" + n,
          new SimHost(
              dir.resolve("n" + n), SimCluster.BUILT, "n" + n, n, ports, rig.clock.instant()));
    }
  }

  @AfterEach
  void close() {
    rig.close();
  }

  void reboot(String host, String... others) {
    hosts.get(host).reboot();
    List.of(others).forEach(other -> hosts.get(other).advance(Duration.ofMinutes(2)));
    rig.pass(2);
  }

  String answer(String job) throws Exception {
    String sentence = rig.json("job " + job).get("summary").asText();
    assertThat(text("job " + job)).startsWith(sentence);
    String page = rig.text("job " + job + " --html", 0);
    String banner = page.substring(page.indexOf("<p id=\"answer\""));
    assertThat(
            banner
                .substring(0, banner.indexOf("</p>"))
                .replaceAll("</?code>", "`")
                .replaceAll("<[^>]*>", "")
                .replace("&#39;", "'"))
        .endsWith(sentence);
    assertThat(banner.contains("banner lead good")).isEqualTo(sentence.startsWith("No:"));
    return sentence;
  }

  String text(String line) {
    return rig.text(line, 0).replaceAll("\\s+", " ");
  }

  void start(long job, String... names) throws Exception {
    rig.lsf.run(id(job), "alice", "normal", "mpi", List.of(names));
    preExec(job, names);
  }

  void preExec(long job, String... names) throws Exception {
    for (String name : names) {
      take(name, new Occasion.JobStart(id(job), ROOT, null));
    }
    rig.poll();
  }

  void end(long job, int exit, String... hooked) throws Exception {
    rig.lsf.finish(id(job), exit);
    for (String name : hooked) {
      take(name, new Occasion.JobEnd(id(job), ROOT));
    }
    rig.poll();
  }

  /** Each host's timer runs every minute, and then the poller. */
  void minutes(int count, double load) throws Exception {
    for (int minute = 0; minute < count; minute++) {
      pass(Duration.ofMinutes(1), load);
      for (String name : hosts.keySet()) {
        take(name, new Occasion.Timer());
      }
    }
    rig.poll();
  }

  /** Ten minutes in which some hosts load one port. */
  void carry(double load, int port, String... names) {
    List.of(names).forEach(name -> port(name, port).carry(Duration.ofMinutes(10), load));
    pass(Duration.ofMinutes(10), 0);
  }

  void pass(Duration time, double load) {
    rig.clock.advance(time);
    hosts.values().forEach(host -> host.advance(time, load));
  }

  SimPort port(String host, int index) {
    return hosts.get(host).port(index);
  }

  Sampled take(String name, Occasion occasion) throws Exception {
    Path config =
        Files.writeString(
            hosts.get(name).configFile(),
            "spool_dir: ../spool\nkey_file: ../key\n"
                + SimHost.settings("reset: never, " + SimHost.KERNEL_LOG + ", " + SimHost.PATIENT)
                + limits);
    Sampler sampler = new Sampler(ConfigFile.read(config), new ProcessRunner(), warning -> {});
    return occasion instanceof Occasion.Hook
        ? sampler.sample(occasion)
        : sampler.programs().sample(occasion, sampler::sample);
  }

  static JobId id(long job) {
    return new JobId(job, 0);
  }

  /** Each as {@code warn signal-degraded mlx5_0/1: raw_ber was ...}. */
  List<String> findings(String command) throws Exception {
    return rig.json(command)
        .get("findings")
        .valueStream()
        .map(
            one ->
                "%s %s %s: %s"
                    .formatted(
                        one.get("severity").asText(),
                        one.get("kind").asText(),
                        one.get("port").asText(),
                        one.get("message").asText().replaceFirst(".*?: ", "")))
        .toList();
  }

  /** As {@link #minutes}, with a sample only at each {@code host.physical_interval}. */
  void quarters(int count, double load) throws Exception {
    for (int quarter = 0; quarter < count; quarter++) {
      pass(Duration.ofMinutes(14), load);
      minutes(1, load);
    }
  }
}
