package io.bhealth.lsf;

import static io.bhealth.lsf.Captures.ibm;
import static io.bhealth.lsf.Captures.lava;
import static io.bhealth.lsf.Captures.lavaCommands;
import static io.bhealth.lsf.Captures.said;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.model.LsfHost;
import io.bhealth.testing.Corpus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Captured output of lsid, lsclusters, bhosts and badmin. */
class HostCapturesTest {
  private static final String LONG_NAME = "gpu-node-with-a-long-name-03";

  @ParameterizedTest
  @CsvSource({
    "datadog/lsid.txt, test-cluster, ip-11-21-111-198.ec2.internal, IBM Spectrum LSF Community Edition 10.1.0.15, IBM",
    "ensembl-hive/lsid_10.1.0.0.txt, YODA, hh-yoda-02-02.ebi.ac.uk, IBM Spectrum LSF Standard 10.1.0.0, IBM",
    "ensembl-hive/lsid_10.1.0.6.txt, EBI, ebi-master-001, IBM Spectrum LSF Standard 10.1.0.6, IBM",
    "ensembl-hive/lsid_9.1.2.txt, lsf91_bw3, delpe04.lsf.ibm.com, IBM Platform LSF Standard 9.1.2, IBM",
    "ensembl-hive/lsid_7.0.6.txt, cluster1, hostA, Platform LSF 7 Update 6, IBM",
    "ensembl-hive/lsid_openlava.txt, openlava, node01, openlava project 2.2, LAVA",
    "../lava/lsid.txt, lava, node1, volclava project 2.2, LAVA",
    "../lava/lsid-mbd-down.txt, lava, node1, volclava project 2.2, LAVA",
    "../lava/lsid-mbd-frozen.txt, lava, node1, volclava project 2.2, LAVA"
  })
  void lsid(String file, String name, String master, String product, Dialect dialect)
      throws Exception {
    Cluster cluster = Lsid.parse(ibm(file));
    assertThat(cluster)
        .extracting(Cluster::name, Cluster::master, Cluster::dialect)
        .containsExactly(name, master, dialect);
    assertThat(cluster.product()).startsWith(product);
  }

  @Test
  void lsidThatIsSlurmOrDown() {
    Reply slurm = ibm("ensembl-hive/lsid_slurm_wrapper.txt");
    assertThatThrownBy(() -> Lsid.parse(slurm)).hasMessageContaining("Slurm 20.02.3");
    assertThatThrownBy(() -> Lsid.parse(lava("lsid-all-down"))).hasMessageContaining("LIM is down");
  }

  @ParameterizedTest
  @ValueSource(strings = {"datadog/lsclusters.txt", "datadog/lsclusters_err.txt"})
  void lsclustersTableNamesOnlyThePrimaryAdministrator(String file) throws Exception {
    assertThat(Lsclusters.parse(ibm(file), "test-cluster", "ec2-user")).contains(true);
    assertThat(Lsclusters.parse(ibm(file), "test-cluster", "user1")).isEmpty();
    assertThat(Lsclusters.parse(ibm(file), "another", "ec2-user")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "bhosts-w, ok, ok, ok",
    "bhosts-w-after-mixed, ok, ok, ok",
    "bhosts-w-closed, ok, ok, closed_Adm",
    "bhosts-w-full, closed_Full, closed_Full, closed_Full",
    "bhosts-w-closed-and-full, closed_Full, closed_Full, closed_Adm",
    "bhosts-w-hosts-down, ok, ok, closed_Full",
    "bhosts-w-down-and-closed, closed_Adm, ok, closed_Adm",
    "bhosts-w-closed-after-restart, unavail, ok, unreach",
    "bhosts-w-unavail, unavail, ok, unreach",
    "bhosts-w-unavail-and-closed, unavail, ok, unreach",
    "bhosts-w-recovered, closed_Adm, ok, closed_Adm"
  })
  void bhostsWide(String name, String gpu, String node1, String node2) throws Exception {
    assertThat(Bhosts.parse(lava(name)))
        .containsExactly(
            new LsfHost(LONG_NAME, gpu), new LsfHost("node1", node1), new LsfHost("node2", node2));
  }

  @Test
  void bhostsOfSomeHostsAndOfIbm() throws Exception {
    assertThat(Bhosts.parse(lava("bhosts-group")))
        .containsExactly(new LsfHost("node1", "ok"), new LsfHost("node2", "ok"));
    assertThat(Bhosts.parse(lava("bhosts-w-after-hclose-C")))
        .containsExactly(new LsfHost("node2", "closed_Adm"));
    Reply crlf = ibm("ibm-lsf-kubernetes/bhosts.txt");
    assertThat(Bhosts.parse(crlf))
        .hasSize((int) crlf.stdout().strip().lines().count() - 1)
        .extracting(LsfHost::status)
        .containsOnly("ok", "closed");
  }

  @ParameterizedTest
  @CsvSource({
    "bhosts-l, node1, ok,",
    "bhosts-l-closed, node2, closed_Adm,",
    "bhosts-l-down-and-closed, node2, closed_Adm,",
    "bhosts-l-closed-comment, node2, closed_Adm, gpu 3 failed check",
    "bhosts-l-closed-twice, node2, closed_Adm, first",
    "bhosts-l-closed-after-reconfig, node2, closed_Adm, first"
  })
  void bhostsLong(String name, String host, String status, String comment) throws Exception {
    assertThat(BhostsLong.parse(lava(name), "bhealth"))
        .isEqualTo(Map.of(host, new HostDetail(new LsfHost(host, status), comment, false, false)));
  }

  @ParameterizedTest
  @CsvSource({
    "closed_Adm, bhealth - bad cable, true",
    "closed_Adm, \"bhealth - bad cable\", true",
    "closed_Adm, bhealth says so, false",
    "closed_Adm, was bhealth - now mine, false",
    "closed_Adm, bhealth opened - verified, false",
    "ok, bhealth - bad cable, false",
    "unavail, bhealth - bad cable, false"
  })
  void oursIsClosedAndStartsWithTheMarker(String status, String comment, boolean ours)
      throws Exception {
    String shown =
        lava("bhosts-l-closed-comment")
            .stdout()
            .replace("closed_Adm", status)
            .replace("gpu 3 failed check", comment);
    assertThat(BhostsLong.parse(said(shown), null).get("node2").ours()).isEqualTo(ours);
  }

  @Test
  void aLockThatCannotBeReadIsSomeoneElses() throws Exception {
    String synthetic =
        """
        HOST  n01
        STATUS CPUF
        closed_Adm 1.00

         ADMIN ACTION COMMENTS:
         LockId EventTime Admin Comment
         bhealth Mon Dec  2 19:41:44 lsfadmin "bhealth - bad ca
            ble"
        """;
    assertThat(BhostsLong.parse(said(synthetic), "bhealth").get("n01"))
        .isEqualTo(
            new HostDetail(new LsfHost("n01", "closed_Adm"), "bhealth - bad cable", true, false));
    assertThat(
            BhostsLong.parse(said(synthetic + " bhealth2 ?\n"), "bhealth").get("n01").alsoOthers())
        .isTrue();
  }

  @Test
  void everyFailureOfBhostsOrBadminIsAnExceptionThatQuotesIt() {
    Map<String, Reply> failures = new HashMap<>(lavaCommands("bhosts.*|badmin h(close|open).*"));
    failures.values().removeIf(reply -> reply.status() == 0);
    assertThat(failures).hasSizeGreaterThan(20);
    failures.forEach(
        (name, reply) -> {
          String said = reply.stderr().strip().lines().reduce((first, last) -> last).orElseThrow();
          if (name.startsWith("bhosts")) {
            assertThatThrownBy(() -> Bhosts.parse(reply), name).hasMessageContaining(said);
            assertThatThrownBy(() -> BhostsLong.parse(reply, null), name)
                .hasMessageContaining(said);
          } else {
            assertThatThrownBy(() -> HostControl.confirm(reply, "node2"), name)
                .hasMessageContaining(said)
                .isInstanceOfSatisfying(
                    LsfException.class,
                    e -> assertThat(e.isPermissionDenied()).isEqualTo(name.endsWith("nonadmin")));
          }
          assertThat(reply.rejectsArguments()).as(name).isEqualTo(name.matches("bhosts-(o|json)"));
        });
  }

  @Test
  void badminSucceedsOnlyForTheHostThatWasNamed() throws Exception {
    Map<String, Reply> successes = new HashMap<>(lavaCommands("badmin h(close|open).*"));
    successes.values().removeIf(reply -> reply.status() != 0);
    assertThat(successes).containsKeys("badmin-hopen-full", "badmin-hclose-group");
    for (Reply reply : successes.values()) {
      if (reply.stderr().lines().count() == 1) {
        HostControl.confirm(reply, "node2");
      } else {
        assertThatThrownBy(() -> HostControl.confirm(reply, "node2"))
            .hasMessageContaining("acted on another host");
      }
    }
  }

  @Test
  void aLogSwitchKeepsAClosuresTimeAndAccount() throws Exception {
    Reply history = Captures.said(Corpus.text("lava/live/badmin-hhist-after-log-switch.txt"));
    Reply detail =
        Captures.said(Corpus.text("lava/live/bhosts-l-comment-lost-after-log-switch.txt"));
    assertThat(HostHistory.parse(history, "n03"))
        .containsExactly(new HostEvent(true, "lavaadm", "", false, "Dec 29 03:35:41"));
    assertThat(BhostsLong.parse(detail, null).values())
        .containsExactly(new HostDetail(new LsfHost("n03", "closed_Adm"), null, false, false));
  }

  @Test
  void hostHistory() throws Exception {
    List<HostEvent> events = HostHistory.parse(lava("badmin-hhist-second-comment"), "node2");
    assertThat(events)
        .hasSize(11)
        .startsWith(
            new HostEvent(true, "lavaadm", "", false, "Dec 25 15:22:53"),
            new HostEvent(false, "lavaadm", "", false, "Dec 25 15:22:53"),
            new HostEvent(true, "lavaadm", "bad gpu", false, "Dec 25 15:22:53"),
            new HostEvent(false, "lavaadm", "fixed", false, "Dec 25 15:22:53"),
            new HostEvent(true, "root", "", false, "Dec 25 15:22:54"))
        .endsWith(new HostEvent(true, "lavaadm", "gpu 3 failed check", false, "Dec 25 15:24:37"));
    assertThat(HostHistory.parse(lava("badmin-hhist"), "node2")).isEqualTo(events.subList(0, 10));
    assertThat(HostHistory.parse(lava("badmin-hhist"), "node1")).isEmpty();
  }
}
