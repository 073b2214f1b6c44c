package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.store.SweepRow;
import io.bhealth.testing.Corpus;
import io.bhealth.testing.DumpText;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.FabricOdometer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
  private static final String EXAMPLE = "ibdiagnet/cc-manual-example.db_csv";
  private static final String GUID = "0x0002c90300000001";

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
  void theManualsExampleReadsExactlyHoweverItWasSaved() throws Exception {
    String text = Corpus.text(EXAMPLE);
    JsonNode plain = load(text);
    assertThat(plain.get("sections")).hasSize(8).allMatch(count -> count.asInt() == 3);
    List<String> lines = text.lines().dropWhile(line -> !line.contains("cnp_ignored")).toList();
    String[] columns = lines.get(0).split(",", -1);
    for (int row = 0; row < 3; row++) {
      JsonNode read = plain.get("congestion_counters").get(row);
      assertThat(
              Stream.of(columns)
                  .map(name -> read.get(name).asText())
                  .collect(Collectors.joining(",")))
          .isEqualTo(lines.get(row + 1));
    }
    assertThat(plain.at("/findings/0/summary").asText()).isEqualTo("off everywhere");
    String reordered = text.replaceAll("(?m)^([^,\n]+),(.*)$", "$2,$1");
    for (String variant :
        List.of(
            "\uFEFF" + text.replace("\n", "\r\n"),
            text.replace("\n\n", "\n \n"),
            text.toLowerCase(Locale.ROOT),
            text.toUpperCase(Locale.ROOT),
            reordered)) {
      JsonNode read = load(variant);
      for (String field : List.of("sections", "congestion_counters", "findings")) {
        assertThat(read.get(field)).isEqualTo(plain.get(field));
      }
    }
  }

  @Test
  void aTruncatedDumpNamesItsSectionAndStoresNothing() throws Exception {
    String text = DumpText.of(new ScriptedFabric(2).read(Instant.EPOCH));
    for (int cut :
        List.of(
            text.indexOf(DumpText.M_KEY) + 18,
            text.indexOf("END_PORTS"),
            text.indexOf("END_PORTS") + 6)) {
      StoredCluster.Output output =
          cluster.bhealth("import", "ibdiagnet", write(text.substring(0, cut)));
      assertThat(output.exit()).isEqualTo(1);
      assertThat(output.err()).contains("section PORTS", "truncated").doesNotContain("5ec2");
    }
    assertThat(cluster.json("sweep", "list")).isEmpty();
  }

  @Test
  void twoDumpsDifferAsTwoSweepsDoAndAreNeverExamined() throws Exception {
    ScriptedFabric fabric = new ScriptedFabric(2);
    Sweep first = both(fabric, null);
    cluster.pass(10);
    fabric
        .set("leaf1", 2, "symbol_error", 500)
        .link("n3", 1, ScriptedHost.HALF)
        .link("leaf2", 7, ScriptedHost.DOWN);
    both(fabric, first);
    JsonNode fromDumps = cluster.json("sweep", "diff");
    assertThat(fromDumps.at("/to/imported").asBoolean()).isTrue();
    assertThat(fromDumps.get("findings"))
        .hasSize(3)
        .isEqualTo(cluster.json("sweep", "diff", "1", "3").get("findings"));
    assertThat(cluster.bhealth("sweep", "diff", "1", "4").exit()).isEqualTo(2);
    cluster.store.update(
        tables -> tables.sweeps().markExamined(tables.sweeps().find(3).orElseThrow()));
    assertThat(cluster.store.<Optional<SweepRow>>read(tables -> tables.sweeps().nextToExamine()))
        .isEmpty();
  }

  @Test
  void aDumpIsStoredOnceAndInOrder() throws Exception {
    String header = "# Running timestamp : 2026-01-0%d 09:00:00 CET +0100\n";
    String file = write(header.formatted(4) + DumpText.counters(GUID, 0, "5"));
    JsonNode first = cluster.json("import", "ibdiagnet", file);
    assertThat(first.get("time").asText()).isEqualTo("2026-01-04T08:00:00Z");
    assertThat(first.at("/congestion_counters/0/cnp_ignored").isNull()).isTrue();
    assertThat(cluster.text("import", "ibdiagnet", file)).contains("already stored");
    assertThat(
            cluster
                .bhealth(
                    "import",
                    "ibdiagnet",
                    write(header.formatted(3) + DumpText.counters(GUID, 0, "1")))
                .err())
        .contains("oldest first");
    assertThat(cluster.bhealth("import", "ibdiagnet", file, "--time", "2062-01-01T00:00Z").err())
        .contains("future");
  }

  @Test
  void theAuditFindsOneAdapterUnlikeItsPeersAndHidesKeys() throws Exception {
    String adapters =
        DumpText.section(
            "CC_HCA_RP_PARAMETERS",
            "NodeGUID,PortGUID,portNum,rpg_ai_rate",
            Stream.of(1, 2, 3, 4).map(n -> "0x%d,0xa%d,1,%d".formatted(n, n, n == 3 ? 50 : 5)));
    String loop =
        DumpText.section("CC_SWITCH_GENERAL_SETTINGS", "NodeGUID,en", Stream.of("0x9,1"))
            + DumpText.section(
                "CC_HCA_GENERAL_SETTINGS",
                "NodeGUID,portNum,en_react,en_notify",
                Stream.of("0x1,1,0,0"));
    String errors =
        DumpText.section(
            "ERRORS_PORTS_CHECK",
            "Scope,NodeGUID,PortGUID,PortNumber,EventName,Summary",
            Stream.of("PORT,0x1,0xa1,1,BAD,\"wrong, M_Key " + DumpText.M_KEY + "\""));
    assertThat(load(adapters + loop + errors).get("findings").findValuesAsText("detail"))
        .satisfiesExactly(
            off -> assertThat(off).contains("on at the switches and off at the adapters"),
            odd ->
                assertThat(odd)
                    .contains("0x0000000000000003", "rpg_ai_rate is 50 here, and 5 on 3 of 4"),
            own -> assertThat(own).endsWith("wrong, M_Key *"));
  }

  @Test
  void risesJoinTheJobThroughAClearing() throws Exception {
    cluster.host("n1").guid(GUID).load(0.01);
    cluster.run(
        7,
        List.of("n1"),
        () -> {
          for (String dump :
              List.of(
                  DumpText.counters(GUID, 0, "18000000000000000000"),
                  DumpText.counters(GUID, 1, "18000000000030000000"),
                  DumpText.counters(GUID, 0, "20000000"))) {
            load(dump);
            cluster.pass(5);
          }
        });
    JsonNode job = cluster.json("job", "7");
    assertThat(job.at("/congestion_counters/0/deltas/cnp_sent").asLong()).isEqualTo(50_000_000);
    assertThat(job.at("/congestion_counters/0/deltas/cnp_ignored").isNull()).isTrue();
    assertThat(job.get("verdict").asText()).isEqualTo("congested");
    assertThat(cluster.text("job", "7")).contains("cnp_sent +50000000");
  }

  private Sweep both(ScriptedFabric fabric, Sweep previous) {
    FabricReading reading = fabric.read(cluster.clock.instant());
    Sweep sweep = FabricOdometer.advance(previous, reading, false);
    cluster.store.update(tables -> tables.sweeps().add(sweep, Forwarding.NONE, null, null));
    load(DumpText.of(reading));
    return sweep;
  }

  private JsonNode load(String text) {
    try {
      return cluster.json(
          "import", "ibdiagnet", write(text), "--time", cluster.clock.instant().toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(dir, "dump", ".db_csv"), text).toString();
  }
}
