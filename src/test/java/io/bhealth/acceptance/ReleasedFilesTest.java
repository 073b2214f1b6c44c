package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.cli.Main;
import io.bhealth.host.TestHost;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Delta;
import io.bhealth.model.JobId;
import io.bhealth.model.Notice;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimLsf;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.Released;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Today's code on the files of the release with store version 11: the records that its hooks wrote
 * in the story of {@code released/README.md}, its poller's notice, and a host's state.
 */
class ReleasedFilesTest {
  private static final String FILES = "v11-files.zip";
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Map<String, String> HOSTS_OF_JOBS =
      Map.of(
          "301", "n01", "302", "n01", "303", "n01", "304[1]", "n01", "305", "n01", "306", "n01",
          "310", "n02 n06", "320", "n05", "330", "n06");

  @TempDir Path dir;
  private final ManualClock clock = new ManualClock(START.plus(Duration.ofMinutes(45)));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsGiveTheRightVerdictsInANewStoreOrOnTopOfAnUpgradedOne(boolean upgraded)
      throws IOException {
    SimLsf lsf = new SimLsf(dir.resolve("lsf"), Dialect.IBM);
    IntStream.rangeClosed(1, 20).forEach(number -> lsf.addHost("n%02d".formatted(number)));
    HOSTS_OF_JOBS.forEach(
        (job, hosts) ->
            lsf.run(
                JobId.parse(job).orElseThrow(),
                "user1",
                "normal",
                "solver",
                List.of(hosts.split(" "))));
    LongStream.of(301, 306, 310, 320, 330).forEach(job -> lsf.finish(new JobId(job, 0)));
    Files.writeString(
        dir.resolve("bhealth.yaml"),
        "{key_file: bhealth.key, spool_dir: spool, store: store.db, lsf: {bin_dir: lsf/bin}}");
    Spool spool = spool();
    if (upgraded) {
      Files.write(dir.resolve("store.db"), Released.gunzip("v11-busy.db"));
    } else {
      Released.unzip(FILES, "records/", dir.resolve("spool"));
    }
    Released.unzip(FILES, "later/", dir.resolve("spool"));

    bhealth("poll", "--once");

    assertThat(spool.read(1).deliveries()).isEmpty();
    assertThat(dir.resolve("spool/rejected").toFile().list()).isNullOrEmpty();
    assertThat(
            HOSTS_OF_JOBS.keySet().stream()
                .sorted()
                .map(job -> job + " " + job(job).get("verdict").asText()))
        .containsExactly(
            "301 errors",
            "302 errors",
            "303 errors",
            "304[1] errors",
            "305 errors",
            "306 clean",
            "310 degraded",
            "320 clean",
            "330 clean");
    assertThat(bhealth("job", "301"))
        .contains("local_ack_timeout_err rose by 207 in 45 min at 40% load")
        .contains("shared with jobs 302, 303, 304[1], 305, 306")
        .contains("packet_seq_err 40 in 45 min at 40% load, under the limit");
    assertThat(bhealth("job", "303")).contains("local_ack_timeout_err rose by 182 in 40 min");
    assertThat(bhealth("job", "306")).contains("local_ack_timeout_err 57 in 15 min");
    assertThat(bhealth("job", "310")).contains("n02 mlx5_1/1: link-degraded");
    assertThat(bhealth("job", "320")).containsPattern("Earlier .*errors");
    assertThat(bhealth("job", "330")).contains("1 run opened by a user who does not own this job");
  }

  @Test
  void theNoticeIsReadWhole() throws IOException {
    Spool spool = spool();
    Released.unzip(FILES, "spool/", dir.resolve("spool"));

    Notice notice = spool.readNotice().orElseThrow();

    assertThat(notice.written()).isEqualTo(clock.instant());
    assertThat(notice.closable()).hasSize(19).contains("n01", "n20").doesNotContain("n03");
    assertThat(notice.spent()).containsOnlyKeys("n02");
    assertThat(notice.spent().get("n02").time()).isEqualTo(clock.instant());
  }

  @Test
  void aRunThatTheOldHookOpenedEndsWithItsWholeWindow() throws IOException {
    TestHost host = hostAtMinuteForty();
    host.sim.advance(Duration.ofMinutes(5), 0.4);
    host.sim.port(1).raise("local_ack_timeout_err", 7);

    Sample end = host.end(303).sample();

    RunWindow window = TestHost.window(end);
    assertThat(host.warnings).isEmpty();
    assertThat(window.start().time()).isEqualTo(START.plus(Duration.ofMinutes(5)));
    assertThat(window.length()).isEqualTo(Duration.ofMinutes(40));
    assertThat(TestHost.delta(end, 0, "packet_seq_err")).isEqualTo(Delta.of(35, false));
    assertThat(TestHost.delta(end, 1, "local_ack_timeout_err")).isEqualTo(Delta.of(182, false));
    assertThat(window.ports().get(1).sharedErrors())
        .isEqualTo(Map.of("local_ack_timeout_err", 182L));
    assertThat(window.ports())
        .extracting(port -> port.load(window.length()))
        .containsExactly(0.4, 0.4);
    assertThat(window.sharedWith())
        .extracting(run -> run.job().id())
        .containsExactlyInAnyOrder(301L, 302L, 304L, 305L, 306L);
    assertThat(end.openRuns()).hasSameElementsAs(window.sharedWith());
  }

  @Test
  void theOldStateStillKnowsTheBestLinksAndItsPlaceInTheSequence() throws IOException {
    TestHost host = hostAtMinuteForty();
    JsonNode old = new ObjectMapper().readTree(host.file("state/state.json").toFile());
    host.sim.port(1).link(200, 2);

    Sample next = host.tick().sample();

    assertThat(next.sequence()).isEqualTo(old.get("sequence").asLong() + 1);
    assertThat(next.statuses())
        .extracting(port -> port.expected().rateGbps())
        .containsExactly(200.0, 400.0);
  }

  @ParameterizedTest
  @CsvSource({"116, false", "117, true"})
  void theOldStatesRecentRisesAddUpAtTheGate(long errors, boolean refused) throws IOException {
    TestHost host = hostAtMinuteForty();
    host.sim.advance(Duration.ofMinutes(1), 0.4);
    host.sim.port(0).raise("symbol_error", errors);
    host.allowRefusals();

    assertThat(host.start(307).refusal().isPresent()).isEqualTo(refused);
  }

  private TestHost hostAtMinuteForty() throws IOException {
    TestHost host = new TestHost(dir, 2);
    host.sim.port(0).link(200, 4);
    host.sim.advance(Duration.ofMinutes(40));
    Released.unzip(FILES, "n01/", dir);
    return host;
  }

  private Spool spool() throws IOException {
    Released.unzip(FILES, "key/", dir);
    Path key =
        Files.setPosixFilePermissions(
            dir.resolve("bhealth.key"), PosixFilePermissions.fromString("rw-------"));
    Spool.createDirectory(dir.resolve("spool"));
    return new Spool(dir.resolve("spool"), SiteKey.read(key));
  }

  private JsonNode job(String id) {
    return new Ran(List.of(), 0, bhealth("job", id, "--json"), "").json();
  }

  private String bhealth(String... arguments) {
    StringWriter out = new StringWriter();
    String[] line =
        Stream.concat(
                Stream.of("--config", dir.resolve("bhealth.yaml").toString()), Stream.of(arguments))
            .toArray(String[]::new);
    assertThat(Main.run(line, new PrintWriter(out), new PrintWriter(out), clock))
        .as("%s", out)
        .isZero();
    return out.toString();
  }
}
