package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.CableId;
import io.bhealth.model.Decision;
import io.bhealth.model.HostNote;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.Proof;
import io.bhealth.store.Facts;
import io.bhealth.store.HostNotes;
import io.bhealth.store.Store;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tickets, on two leaves under two spines. */
class TicketTest {
  private static final String MARKUP = "<b id='x'>\u202e\u001b[2J";
  private static final CableId OLD = new CableId("Acme", "OSFP-400G", "MT2049VS01");
  private static final CableId NEW = new CableId("Acme", "OSFP-400G", "MT2611VS77");

  private SweptCluster site;
  private StoredCluster cluster;

  @BeforeEach
  void start(@TempDir Path dir) throws Exception {
    site = new SweptCluster(dir, new ScriptedFabric(2), 8);
    cluster = site.stored;
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void itIsWholeDaysAfterTheClosure() throws Exception {
    site.inventory(
        "Host,Rack,U,Serial,Password\nN2.example.org,R12,17,"
            + MARKUP
            + ",hunter2\nleaf1,R14,42,,\n");
    site.sweepAfter(1);
    report(OLD, ScriptedHost::sample);
    cluster.pass(15);
    cluster.host("n2").raise("symbol_error", 500);
    report(OLD, ScriptedHost::sample);
    cluster.decide("n2", Decision.Action.CLOSE, "mlx5_0/1 symbol_error 500");
    cluster.pass(60);
    cluster.store.update(
        tables ->
            new HostNotes(tables)
                .add(
                    new HostNote(
                        "n2", cluster.clock.instant(), "alice", "INC4411 " + MARKUP, null)));
    cluster.pass(60);
    report(OLD, ScriptedHost::beginVerification);
    cluster.pass(6);
    cluster.host("n2").raise("symbol_error", 3);
    report(OLD, ScriptedHost::endVerification);
    cluster.pass(4 * 24 * 60);
    report(NEW, ScriptedHost::sample);
    assertThat(cluster.json("host", "n2").get("findings")).isEmpty();

    JsonNode ticket = cluster.json("ticket", "N2");

    assertThat(ticket.get("evidence"))
        .extracting(one -> one.get("counter").asText() + " " + one.get("amount"))
        .containsExactly("symbol_error 500");
    assertThat(
            at(
                ticket.at("/cables/0/near"),
                "name",
                "adapter",
                "port",
                "pci_address",
                "rack",
                "position"))
        .isEqualTo("n2 mlx5_0 1 0000:3b:00.0 R12 17");
    assertThat(at(ticket.at("/cables/0/far"), "name", "port", "rack", "position"))
        .isEqualTo("leaf1 2 R14 42");
    assertThat(at(ticket.at("/cables/0"), "module/part", "module/serial", "replaced_module/serial"))
        .isEqualTo("OSFP-400G MT2611VS77 MT2049VS01");
    assertThat(ticket.get("tried").findValuesAsText("kind"))
        .containsExactly("decision", "note", "verification", "change");
    assertThat(ticket.get("proof")).isEqualTo(cluster.json("host", "n2").at("/closure/way_back"));
    assertThat(site.api("/hosts/n2/ticket")).isEqualTo(ticket);
    assertThat(cluster.json("ticket", "leaf1/2")).isEqualTo(ticket);

    String file = cluster.text("ticket", "n2", "--html");
    assertThat(List.of(site.words("ticket", "n2"), file, site.page("/hosts/n2/ticket")))
        .allSatisfy(
            said ->
                assertThat(said)
                    .contains(
                        "needs a repair",
                        "R12",
                        "R14",
                        "MT2611VS77",
                        "note by alice: INC4411",
                        "verify --port mlx5_0/1")
                    .doesNotContain("hunter2", "\u202e", "\u001b"));
    assertThat(file).contains("&lt;b id=").doesNotContain("<b id", "href=\"/", "src=\"/");
  }

  @Test
  void whatIsMissingIsUnknownWithTheWayToLearnIt() throws Exception {
    cluster.file(cluster.host("n1").sample());
    cluster.pass(15);
    cluster.file(cluster.host("n1").raise("symbol_error", 500).sample());
    cluster.decide("n1", Decision.Action.WOULD_CLOSE, "mlx5_0/1 symbol_error 500");
    cluster.pass(3 * 24 * 60);
    cluster.file(cluster.host("n1").start(7));
    cluster.judgeJobs();

    assertThat(site.words("ticket", "n1"))
        .startsWith(
            "WARN: n1 does not fail now, but had a fault at 2026-01-05 08:15:00 UTC, and no repair has been proved since: mlx5_0/1 symbol_error 500")
        .contains(
            "Switch unknown (no sweep",
            "Cable S/N unknown (read its label, or install mlxlink",
            "Position unknown (set inventory_file")
        .contains("`badmin hclose n1`", "Running 7", "verify --port mlx5_0/1");
    assertThat(cluster.json("ticket", "n1").at("/cables/0/far").isNull()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"CLOSE", "HOLD", "WOULD_CLOSE"})
  void aFaultStaysAsPastUntilItsRepairIsProved(Decision.Action action) throws Exception {
    ScriptedHost host = cluster.host("n1").load(0.9);
    cluster.file(host.sample());
    cluster.pass(15);
    cluster.file(host.raise("symbol_error", 500).sample());
    cluster.decide("n1", action, "mlx5_0/1 symbol_error 500");
    if (action == Decision.Action.CLOSE) {
      cluster.pass(1);
      cluster.decide("n1", Decision.Action.OPEN, "opened by root: it can wait");
    }
    cluster.pass(200 * 24 * 60);
    cluster.file(host.sample());
    cluster.lsfLists("ok", "n1");

    JsonNode ticket = cluster.json("ticket", "n1");
    assertThat(ticket.get("evidence")).isEmpty();
    assertThat(at(ticket.at("/past_faults/0"), "time", "outcome", "finding/amount"))
        .isEqualTo("2026-01-05T08:15:00Z unproven 500");
    assertThat(site.words("ticket", "n1"))
        .startsWith("WARN: n1 does not fail now, but had a fault at 2026-01-05 08:15:00 UTC")
        .contains("replace the cable", "Past faults: unproven n1 mlx5_0/1")
        .doesNotContain("FAIL", "opened: opened");
    assertThat(site.page("/hosts/n1/ticket")).contains("Past faults", "no repair has been proved");

    cluster.file(host.beginVerification());
    cluster.pass(6);
    cluster.file(host.raise("symbol_error", 3).endVerification());
    assertThat(cluster.json("ticket", "n1").at("/past_faults/0/outcome").asText())
        .isEqualTo("unproven");

    cluster.pass(2 * 24 * 60);
    cluster.file(host.beginVerification());
    cluster.pass(6);
    cluster.file(host.endVerification());
    cluster.store.update(
        tables ->
            tables
                .verifications()
                .awaitingSweep()
                .forEach(
                    one ->
                        tables
                            .verifications()
                            .setSwitchEnd(one.attempt(), Proof.of(Proof.Status.NOT_SWEPT), 0)));
    cluster.lsfLists("ok", "n1");
    ticket = cluster.json("ticket", "n1");
    assertThat(ticket.get("summary").asText())
        .startsWith("OK: n1 shows no fault now.")
        .contains("proved its repair");
    assertThat(ticket.get("advice")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"WOULD_CLOSE, OK", "CLOSE, WARN"})
  void aLinkThatCameBackAsksForNoRepair(Decision.Action action, String status) throws Exception {
    ScriptedHost host = cluster.host("n1");
    cluster.file(host.sample());
    cluster.pass(15);
    cluster.file(host.link(ScriptedHost.DOWN).sample());
    cluster.decide("n1", action, "mlx5_0/1 link DOWN");
    assertThat(site.words("ticket", "n1"))
        .startsWith("FAIL: n1 needs a repair: mlx5_0/1 link DOWN")
        .doesNotContain("Past faults");
    cluster.pass(2);
    cluster.file(host.link(ScriptedHost.FULL).sample());

    JsonNode ticket = cluster.json("ticket", "n1");

    assertThat(ticket.get("summary").asText()).startsWith(status + ": n1 shows no fault now.");
    assertThat(at(ticket.at("/past_faults/0"), "outcome", "finding/kind"))
        .isEqualTo("came-back link-down");
    assertThat(ticket.get("advice")).isEmpty();
  }

  @Test
  void aHostThatOnlySweepsHaveSeenHasTheSweptLink() throws Exception {
    cluster.store.update(tables -> tables.facts().put(Facts.Fact.UNHEARD_HOSTS, "n6"));
    site.fabric.sweep(cluster.config, cluster.store, cluster.clock.instant());
    cluster.pass(10);
    site.fabric.set("leaf2", 2, "symbol_error", 500);
    site.fabric.sweep(cluster.config, cluster.store, cluster.clock.instant());

    assertThat(
            at(
                cluster.json("ticket", "n6"),
                "evidence/0/amount",
                "cables/0/state",
                "cables/0/far/name"))
        .isEqualTo("500 ACTIVE leaf2");
  }

  @Test
  void oldRisesAreNotRead() throws Exception {
    cluster.file(cluster.host("n1").sample());
    cluster.pass(15);
    cluster.file(cluster.host("n1").raise("symbol_error", 500).sample());
    cluster.decide("n1", Decision.Action.CLOSE, "mlx5_0/1 symbol_error 500");
    cluster.pass(30 * 24 * 60);
    cluster.file(cluster.host("n1").sample());
    JsonNode whole = cluster.json("ticket", "n1");
    String store = cluster.config.store();
    Jdbc.run(Store.isUrl(store) ? store : "jdbc:sqlite:" + store, "UPDATE rise SET body = '{'");

    assertThat(cluster.json("ticket", "n1")).isEqualTo(whole);
  }

  @Test
  void jobsAcrossALinkAreFoundByTheirHostsAlone() throws Exception {
    site.hosts.forEach(
        name -> {
          cluster.host(name).guid(site.fabric.guid(name));
          site.fabric.describe(name, "MT4129 ConnectX7 Mellanox Technologies");
        });
    site.sweepAfter(1);
    cluster.each(List.of("n2", "n6"), host -> host.start(1));
    cluster.each(List.of("n3", "n4"), host -> host.start(2));
    site.sweepAfter(10);
    String store = cluster.config.store();
    Jdbc.run(Store.isUrl(store) ? store : "jdbc:sqlite:" + store, "DELETE FROM sample");

    assertThat(cluster.json("ticket", "leaf1/8").get("running_jobs").findValuesAsText("job_id"))
        .containsExactly("1");
    assertThat(cluster.json("ticket", "leaf1/7").get("running_jobs")).isEmpty();
  }

  @Test
  void aBadInventoryCostsOnlyRackAndPosition() throws Exception {
    site.inventory("n1,R1,3\n");
    site.sweepAfter(1);

    assertThat(site.words("ticket", "n1")).contains("Rack unknown", "is a header", "Switch leaf1");
  }

  @Test
  void theSwitchPortIsKnownAfterSweepsHaveForgottenADeadLink() throws Exception {
    site.sweepAfter(1);
    cluster.host("n6").link(ScriptedHost.DOWN);
    site.fabric.link("leaf2", 2, ScriptedHost.DOWN);
    site.sweepAfter(10);
    site.sweepAfter(8 * 24 * 60);

    assertThat(cluster.json("host", "n6").get("cables")).isEmpty();
    assertThat(at(cluster.json("ticket", "n6").at("/cables/0"), "state", "far/name", "far/port"))
        .isEqualTo("DOWN leaf2 2");
  }

  @Test
  void aLinkBetweenSwitchesHasOneFromEitherEnd() throws Exception {
    site.inventory("switch;rack;position\nLEAF1;R1;40\n" + site.fabric.guid("spine2") + ";R9;20\n");
    site.sweepAfter(1);
    site.fabric.set("leaf1", 8, "symbol_error", 900);
    site.sweepAfter(10);
    site.fabric.link("leaf1", 8, ScriptedHost.DOWN);
    site.sweepAfter(10);
    site.fabric.link("leaf1", 8, ScriptedHost.FULL);
    for (int day = 0; day < 4; day++) {
      site.sweepAfter(24 * 60);
    }
    cluster.each(List.of("n2", "n6"), host -> host.start(1));
    cluster.each(List.of("n3", "n4"), host -> host.start(2));
    site.sweepAfter(10);
    assertThat(cluster.json("fabric").get("findings")).isEmpty();

    JsonNode ticket = cluster.json("ticket", "SPINE2/1");

    assertThat(
            at(
                ticket,
                "subject",
                "cables/0/near/rack",
                "cables/0/far/rack",
                "past_faults/0/finding/amount"))
        .isEqualTo("spine2 port 1 to leaf1 port 8 R9 R1 900");
    assertThat(ticket.get("evidence")).isEmpty();
    assertThat(ticket.get("summary").asText())
        .startsWith("WARN:")
        .contains("had a fault at 2026-01-05 08:11:00");
    assertThat(ticket.get("past_faults"))
        .isEqualTo(cluster.json("ticket", "leaf1/8").get("past_faults"));
    assertThat(ticket.get("running_jobs").findValuesAsText("job_id")).containsExactly("1");
    assertThat(site.words("ticket", "leaf1/8"))
        .contains("Behind it n[1-4]", "saw the link: DOWN", "bhealth sweep diff repaired");
    assertThat(site.api("/fabric/ticket?link=spine2/1")).isEqualTo(ticket);
    assertThat(site.page("/fabric/ticket?link=spine2/1"))
        .contains("href=\"/jobs/1\"", "href=\"/hosts/n3\"", "href=\"/hosts?name=n%5B1-4%5D\"");
  }

  @Test
  void aMistakeGetsASentence() throws Exception {
    site.sweepAfter(1);

    Map.of(
            "n99",
            "no known host",
            "leaf1",
            "add a port's number",
            "leaf1/30",
            "no port 30 in use",
            "leaf7/1",
            "no switch 'leaf7'")
        .forEach(
            (typed, said) -> assertThat(cluster.bhealth("ticket", typed).err()).contains(said));
    assertThat(site.get("/hosts/n99/ticket").statusCode()).isEqualTo(404);
    assertThat(site.get("/fabric/ticket").statusCode()).isEqualTo(400);
  }

  private void report(CableId cable, Function<ScriptedHost, Sample> take) {
    Sample sample = take.apply(cluster.host("n2"));
    PortSample port = sample.ports().get(0);
    PortStatus status =
        port.status()
            .identifiedAs(port.name(), null, "0000:3b:00.0")
            .with(PortTraits.PLAIN.withCable(cable));
    cluster.file(sample.withPorts(List.of(new PortSample(status, port.odometer()))));
  }

  private static String at(JsonNode json, String... paths) {
    return Stream.of(paths)
        .map(path -> json.at("/" + path).asText())
        .collect(Collectors.joining(" "));
  }
}
