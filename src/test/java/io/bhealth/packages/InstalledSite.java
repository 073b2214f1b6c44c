package io.bhealth.packages;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.JobId;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A scratch machine with bhealth on it, set up by following what {@code init} prints. */
final class InstalledSite {
  static final String RESTART =
      "try-restart bhealth-poll.service bhealth-agent.service bhealth-sample.timer";
  static final String STOP =
      "stop bhealth-sample.timer bhealth-sample.service bhealth-agent.service bhealth-poll.service";

  private static final String FOLLOW_INIT =
      """
      PATH=$PATH:$1/lsf/bin bhealth init /etc/bhealth --spool $1/spool --port 0 --poller-user daemon >/run/printed
      grep -E '^    (install|systemctl) ' /run/printed | sh -e
      sed -i "s|^mode: observe|mode: enforce|; s|deadline: 5s|deadline: 50s|
        s|/sys/class/infiniband|$2/sys/class/infiniband|; s|proc_path: /proc|proc_path: $2/proc|
        s|bin_dir: /usr/sbin|bin_dir: $2/bin|" /etc/bhealth/bhealth.yaml
      echo daemon >$1/lsf/user
      """;

  private final ScratchMachine machine;
  private final SimCluster cluster;

  InstalledSite(ScratchMachine machine, Path folder) {
    this.machine = machine;
    this.cluster = new SimCluster(folder.resolve("sim"), 1);
    machine.ok("chmod 755 $1", folder);
    machine.ok(FOLLOW_INIT, cluster.folder(), cluster.host("n01").directory());
  }

  /** The one file of its kind that Maven built. */
  static Path built(String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("target"), glob)) {
      files.forEach(found::add);
    }
    Requires.that(
        found.size() == 1, "mvn -Pdist clean package builds one " + glob + ", not " + found);
    return found.get(0).toAbsolutePath();
  }

  /** Runs a line of lsb.queues as LSF would for an ordinary user's job. */
  Ran queueLine(String key, long job) {
    return machine.run(
        "LSB_JOBID=$2 runuser -u nobody -- sh -c \"$(sed -n \"s/^$1 = //p\" /etc/bhealth/lsb.queues)\"",
        key,
        job);
  }

  /** A job that meets a bad cable, with something else going on while it runs. */
  void runJob(long job, Runnable meanwhile) {
    SimHost host = cluster.host("n01");
    cluster.lsf().run(new JobId(job, 0), "nobody", "normal", "solver", List.of("n01"));
    assertThat(queueLine("HOST_PRE_EXEC", job).ok().stderr()).doesNotContain("bhealth:");
    meanwhile.run();
    host.advance(Duration.ofMinutes(15), 0.4);
    host.port(1).raise("symbol_error", 500);
    assertThat(queueLine("HOST_POST_EXEC", job).ok().stderr()).doesNotContain("bhealth:");
    cluster.lsf().finish(new JobId(job, 0));
    machine.ok("chmod -R a+rwX $1/lsf; runuser -u daemon -- bhealth poll --once", cluster.folder());
  }

  void assertBlamesTheCable(long job) {
    JsonNode report = machine.run("runuser -u daemon -- bhealth job $1 --json", job).ok().json();
    assertThat(report.get("verdict").asText()).isEqualTo("errors");
    assertThat(report.at("/hosts/0/ports/1/deltas/symbol_error").asLong()).isEqualTo(500);
    assertThat(cluster.closedHosts()).containsExactly("n01");
  }

  void assertHasItsExamples(String home) {
    assertThat(machine.existing(home + "/examples/configs/*.yaml")).hasSize(3);
  }

  void assertDoctorIsContent() {
    Map<String, String> statuses = new LinkedHashMap<>();
    for (JsonNode check : machine.run("bhealth doctor --json").ok().json().get("checks")) {
      statuses.put(check.get("check").asText(), check.get("status").asText());
    }
    assertThat(statuses)
        .containsEntry("sudo", "ok")
        .containsEntry("hooks", "ok")
        .containsEntry("java", "ok");
  }

  void assertQueuesWorkSilently() {
    for (String key : List.of("HOST_PRE_EXEC", "HOST_POST_EXEC")) {
      assertThat(machine.ok("grep ^$1 /etc/bhealth/lsb.queues", key)).contains("lsf-hooks");
      assertThat(queueLine(key, 9).ok().stderr()).isEmpty();
    }
  }

  /** A JVM that must use the archive starts only if the archive fits. */
  void assertArchivesFit(String home) {
    machine.ok(
        """
        cd -P $1/lib
        . ../libexec/hook-jvm.sh
        java $hook_options -Xshare:on -XX:SharedArchiveFile=hook.jsa -cp $hook_jars -version
        java -Xshare:on -XX:SharedArchiveFile=cli.jsa -cp "$PWD/*" -version
        """,
        home);
  }

  /** Checksums of all that is the site's own. */
  String belongings() {
    return machine.ok(
        "find /etc/bhealth /etc/systemd/system/bhealth-poll.service.d /var/lib/bhealth /var/lib/bhealth-host -type f | sort | xargs cksum");
  }
}
