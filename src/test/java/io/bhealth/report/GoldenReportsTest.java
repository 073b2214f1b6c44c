package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.store.Facts;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole text reports against their files. {@code -Dgolden.update} rewrites those, for review. */
class GoldenReportsTest {
  private static final Path GOLDEN = Path.of("src/test/resources/reports");
  private static final List<String> FOUR = StoredCluster.names(4);

  @TempDir Path dir;
  private StoredCluster cluster;

  @BeforeEach
  void open() throws Exception {
    cluster = new StoredCluster(dir);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void aBadCable() throws IOException {
    cluster.host("n002").guid("0xa088c20300000002");
    cluster.run(
        4711,
        FOUR,
        () -> {
          cluster.host("n002").raise("symbol_error", 500);
          cluster.host("n004").raise("port_rcv_errors", 3);
        });
    cluster.decide("n002", Decision.Action.CLOSE, "mlx5_0/1 symbol_error 500 in 15 min - job 4711");

    job("job-errors", "4711");
    job("job-errors-all", "4711", "--all");
    golden("host", "host", "N002.example.org");
    golden("actions", "actions");
    golden("jobs", "jobs");
  }

  @Test
  void aCleanJobAndAnIdleOne() throws IOException {
    cluster.run(1, FOUR, () -> cluster.host("n004").load(0));
    cluster.run(2, List.of("n004"), () -> {});

    job("job-clean", "1");
    job("job-idle", "2");
  }

  @Test
  void aWarningOnASharedHostThatHadErrorsBefore() throws IOException {
    cluster.file(cluster.host("n001").sample());
    cluster.pass(10);
    cluster.file(cluster.host("n001").raise("symbol_error", 5).start(8));
    cluster.run(7, FOUR, () -> cluster.host("n001").raise("symbol_error", 20));

    job("job-shared", "7");
  }

  @Test
  void likeFindingsFold() throws IOException {
    List<String> many = StoredCluster.names(300);
    cluster.run(
        7,
        many,
        () ->
            many.subList(20, 220)
                .forEach(name -> cluster.host(name).raise("port_xmit_discards", 900)));

    job("job-congested", "7");
    assertThat(cluster.text("job", "7", "--all").lines().filter(line -> line.startsWith("WARN")))
        .hasSize(200);
  }

  @Test
  void aHostThatSentNothingAndOneThatSentNoEnd() throws IOException {
    cluster.each(FOUR.subList(0, 3), host -> host.start(7));
    cluster.pass(15);
    cluster.each(FOUR.subList(0, 2), host -> host.end(7));
    cluster.lsfSays(7, "EXIT", "relax", FOUR);

    job("job-incomplete", "7");
  }

  @Test
  void aJobThatWasRefusedAndNowRuns() throws IOException {
    cluster.file(cluster.host("n009").sample());
    cluster.pass(1);
    cluster.host("n009").link(ScriptedHost.HALF);
    cluster.refuse(7, "n009", "mlx5_0/1 200 Gb/s expected 400");
    cluster.decide("n009", Decision.Action.CLOSE, "mlx5_0/1 200 Gb/s expected 400 - job 7");
    job("job-refused", "7");

    cluster.pass(1);
    cluster.each(FOUR, host -> host.start(7));
    cluster.pass(10);
    cluster.each(FOUR, ScriptedHost::sample);
    cluster.lsfSays(7, "RUN", "relax", FOUR);
    job("job-running", "7");
  }

  @Test
  void aSlowLinkOnAHostThatWasOpenedAgain() throws IOException {
    cluster.file(cluster.host("n003").sample());
    cluster.pass(1);
    cluster.host("n003").link(ScriptedHost.HALF);
    cluster.run(7, FOUR, () -> {});
    cluster.decide("n003", Decision.Action.CLOSE, "mlx5_0/1 200 Gb/s expected 400 - job 7");
    cluster.pass(5);
    cluster.decide("n003", Decision.Action.OPEN, "opened by lsfadmin");

    job("job-degraded", "7");
  }

  @Test
  void anArray() throws IOException {
    for (int index = 1; index <= 6; index++) {
      long errors = index == 4 ? 300 : 0;
      cluster.runElement(
          new JobId(4800, index),
          "n001",
          () -> {
            if (errors > 0) {
              cluster.host("n001").raise("symbol_error", errors);
            }
          });
    }

    job("job-array", "4800");
    cluster.judgeJobs();
    job("job-array", "4800");
  }

  @Test
  void hostsInEveryState() throws IOException {
    List<String> names = StoredCluster.names(11);
    cluster.each(names.subList(0, 10), ScriptedHost::sample);
    cluster.pass(600);
    cluster.each(names.subList(0, 5), host -> host.link(ScriptedHost.HALF).sample());
    cluster.each(names.subList(5, 9), ScriptedHost::sample);
    cluster.file(cluster.host("n011").link(ScriptedHost.DOWN).sample());
    cluster.lsfLists("ok", names.toArray(String[]::new));
    cluster.decide("n001", Decision.Action.CLOSE, "mlx5_0/1 200 Gb/s expected 400");
    cluster.decide("n002", Decision.Action.HOLD, "cap of 1 host reached");
    cluster.decide("n003", Decision.Action.WOULD_CLOSE, "mlx5_0/1 200 Gb/s expected 400");
    cluster.decide("n004", Decision.Action.OPEN, "opened by lsfadmin");
    cluster.lsfLists("closed_Adm", "n005", "n009");
    cluster.text("exempt", "n008", "--for", "8h", "--reason", "new cable");
    cluster.store.update(
        tables -> {
          tables.facts().put(Facts.Fact.UNHEARD_HOSTS, "login1");
          tables.rejections().add(cluster.clock.instant(), "x.rec", "bad signature");
        });
    cluster.pass(11);

    golden("hosts", "hosts");
  }

  private void job(String name, String... arguments) throws IOException {
    String text =
        golden(name, Stream.concat(Stream.of("job"), Stream.of(arguments)).toArray(String[]::new));
    assertThat(text.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
  }

  private String golden(String name, String... arguments) throws IOException {
    String text = cluster.text(arguments);
    Path file = GOLDEN.resolve(name + ".txt");
    if (Boolean.getBoolean("golden.update")) {
      Files.createDirectories(GOLDEN);
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
    return text;
  }
}
