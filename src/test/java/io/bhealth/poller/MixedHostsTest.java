package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.spy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Integration
class MixedHostsTest {
  @TempDir Path dir;
  private PollerRig rig;

  @AfterEach
  void close() {
    rig.close();
  }

  private void cluster(String yaml) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, "closing: {max_share: 100%}\n" + yaml);
  }

  private List<String> warned() throws IOException {
    List<String> hosts = new ArrayList<>();
    for (JsonNode host : rig.json("hosts")) {
      if (host.get("health").asText().equals("warn")) {
        hosts.add(host.get("host").asText());
      }
    }
    return hosts;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n1 n2 n3 | n4        |                                    | n4
          n1 n2    | n3 n4     |                                    |
          n1       | n2 n3 n4  |                                    |
          n1 n2 n3 | io1 io2   |                                    |
          n1 n2 n3 | spare     |                                    | spare
          n1 n2 n3 | n4        | links: [{hosts: n4, rate: 200}]    |
          n1 n2 n3 | n4        | groups: [{name: old, hosts: n4}]   |
          """)
  void aHostWarnsIfMostOfItsLikePeersAreFaster(String fast, String slow, String yaml, String warned)
      throws Exception {
    cluster(yaml == null ? "" : yaml);
    rig.poll(
        Stream.concat(
                Stream.of(fast.split(" ")).map(rig::host),
                Stream.of(slow.split(" ")).map(name -> rig.host(name).link(ScriptedHost.HALF)))
            .map(ScriptedHost::sample)
            .toArray(Sample[]::new));
    assertThat(warned()).isEqualTo(Stream.ofNullable(warned).toList());
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void theWarningEndsWhenTheLinkIsMendedOrAccepted() throws Exception {
    cluster("");
    rig.poll(
        rig.host("n1").sample(),
        rig.host("n2").sample(),
        rig.host("n3").sample(),
        rig.host("n4").link(ScriptedHost.HALF).sample(),
        rig.host("n5").link(ScriptedHost.HALF).sample());
    assertThat(warned()).containsExactly("n4", "n5");
    rig.pass(1);
    rig.poll(rig.host("n4").link(ScriptedHost.FULL).sample(), rig.host("n5").accept());
    assertThat(warned()).isEmpty();
  }

  @Test
  void aRunningPollerComparesAgainWhenALinkChanges() throws Exception {
    cluster("");
    Evaluator evaluator = rig.evaluator();
    evaluator.adopt();
    Ingest ingest =
        new Ingest(
            rig.spool.reader(),
            rig.store,
            new SampleFiler(rig.config.links()),
            evaluator,
            rig.clock);
    rig.deliver(
        List.of(
            rig.host("n1").sample(),
            rig.host("n2").sample(),
            rig.host("n3").link(ScriptedHost.HALF).sample()));
    ingest.nextBatch(false);
    evaluator.judgeJobs();
    assertThat(warned()).containsExactly("n3");
    rig.pass(1);
    rig.deliver(List.of(rig.host("n3").link(ScriptedHost.FULL).sample()));
    ingest.nextBatch(false);
    evaluator.judgeJobs();
    assertThat(warned()).isEmpty();
  }

  @Test
  void aRuleThatOnlyWarnsHoldsAtTheSwitchEndToo() throws Exception {
    cluster("links: [{hosts: n1, ports: mlx5_0/1, severity: warn}]");
    ScriptedFabric fabric = new ScriptedFabric(2);
    rig.poll(
        rig.host("n1").guid(fabric.guid("n1")).sample(),
        rig.host("n5").guid(fabric.guid("n5")).sample());
    rig.sweep(fabric);
    rig.pass(5);
    rig.sweep(fabric.set("leaf1", 1, "symbol_error", 500).set("leaf2", 1, "symbol_error", 500));
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n5");
    assertThat(warned()).containsExactly("n1");
  }

  @Test
  void anExemptionBeginsAndEndsByItself() throws Exception {
    cluster("");
    rig.poll(rig.host("n1").sample(), rig.host("n2").sample());
    rig.json("exempt n[1-2] --from 10m --until 20m --reason work");
    rig.pass(5);
    rig.poll(rig.host("n1").link(ScriptedHost.HALF).sample());
    rig.pass(10);
    rig.poll(rig.host("n2").link(ScriptedHost.HALF).sample());
    assertThat(rig.actions()).containsExactly("close n1");
    rig.pass(10);
    rig.poll(rig.host("n2").sample());
    assertThat(rig.actions()).containsExactly("close n1", "close n2");
  }

  @Test
  void aGroupIsEnforcedInAClusterThatIsOnlyObserved() throws Exception {
    cluster("mode: observe\ngroups: [{name: café, hosts: 'n[1-2]', mode: enforce}]");
    rig.poll(rig.host("n1").sample(), rig.host("n3").sample());
    assertThat(rig.closable()).containsExactlyInAnyOrder("n1", "n2");
    rig.pass(1);
    rig.poll(
        rig.host("n1").link(ScriptedHost.HALF).sample(),
        rig.host("n3").link(ScriptedHost.HALF).sample());
    assertThat(rig.actions()).containsExactly("close n1", "would-close n3");
  }

  @Test
  void onlyTheMembersOfAHostGroupAreClosed() throws Exception {
    rig =
        new PollerRig(
            dir, Dialect.LAVA, 8, "closing: {max_share: 100%, hosts: [pilots/, retired]}");
    rig.lsf.addGroup("pilots", false, List.of("n1"));
    rig.poll(rig.host("n1").sample(), rig.host("n2").sample());
    rig.pass(1);
    assertThat(
            rig.poll(
                rig.host("n1").link(ScriptedHost.HALF).sample(),
                rig.host("n2").link(ScriptedHost.HALF).sample()))
        .isTrue();
    assertThat(rig.actions()).containsExactly("close n1", "would-close n2");
  }

  @Test
  void nothingIsClosedWhileLsfCannotSayWhoIsInAGroup() throws Exception {
    cluster("groups: [{name: trial, hosts: pilots, mode: observe}]");
    Lsf lsf = spy(new LsfCommands(rig.config.lsf(), new ProcessRunner()));
    doThrow(new LsfException("no answer")).when(lsf).members("pilots");
    rig.poll(lsf, rig.host("n1").sample());
    rig.pass(1);
    assertThat(rig.poll(lsf, rig.host("n1").link(ScriptedHost.HALF).sample())).isFalse();
    assertThat(rig.actions()).isEmpty();
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aLoadUnderThePollersLeastReopensNothing() throws Exception {
    cluster("verify: {min_load: 50%}");
    ScriptedHost host = rig.host("n1");
    rig.poll(host.sample());
    rig.pass(1);
    rig.poll(host.raise("symbol_error", 500).sample());
    rig.poll(host.load(0.3).beginVerification());
    rig.pass(10);
    rig.poll(host.endVerification());
    assertThat(rig.json("host n1").get("stays_closed_because").asText())
        .contains("verify.min_load (50%)");
    rig.poll(host.load(0.6).beginVerification());
    rig.pass(10);
    rig.poll(host.endVerification());
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }
}
