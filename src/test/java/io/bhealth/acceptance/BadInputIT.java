package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.JobId;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bad input to the poller gets a message, and loses nothing. */
class BadInputIT {
  @TempDir Path folder;
  private SimCluster cluster;

  @BeforeEach
  void createCluster() {
    cluster = new SimCluster(folder, 2).configure("closing: {max_share: 100%}");
  }

  @Test
  void badSpoolFilesAreSetAsideAndCountedWhileTheRestAreIngested() throws IOException {
    runJobWithABadCable("solver");
    Path spool = cluster.spoolDir();
    String genuine;
    try (Stream<Path> records = Files.list(spool)) {
      genuine =
          Files.readString(
              records.filter(file -> file.toString().endsWith(".rec")).sorted().toList().get(1));
    }
    Files.writeString(spool.resolve("forged.rec"), genuine.replace("n01", "n02"));
    Files.writeString(spool.resolve("truncated.rec"), genuine.substring(0, 500));
    Files.write(spool.resolve("oversized.rec"), new byte[5 << 20]);
    Files.createSymbolicLink(spool.resolve("link.rec"), cluster.keyFile());
    Files.createDirectory(spool.resolve("directory.rec"));
    Ran.run(List.of("mkfifo", spool.resolve("fifo.rec").toString()), Map.of()).ok();
    Files.writeString(spool.resolve("repeated.rec"), genuine);

    assertThat(cluster.poll().stderr())
        .contains(
            "set aside 6 files",
            "forged.rec: forged",
            "truncated.rec: truncated",
            "oversized.rec: too large",
            "fifo.rec: not a regular file");

    assertThat(spool.toFile().list()).containsExactlyInAnyOrder("notice", "rejected");
    assertThat(spool.resolve("rejected").toFile().list()).hasSize(6);
    assertThat(cluster.closedHosts()).containsExactly("n01");
    assertThat(symbolErrors()).isEqualTo(500);
  }

  @Test
  void aHungOrFailingLsfChangesNothingAndThePollerCatchesUp() {
    runJobWithABadCable("solver");
    List<String> commands = List.of("lsid", "bhosts", "bjobs", "bhist", "badmin");

    commands.forEach(cluster.lsf()::fail);
    assertPollFailsAt("lsid");
    assertThat(symbolErrors()).as("ingested all the same").isEqualTo(500);

    commands.forEach(cluster.lsf()::restore);
    cluster.lsf().hang("bhosts");
    cluster.configure("lsf: {timeout: 3s}");
    assertPollFailsAt("bhosts");

    cluster.configure("lsf: {timeout: 30s}");
    cluster.lsf().restore("bhosts");
    cluster.lsf().fail("badmin");
    assertPollFailsAt("badmin");
    assertThat(Answers.actions(cluster)).isEmpty();

    cluster.lsf().restore("badmin");
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01");
    assertThat(Answers.actions(cluster)).containsExactly("close n01");
    assertThat(cluster.query("job", "4711").get("user").asText()).isEqualTo("user1");
  }

  @Test
  void aHostileJobNameStaysText() throws IOException {
    Path planted = folder.resolve("planted");
    runJobWithABadCable("=cmd|x,\"y\" \033[2J\007$(touch " + planted + ");\nhclose all");
    cluster.poll();

    String report = cluster.bhealth("job", "4711").ok().stdout();
    String lists =
        cluster.bhealth("jobs").ok().stdout() + cluster.bhealth("host", "n01").ok().stdout();
    String csv = cluster.bhealth("jobs", "--csv").ok().stdout();
    List<CSVRecord> rows = CSVFormat.DEFAULT.parse(new StringReader(csv)).getRecords();

    assertThat(report).contains("=cmd|x");
    assertThat(report + lists + csv).doesNotContain("\033", "\007", "\nhclose");
    assertThat(rows).hasSize(2);
    assertThat(rows.get(1).toList())
        .hasSameSizeAs(rows.get(0).toList())
        .anyMatch(cell -> cell.contains("=cmd|x,\"y\""))
        .noneMatch(cell -> cell.startsWith("="));
    assertThat(cluster.closedHosts()).containsExactly("n01");
    assertThat(cluster.lsf().comment("n01")).startsWith("bhealth").doesNotContain("cmd", "touch");
    assertThat(planted).doesNotExist();
  }

  @Test
  void aRunByAUserWhoDoesNotOwnTheJobIsSetAsideUnlessThatIsAHookAccount() {
    cluster.lsf().run(new JobId(4711, 0), "user1", "normal", "solver", List.of("n01"));
    hookAs("user1", "pre", "n01");
    hookAs("user2", "pre", "n02");
    cluster.hosts().forEach(host -> host.advance(Duration.ofMinutes(15), 0.4));
    cluster.host("n02").port(0).raise("symbol_error", 50);
    hookAs("user1", "post", "n01");
    hookAs("user2", "post", "n02");
    cluster.lsf().finish(new JobId(4711, 0));
    cluster.poll();

    JsonNode job = cluster.query("job", "4711");

    assertThat(job.get("verdict").asText()).isEqualTo("clean");
    assertThat(Answers.rows(job.get("hosts"), "host")).containsExactly("n01");
    assertThat(job.get("earlier_runs")).isEmpty();

    cluster.configureManagement("lsf: {hook_users: [user2]}").poll();
    assertThat(Answers.rows(cluster.query("job", "4711").get("hosts"), "host"))
        .containsExactlyInAnyOrder("n01", "n02");
  }

  /** Calls the privileged half with the variables that sudo would give it. */
  private void hookAs(String user, String stage, String host) {
    String program = SimCluster.BUILT.resolve("libexec/bhealth-hook").toString();
    Ran.run(
            List.of(program, stage, "--config", cluster.host(host).configFile().toString()),
            Map.of("LSB_JOBID", "4711", "SUDO_USER", user, "SUDO_UID", "54321"))
        .ok();
  }

  private void assertPollFailsAt(String command) {
    Ran poll = cluster.bhealth("poll", "--once");
    assertThat(poll.exit()).isEqualTo(1);
    assertThat(poll.stderr()).contains(command).doesNotContain("\tat ");
    assertThat(cluster.closedHosts()).isEmpty();
  }

  private void runJobWithABadCable(String name) {
    cluster.dispatch("4711", "user1", name, "n01", "n02");
    cluster.advance(Duration.ofMinutes(15), 0.4);
    cluster.host("n01").port(0).raise("symbol_error", 500);
    cluster.finish("4711");
  }

  private long symbolErrors() {
    return Answers.port(cluster.query("job", "4711"), "n01", "mlx5_0/1")
        .at("/deltas/symbol_error")
        .asLong();
  }
}
