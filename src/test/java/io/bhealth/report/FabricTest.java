package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.Finding;
import io.bhealth.poller.SweepExaminer;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The list of bad links, on three leaves under two spines. */
class FabricTest {
  private SweptCluster site;
  private StoredCluster cluster;
  private ScriptedFabric fabric;

  @BeforeEach
  void start(@TempDir Path dir) throws Exception {
    site = new SweptCluster(dir, new ScriptedFabric(3), 12);
    cluster = site.stored;
    fabric = site.fabric;
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void whatWasNotMeasuredIsNeverOk() {
    assertThat(site.words("fabric")).startsWith("UNKNOWN: the fabric has not been swept");
    assertThat(cluster.bhealth("fabric", "--csv").err()).contains("has not been swept");
    ScriptedFabric.store(
        cluster.store, fabric.read(cluster.clock.instant()), fabric.forwarding(), null, null);
    assertThat(site.words("fabric")).contains("shows here once `bhealth poll` has read it");
    new SweepExaminer(cluster.config, cluster.store).examineNew();
    assertThat(site.words("fabric")).startsWith("UNKNOWN:").contains("It is the first");
    site.sweepAfter(10);
    assertThat(site.words("fabric"))
        .startsWith("OK:")
        .contains("sweep of 2026-01-05 08:10:00 UTC", "ok: 5 of 5");
    site.sweepAfter(10, "leaf3");
    assertThat(site.words("fabric")).startsWith("UNKNOWN:").contains("partial", "not reached");
    site.sweepAfter(10);
    cluster.pass(25 * 60);
    assertThat(site.words("fabric")).startsWith("UNKNOWN:").contains("out of date");
  }

  @Test
  void aBadLinkLeadsToItsHostsAndJobsInTheCommandAndOnThePage() throws Exception {
    site.sweepAfter(1);
    cluster.run(
        1, List.of("n1", "n2", "n5", "n6"), () -> fabric.set("leaf1", 8, "symbol_error", 900));
    cluster.run(
        2, List.of("n7", "n8", "n9", "n10"), () -> cluster.host("n9").raise("symbol_error", 500));
    site.sweepAfter(1);

    JsonNode findings = cluster.json("fabric").get("findings");
    assertThat(findings)
        .extracting(
            one ->
                one.get("switch").asText()
                    + "/"
                    + one.get("switch_port")
                    + " "
                    + one.get("hosts")
                    + " "
                    + one.get("jobs"))
        .containsExactly(
            "leaf1/8 [\"n1\",\"n2\",\"n3\",\"n4\"] [\"1\"]", "leaf3/1 [\"n9\"] [\"2\"]");
    assertThat(site.api("/fabric").at("/findings/items")).isEqualTo(findings);
    assertThat(site.api("/fabric").at("/switches/items"))
        .isEqualTo(cluster.json("fabric").get("switches"));
    assertThat(site.words("fabric"))
        .startsWith("FAIL: 2 bad links (1 between switches).")
        .contains(
            "Jobs that met it: 1 Hosts behind it: n[1-4]",
            "`bhealth ticket leaf1/8`",
            "`bhealth ticket n9`");
    assertThat(cluster.json("jobs", "--link", "leaf1/8").findValuesAsText("job_id"))
        .containsExactly("1");
    assertThat(cluster.text("fabric", "--csv").lines().toList().get(1))
        .startsWith("fail,physical-errors,leaf1,8,")
        .endsWith(",n1; n2; n3; n4,1");
    assertThat(site.page("/fabric"))
        .contains(
            "href=\"/jobs/1\"",
            "href=\"/hosts/n4\"",
            "href=\"/hosts/n9/ticket\"",
            "class=\"line bad\"");
  }

  @Test
  void aCableWithErrorsAtBothEndsIsOneBadLink() throws Exception {
    site.sweepAfter(1);
    fabric.set("leaf1", 8, "symbol_error", 900).set("spine2", 1, "symbol_error", 700);
    site.sweepAfter(10);

    List<Finding> findings =
        cluster.store.read(
            tables ->
                new FabricQuery(cluster.config.limits()).listed(tables, List.of()).findings());

    assertThat(findings).hasSize(2);
    assertThat(BadLink.among(findings)).containsExactly(findings.get(0));
    assertThat(site.words("fabric")).startsWith("FAIL: 1 bad link (1 between switches).");
  }

  @Test
  void notesOnALinkAndOnAHostShowBesideTheirCables() throws Exception {
    site.sweepAfter(1);
    fabric.set("leaf1", 8, "symbol_error", 900).set("leaf3", 1, "symbol_error", 500);
    site.sweepAfter(10);

    assertThat(site.words("note", "spine2/1", "INC5 `<b>`"))
        .startsWith("Noted on spine2 port 1 to leaf1 port 8.");
    assertThat(site.words("note", "leaf3/1", "INC6")).startsWith("Noted on n9.");

    assertThat(cluster.json("fabric").get("findings"))
        .extracting(
            one -> one.get("switch").asText() + " " + one.get("remarks").findValuesAsText("text"))
        .containsExactly("leaf1 [INC5 `<b>`]", "leaf3 [INC6]");
    assertThat(site.words("fabric")).contains("Noted: \"INC5 `<b>`\"", "Noted: \"INC6\"");
    assertThat(site.page("/fabric")).contains("INC5 `&lt;b&gt;`", "INC6");
    assertThat(cluster.json("ticket", "leaf1/8").at("/tried/0/text").asText())
        .isEqualTo("INC5 `<b>`");
    assertThat(site.words("ticket", "leaf1/8"))
        .contains("stays there for 24 h", "bhealth note leaf1/8");
    assertThat(site.words("note", "leaf1/8")).contains("leaf1 port 8 to spine2 port 1", "INC5");
    assertThat(site.words("note", "leaf1/8", "--clear")).startsWith("Cleared 1 note.");
    assertThat(site.words("fabric")).contains("INC6").doesNotContain("INC5");
  }

  @Test
  void aNearMissGetsTheCommandThatWasMeant() throws Exception {
    site.sweepAfter(1);
    fabric.set("leaf1", 8, "symbol_error", 900);
    site.sweepAfter(10);

    assertThat(cluster.bhealth("fabric", "n6").err()).contains("`bhealth host n6`");
    assertThat(site.get("/fabric?switch=n6").statusCode()).isEqualTo(404);
    assertThat(
            List.of(
                cluster.bhealth("ticket", "leaf1").err(),
                cluster.bhealth("note", "leaf1", "x").err()))
        .allSatisfy(said -> assertThat(said).contains("as in leaf1/8", "`bhealth fabric leaf1`"));
    assertThat(cluster.bhealth("note", "n99", "x").err()).contains("no known host");
    assertThat(cluster.json("ticket", "leaf1", "8"))
        .isEqualTo(cluster.json("ticket", "leaf1", "port", "8"))
        .isEqualTo(cluster.json("ticket", "leaf1/8"));
    assertThat(cluster.bhealth("ticket", "n1", "n2").exit()).isEqualTo(2);
  }

  @Test
  void quietSweepsDoNotClearALinkAtOnce() throws Exception {
    site.sweepAfter(1);
    fabric.set("leaf1", 8, "symbol_error", 900);
    site.sweepAfter(10);
    site.sweepAfter(10);
    assertThat(listed()).containsExactly("fail physical-errors");
    site.sweepAfter(48 * 60);
    assertThat(listed()).containsExactly("warn physical-errors");
    site.sweepAfter(48 * 60);
    assertThat(listed()).isEmpty();
  }

  @Test
  void aLinkThatIsDownStaysListedUntilItIsSeenUp() throws Exception {
    site.sweepAfter(1);
    fabric.link("leaf2", 7, ScriptedHost.DOWN);
    site.sweepAfter(9);
    site.sweepAfter(5 * 24 * 60);
    assertThat(cluster.json("fabric").at("/findings/0/since").asText())
        .isEqualTo("2026-01-05T08:10:00Z");
    site.sweepAfter(10, "leaf2", "spine1");
    assertThat(listed()).containsExactly("fail link-down");
    assertThat(site.words("fabric")).contains("reached neither end");
    fabric.link("leaf2", 7, ScriptedHost.FULL);
    site.sweepAfter(10);
    assertThat(listed()).isEmpty();
  }

  @Test
  void aSwitchIsFoundAsPeopleWriteItAndShowsItsPorts() throws Exception {
    fabric
        .describe("leaf2", "MF0;Rack2:MQM9700/U1")
        .describe("spine1", "=Quantum")
        .describe("spine2", "=Quantum");
    site.sweepAfter(1);
    String guid = fabric.guid("leaf2");
    for (String typed :
        List.of(
            "rack2",
            "mf0;rack2:mqm9700/u1",
            guid.toUpperCase(Locale.ROOT),
            guid.substring(2),
            "0x9")) {
      assertThat(cluster.json("fabric", typed).at("/switch/guid").asText())
          .as(typed)
          .isEqualTo(guid);
    }
    assertThat(cluster.text("fabric", "rack2", "--csv"))
        .contains(
            "\n1,ACTIVE,400,4X,n5 mlx5_0,1,n5,false,\n", "\n7,ACTIVE,400,4X,'=Quantum,2,,false,\n");
    assertThat(site.page("/fabric?switch=RACK2"))
        .contains("href=\"/hosts/n8\"", "href=\"/fabric?switch=" + fabric.guid("spine1"));
    assertThat(cluster.bhealth("fabric", "=quantum").err()).contains("2 switches are named");
    assertThat(cluster.bhealth("fabric", "leaf9").exit()).isEqualTo(1);
  }

  private List<String> listed() throws Exception {
    return cluster
        .json("fabric")
        .get("findings")
        .valueStream()
        .map(one -> one.get("severity").asText() + " " + one.get("kind").asText())
        .toList();
  }
}
