package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Judges;
import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.model.Words;
import io.bhealth.report.text.JobText;
import io.bhealth.report.text.Style;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueriesTest {
  private static final List<String> ONE = List.of("n001");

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
  void jsonGivesExactDeltasAndNullForWhatIsUnknown() throws IOException {
    cluster.run(7, ONE, () -> cluster.host("n001").raise("symbol_error", 500));
    cluster.lsfSays(7, "DONE", "relax", List.of("n001", "n002"));

    JsonNode job = cluster.json("job", "7");

    assertThat(job.get("verdict").asText()).isEqualTo("errors");
    assertThat(job.at("/hosts/0/seconds").asLong()).isEqualTo(900);
    JsonNode port = job.at("/hosts/0/ports/0");
    assertThat(port.get("rate_gbps").toString()).isEqualTo("400");
    assertThat(port.get("xmit_bytes").asLong()).isEqualTo(25_000_000_000L * 900);
    assertThat(port.at("/deltas/symbol_error").asLong()).isEqualTo(500);
    assertThat(job.at("/hosts/1/state").asText()).isEqualTo("no-record");
    assertThat(job.at("/hosts/1/seconds").isNull()).isTrue();
  }

  @Test
  void aRunWithNoEndGivesLowerBounds() throws IOException {
    cluster.file(cluster.host("n001").start(7));
    cluster.pass(10);
    cluster.file(cluster.host("n001").raise("symbol_error", 200).sample());
    cluster.lsfSays(7, "RUN", "relax", ONE);
    cluster.pass(10);
    cluster.lsfSays(7, "EXIT", "relax", ONE);

    JsonNode port = cluster.json("job", "7").at("/hosts/0/ports/0");

    assertThat(port.get("lower_bounds")).extracting(JsonNode::asText).contains("symbol_error");
    assertThat(port.at("/deltas/link_downed").isNull()).isTrue();
    assertThat(cluster.text("job", "7")).contains("rose by at least 200", "for at least 10 min");
  }

  @Test
  void anEarlierUseOfTheIdHasTheSameShape() throws IOException {
    cluster.run(7, ONE, () -> cluster.host("n001").raise("symbol_error", 500));
    cluster.decide("n001", Decision.Action.CLOSE, "errors");
    cluster.pass(60 * 24 * 30);
    cluster.run(7, ONE, () -> {});

    JsonNode job = cluster.json("job", "7");

    assertThat(job.get("verdict").asText()).isEqualTo("clean");
    assertThat(job.get("actions")).isEmpty();
    JsonNode earlier = job.at("/earlier_runs/0");
    assertThat(earlier.get("verdict").asText()).isEqualTo("errors");
    assertThat(earlier.at("/actions/0/action").asText()).isEqualTo("close");
    assertThat(earlier.properties())
        .extracting(Map.Entry::getKey)
        .isEqualTo(job.properties().stream().map(Map.Entry::getKey).toList());
  }

  @ParameterizedTest
  @CsvSource({"3, errors, 2", "720, clean, 1"})
  void anArrayKeepsItsElementsThroughARequeueButNotThroughAWrap(
      int hours, String verdict, int elements) throws IOException {
    cluster.runElement(new JobId(9, 1), "n001", () -> {});
    cluster.runElement(
        new JobId(9, 2), "n001", () -> cluster.host("n001").raise("symbol_error", 500));
    cluster.pass(hours * 60);
    cluster.runElement(new JobId(9, 1), "n001", () -> {});

    JsonNode array = cluster.json("job", "9");

    assertThat(array.get("verdict").asText()).isEqualTo(verdict);
    assertThat(array.get("elements")).hasSize(elements);
    assertThat(cluster.json("job", "9[2]").get("verdict").asText()).isEqualTo("errors");
  }

  @Test
  void runsByAStrangerAreSetAside() {
    cluster.host("n002").calledBy("user2");
    cluster.run(7, List.of("n001", "n002"), () -> {});
    cluster.run(8, List.of("n002"), () -> {});

    assertThat(cluster.text("job", "7")).contains("Set aside  1 run");
    assertThat(cluster.bhealth("job", "8").exit()).isEqualTo(1);
    assertThat(cluster.bhealth("job", "8").err()).contains("set aside");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"=cmd|' /C calc'!A0", " @SUM(1)", "-1+2", "+a\u001b[2J\r\nb,\"c\"\u009b\u202e"})
  void aHostileJobNameStaysText(String name) throws IOException {
    cluster.run(7, ONE, () -> {});
    cluster.lsfSays(7, "DONE", name, ONE);

    String csv = cluster.text("jobs", "--csv");

    assertThat(cluster.json("job", "7").get("name").asText()).isEqualTo(name);
    assertThat(cluster.text("job", "7") + cluster.text("job", "7", "--json") + csv)
        .matches("[ -~\n]*+");
    var rows =
        CSVFormat.DEFAULT.builder().setHeader().get().parse(new StringReader(csv)).getRecords();
    assertThat(rows)
        .singleElement()
        .satisfies(row -> assertThat(row.get("name")).isEqualTo("'" + Words.printable(name)));
  }

  @Test
  void csvColumnsAreJsonFields() throws IOException {
    cluster.run(7, ONE, () -> {});
    cluster.decide("n001", Decision.Action.HOLD, "cap");

    for (String list : List.of("jobs", "hosts", "actions")) {
      String header = cluster.text(list, "--csv").lines().findFirst().orElseThrow();
      assertThat(cluster.json(list).get(0).properties())
          .extracting(Map.Entry::getKey)
          .contains(header.split(","));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--limit, 0, 3 2 1",
    "--since, 20m, 3 2",
    "--since, 2026-01-05 08:31, 3",
    "--since, 2026-01-05T09:20:00+01:00, 3 2",
    "--since, 2026-01-05 08:20:00 UTC, 3 2",
    "--since, 2026-01-06, ''",
    "--host, N002.example.org, 2",
    "--host, n404, ''",
    "--user, user2, ''",
    "--verdict, 'Errors,idle', 2"
  })
  void jobsAreFiltered(String option, String value, String ids) throws IOException {
    cluster.run(1, ONE, () -> {});
    cluster.run(2, List.of("n002"), () -> cluster.host("n002").raise("symbol_error", 50));
    cluster.run(3, ONE, () -> {});

    assertThat(String.join(" ", cluster.json("jobs", option, value).findValuesAsText("job_id")))
        .isEqualTo(ids);
  }

  @Test
  void aCutListKeepsTheLatestAndSaysSo() throws IOException {
    for (String name : StoredCluster.names(3)) {
      cluster.run(Long.parseLong(name.substring(1)), List.of(name), () -> {});
      cluster.decide(name, Decision.Action.HOLD, "cap");
    }

    assertThat(cluster.json("actions", "--limit", "2").findValuesAsText("host"))
        .containsExactly("n002", "n003");
    for (String list : List.of("jobs", "hosts", "actions")) {
      assertThat(cluster.bhealth(list, "--csv", "--limit", "2").err()).contains("was cut");
      assertThat(cluster.bhealth(list, "--json", "--limit", "3").err()).isEmpty();
    }
  }

  @Test
  void anEmptyListIsAnEmptyArray() {
    for (String list : List.of("jobs", "hosts", "actions")) {
      assertThat(cluster.text(list, "--json")).isEqualTo("[]\n");
    }
  }

  @Test
  void anExemptionIsListedUntilItEnds() throws IOException {
    cluster.each(StoredCluster.names(3), ScriptedHost::sample);

    assertThat(cluster.text("exempt", "n00[12]", "--for", "8h", "--reason", "rack \u001b[2J"))
        .isEqualTo("Exempted n00[12] until 2026-01-05 16:00:00 UTC; it matches 2 known hosts.\n");
    assertThat(cluster.text("exempt", "N003.example.org", "--for", "1d", "--reason", "cable"))
        .contains("1 known host.");
    assertThat(cluster.bhealth("exempt", "gpu*", "--for", "1s", "--reason", "slip").err())
        .contains("no known host matches");
    assertThat(cluster.text("exempt", "--list")).contains("rack ?[2J");

    cluster.pass(8 * 60);
    assertThat(cluster.json("exempt", "--list").findValuesAsText("hosts")).containsExactly("n003");
    cluster.text("exempt", "N003", "--end");
    assertThat(cluster.json("exempt", "--list")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "job 404, 1, no host has sent a record of job 404",
    "job 12x, 2, is not a job id",
    "host n404, 1, no known host",
    "jobs --since 2026-02-30, 2, is neither a duration",
    "jobs --verdict bad, 2, --verdict",
    "jobs --json --csv, 2, not both",
    "hosts --limit -1, 2, 0 or more",
    "exempt n1 --for 8h, 2, --reason",
    "exempt n1 --for 0s --reason x, 2, a second or more",
    "exempt n[ --for 8h --reason x, 2, is not a host pattern",
    "exempt n1 --end, 1, no exemption in force"
  })
  void mistakesAreExplained(String command, int exit, String message) {
    StoredCluster.Output output = cluster.bhealth(command.split(" "));

    assertThat(output.exit()).isEqualTo(exit);
    assertThat(output.err()).contains(message);
    assertThat(output.out()).isEmpty();
  }

  @Test
  void colourAddsNothingButColourAndTimesCarryTheirZone() {
    cluster.run(7, ONE, () -> cluster.host("n001").raise("symbol_error", 500));
    JobAnswer.Single job =
        (JobAnswer.Single)
            cluster.store.read(
                tables ->
                    new JobQuery(tables, Judges.ofJobs(cluster.config), cluster.clock.instant())
                        .find(new JobId(7, 0)));
    ZoneId zone = ZoneId.of("Europe/Berlin");

    String coloured = JobText.of(job, new Style(zone, true), false);

    assertThat(coloured)
        .startsWith("\u001b[1;31mYes")
        .contains("2026-01-05 09:00:00 to 09:15:00 +01:00");
    assertThat(coloured.replaceAll("\u001b\\[[\\d;]+m", ""))
        .isEqualTo(JobText.of(job, new Style(zone, false), false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n003 n001 n002 n007 | n[001-003,007]",
        "n9 n10 n11 login | login,n[9-11]",
        "n099 n100 n1 | n[1,099-100]",
        "r1n1 r1n2 r2n1 | r1n[1-2],r2n1",
        "n1-ib.dc2.org n2-ib.dc2.org | n[1-2]-ib.dc2.org"
      })
  void hostNamesFoldIntoRanges(String names, String folded) {
    assertThat(HostRanges.of(List.of(names.split(" ")))).isEqualTo(folded);
  }

  @Test
  void aCutListOfHostsIsTheStartOfTheWholeOneAndCountsThemAll() throws IOException {
    List<String> names = IntStream.rangeClosed(1, 12).mapToObj(number -> "n" + number).toList();
    cluster.each(names, ScriptedHost::sample);
    cluster.pass(60);
    cluster.host("n11").raise("symbol_error", 500);
    cluster.each(names.subList(1, 12), ScriptedHost::sample);
    cluster.store.update(
        tables ->
            names.forEach(
                name ->
                    tables.hosts().setLsfStatus(name, name.equals("n12") ? "closed_Adm" : "ok")));

    assertThat(cluster.json("hosts", "--limit", "5").findValuesAsText("host").stream().distinct())
        .containsExactly("n11", "n1", "n12", "n2", "n3");
    assertThat(cluster.text("hosts", "--limit", "5"))
        .contains("12 hosts: 1 fail, 1 unknown, 10 ok");
    assertThat(cluster.bhealth("hosts", "--limit", "5").err()).contains("5 of 12 hosts");
  }

  @Test
  void theListOfHostsFindsWhatAHostsOwnReportDoesThroughADayOfErrors() throws IOException {
    ScriptedHost host = cluster.host("n001");
    cluster.file(host.sample());
    for (int step = 0; step < 16; step++) {
      cluster.pass(25);
      // The clock's step must not make earlier errors look old.
      host.clockAhead(Duration.ofHours(step < 14 ? 0 : 5)).raise("symbol_error", 70 - step);
      cluster.file((step % 15 == 0 ? host.raise("link_downed", 1) : host).sample());
    }

    JsonNode findings = cluster.json("host", "n001").get("findings");
    assertThat(findings.findValuesAsText("severity")).containsExactly("fail", "fail");
    assertThat(cluster.json("hosts").at("/0/findings")).isEqualTo(findings);
  }
}
