package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** Which host a record is from, and which hosts are still there. */
@Integration
class IdentityTest {
  @TempDir Path dir;
  private PollerRig rig;

  private void cluster(Dialect dialect, String yaml) throws Exception {
    rig = new PollerRig(dir, dialect, 4, "closing: {max_share: 100%}\n" + yaml);
  }

  @AfterEach
  void closeStore() {
    rig.close();
  }

  @Test
  void aClosedHostThatTakesAnAliasKeepsItsHistoryAndIsReopened() throws Exception {
    cluster(Dialect.IBM, "");
    rig.lsf.addAlias("node1", "n1");
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample());
    rig.pass(1);
    rig.poll(machine.link(DOWN).sample());
    rig.pass(5);
    rig.poll(as("node1", machine.rebootDiskless().link(FULL).start(7)));
    rig.pass(11);
    rig.poll(as("node1", machine.end(7)));

    assertThat(rig.actions()).containsExactly("close n1", "open n1");
    assertThat(listed()).containsExactly("n2 unknown", "n3 unknown", "n4 unknown", "n1 ok");
    assertThat(rig.json("host node1").path("link_changes").size()).isGreaterThanOrEqualTo(2);
    assertThat(rig.json("job 7").path("verdict").asText()).isEqualTo("clean");
    rig.poll();
    assertThat(rig.closable()).contains("node1").doesNotContain("n1");
  }

  @Test
  void theBestLinkAndAnExemptionOutliveAChangeOfName() throws Exception {
    cluster(Dialect.IBM, "");
    rig.lsf.addAlias("node1", "n1");
    ScriptedHost machine = machine("node1", 1);
    rig.poll(machine.sample());
    rig.json("exempt n1* --for 1h --reason work");
    rig.pass(5);
    rig.poll(as("n1.example", machine.rebootDiskless().link(HALF).sample()));
    assertThat(rig.actions()).isEmpty();
    assertThat(notes("n1")).contains("exempt", "200 Gb/s expected 400");

    rig.pass(60);
    rig.poll(as("n1.example", machine.sample()));
    assertThat(rig.actions()).containsExactly("close node1");
    assertThat(rig.lsf.status("n1")).isEqualTo("closed_Adm");
  }

  @Test
  void errorsThatAnOpeningSpentStaySpentUnderAnotherSpelling() throws Exception {
    cluster(Dialect.LAVA, "");
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample());
    rig.pass(1);
    rig.poll(machine.raise("symbol_error", 500).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.pass(1);
    rig.poll(as("N1.example", machine.raise("symbol_error", 1).sample()));
    assertThat(rig.actions()).containsExactly("close n1", "open n1");

    rig.pass(1);
    rig.poll(as("N1.example", machine.raise("symbol_error", 500).sample()));
    assertThat(rig.actions()).containsExactly("close n1", "open n1", "close n1");
  }

  @Test
  void aPatternGivesLsfsNamesAndAGroupIsNoAlias() throws Exception {
    cluster(Dialect.IBM, "");
    rig.withLsfKeys("host_names: {'*': '*-ib'}");
    rig.lsf.addHost("gpu1-ib");
    rig.lsf.addGroup("login", false, List.of("n1"));
    rig.lsf.addGroup("rack", false, List.of("n2", "n3"));
    List<ScriptedHost> machines =
        List.of(machine("gpu1.example", 1), machine("login", 2), machine("rack", 3));
    rig.poll(machines.stream().map(ScriptedHost::sample).toArray(Sample[]::new));
    rig.pass(1);
    rig.poll(machines.stream().map(machine -> machine.link(DOWN).sample()).toArray(Sample[]::new));

    assertThat(rig.commands("badmin hclose")).singleElement().asString().endsWith(" gpu1-ib");
    assertThat(notes("login")).contains("cannot be closed: LSF does not list it");
  }

  @Test
  void theNamePassesToTheTwinThatIsLeftWithoutTheOthersErrors() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost impostor = machine("n1", 1);
    ScriptedHost real = machine("n1", 2).rebootDiskless();
    rig.poll(impostor.sample(), real.sample());
    rig.pass(1);
    rig.poll(impostor.raise("symbol_error", 500).sample(), real.sample());
    assertThat(rig.closable()).doesNotContain("n1");
    assertThat(notes("n1.twin2")).contains("2 machines report as LSF's host n1");

    rig.pass(5);
    rig.poll(as("n2", impostor.rebootDiskless().sample()));
    rig.poll(real.sample());
    assertThat(rig.actions()).isEmpty();
    assertThat(listed()).containsExactly("n3 unknown", "n4 unknown", "n1 ok", "n2 ok");

    rig.pass(1);
    rig.poll(real.link(DOWN).sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n1", "n1.example"})
  void aReplacedMachineIsTheSameHost(String name) throws Exception {
    cluster(Dialect.IBM, "links: [{hosts: '*', rate: 400}]");
    ScriptedHost machine = respelled(name);
    rig.pass(20);
    rig.poll(as(name, machine.rebootDiskless().guid("0x0000000000000002").link(HALF).sample()));
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n1", "n1.example"})
  void aDisklessHostThatBootsWithoutItsOnlyAdapterIsClosed(String name) throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = respelled(name);
    rig.pass(20);
    machine.rebootDiskless();
    rig.pass(4);
    rig.poll(as(name, machine.sample().withPorts(List.of())));
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aStateRestoredTwiceIsFollowedAndItsRepeatsAreStillRepeats() throws Exception {
    cluster(Dialect.IBM, "");
    List<ScriptedHost> copies = Stream.generate(() -> machine("n1", 1)).limit(3).toList();
    List<Sample> all = new ArrayList<>();
    copies.forEach(copy -> all.add(copy.sample()));
    rig.poll(all.get(0));
    for (ScriptedHost copy : copies) {
      // Each finds the same 50 errors on the adapter.
      copy.raise("symbol_error", 50);
      for (int i = 0; i < 2; i++) {
        rig.pass(1);
        all.add(copy.sample());
        rig.poll(all.get(all.size() - 1));
        assertThat(rig.json("host n1").path("last_sample").asText())
            .isEqualTo(rig.clock.instant().toString());
      }
    }
    rig.poll(all.get(3), all.get(6));
    rig.poll(all.get(5), all.get(8));
    assertThat(rig.json("host n1").path("rises"))
        .extracting(rise -> rise.path("amount").asInt())
        .containsExactly(50);

    rig.pass(1);
    rig.poll(copies.get(2).link(DOWN).sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aHookAccountRunsEveryonesJobs() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = machine("n1", 1).calledBy("lsfhook");
    rig.lsf.run(new JobId(7, 0), "alice", "normal", "solver", List.of("n1"));
    rig.poll(machine.start(7));
    rig.pass(5);
    rig.lsf.finish(new JobId(7, 0));
    rig.poll(machine.end(7));
    assertThat(rig.json("jobs")).isEmpty();

    rig.withLsfKeys("hook_users: [lsfhook]").poll();
    assertThat(rig.json("job 7").path("verdict").asText()).isEqualTo("clean");
  }

  @Test
  void aRetiredHostIsNotClosedOnOldRecordsAndIsTakenUpAgain() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample(), machine("n2", 2).sample());
    rig.lsf.removeHost("n1");
    rig.pass(1);
    rig.poll(machine.link(DOWN).sample());
    rig.poll();
    assertThat(listed()).as("while it reports").contains("n1 fail");
    rig.pass(40);
    rig.poll();
    assertThat(listed()).containsExactly("n2 unknown", "n3 unknown", "n4 unknown");
    assertThat(rig.json("hosts --retired").findValuesAsText("host")).containsOnly("n1");

    rig.lsf.addHost("n1");
    rig.poll();
    assertThat(notes("n1")).contains("no record since it came back");
    assertThat(rig.actions()).isEmpty();
    rig.poll(machine.sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aShortOrEmptyListRetiresNobody() throws Exception {
    cluster(Dialect.IBM, "");
    rig.poll(machine("n1", 1).sample(), machine("n2", 2).sample(), machine("n3", 3).sample());
    rig.pass(120);
    Lsf cutShort =
        Mockito.mock(
            Lsf.class,
            AdditionalAnswers.delegatesTo(new LsfCommands(rig.config.lsf(), new ProcessRunner())));
    Mockito.doReturn(List.of(new LsfHost("n1", "ok"), new LsfHost("n2", "ok")))
        .when(cutShort)
        .hosts();
    rig.poll(cutShort);
    rig.poll(cutShort);
    rig.lsf.silence("bhosts");
    assertThat(rig.poll()).isFalse();
    rig.lsf.restore("bhosts");
    rig.poll();
    Stream.of("n1", "n2", "n3").forEach(rig.lsf::removeHost);
    rig.poll();
    rig.poll();
    assertThat(rig.json("hosts --retired")).isEmpty();

    rig.pass(61);
    rig.poll();
    assertThat(rig.json("hosts --retired")).hasSize(3);
  }

  @Test
  void forgettingLastsUntilTheNextRecordAndLeavesNoClosureUnseen() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost gone = machine("n1", 1);
    ScriptedHost bad = machine("n2", 2);
    rig.poll(gone.sample(), bad.sample());
    rig.pass(1);
    rig.poll(bad.link(DOWN).sample());
    assertThat(rig.text("forget n[1-3]", 1)).contains("bhealth keeps these closed: n2.");
    assertThat(rig.text("forget n1 n9", 1)).contains("no known host matches 'n9'");
    assertThat(rig.json("forget n1,n3").path("forgotten"))
        .extracting(JsonNode::asText)
        .containsExactly("n1", "n3");
    rig.poll();
    assertThat(listed()).containsExactly("n2 fail", "n4 unknown");

    rig.poll(gone.sample(), machine("n3", 3).sample());
    assertThat(listed()).containsExactly("n2 fail", "n4 unknown", "n1 ok", "n3 ok");
  }

  @Test
  void anIncidentDoesNotWaitForHostsThatAreForgotten() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, "mode: observe");
    List<ScriptedHost> machines =
        IntStream.rangeClosed(1, 8).mapToObj(number -> machine("n" + number, number)).toList();
    rig.poll(machines.stream().map(ScriptedHost::sample).toArray(Sample[]::new));
    rig.pass(1);
    rig.poll(machines.stream().map(machine -> machine.link(DOWN).sample()).toArray(Sample[]::new));
    rig.pass(120);
    assertThat(rig.json("incidents --since 1h")).hasSize(1);
    assertThat(rig.json("incidents --until 1h")).hasSize(1);
    assertThat(rig.json("incidents --until 3h")).isEmpty();

    rig.json("forget n*");
    assertThat(rig.json("incidents --since 1h")).isEmpty();
  }

  @Test
  void aHostThatIsNotExpectedToReportGoesToTheEnd() throws Exception {
    cluster(Dialect.IBM, "");
    rig.configure("closing: {hosts: ['n[1-3]']}");
    ScriptedHost machine = machine("n3", 3);
    rig.poll(machine.sample());
    assertThat(listed()).containsExactly("n1 unknown", "n2 unknown", "n3 ok", "n4 unwatched");

    rig.pass(25 * 60);
    rig.poll(machine("n2", 2).sample());
    assertThat(listed()).containsExactly("n3 unknown", "n2 ok", "n1 unwatched", "n4 unwatched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n1", "n1.example"})
  void aClosureForANamesakesFaultIsUndoneWhenTheRealHostReports(String name) throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost real = respelled(name);
    rig.pass(5);
    ScriptedHost bench = machine(name, 2).rebootDiskless();
    rig.poll(bench.sample());
    rig.pass(2);
    rig.poll(bench.raise("symbol_error", 5000).sample());
    assertThat(rig.actions()).containsExactly("close n1");

    rig.pass(3);
    rig.poll(as(name, real.sample()));
    rig.pass(1);
    rig.poll(bench.raise("symbol_error", 5000).sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void aStrangerDoesNotTakeOverAHostThatGainedADomain() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost stranger = machine("n1", 2).rebootDiskless();
    ScriptedHost real = respelled("n1.example");
    rig.pass(5);
    rig.poll(as("n1.example", real.sample()), stranger.sample());
    rig.pass(1);
    rig.poll(as("n1.example", real.sample()), stranger.raise("symbol_error", 900).sample());

    assertThat(rig.actions()).isEmpty();
    assertThat(notes("n1")).contains("2 machines report as LSF's host n1");
  }

  @Test
  void aNewBoardWithAWrongClockIsNoTwin() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample());
    rig.pass(1440);
    rig.poll(machine.link(DOWN).sample());
    rig.pass(30);
    machine.clockAhead(Duration.ofHours(-1)).rebootDiskless().guid("0x00000000000000ff").link(FULL);
    rig.pass(3);
    rig.poll(machine.sample());
    rig.pass(90);
    rig.poll(machine.sample());
    rig.pass(11);
    rig.poll(machine.sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void anOpeningOutlivesAMergeWithAHostThatWasExempt() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample());
    rig.pass(1);
    rig.poll(machine.link(HALF).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.json("exempt * --for 10m --reason work");
    rig.pass(5);
    rig.poll(as("node1", machine.rebootDiskless().sample()));
    rig.pass(11);
    rig.poll();
    rig.lsf.addAlias("node1", "n1");
    rig.pass(11);
    rig.poll(as("node1", machine.sample()));
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void aHostRenamedInLsfTooKeepsItsHistoryUnderTheNewName() throws Exception {
    cluster(Dialect.IBM, "");
    ScriptedHost machine = machine("n1", 1);
    ScriptedHost sound = machine("n2", 2);
    rig.poll(machine.sample(), sound.sample());
    rig.pass(1);
    rig.poll(machine.link(HALF).sample());
    rig.pass(60);
    Stream.of("n1", "n2").forEach(rig.lsf::removeHost);
    Stream.of("c1", "c2").forEach(rig.lsf::addHost);
    rig.poll(
        as("c1", machine.rebootDiskless().sample()), as("c2", sound.rebootDiskless().sample()));

    assertThat(rig.actions()).containsExactly("close c1", "close c1");
    assertThat(rig.lsf.status("c1")).isEqualTo("closed_Adm");
    assertThat(listed()).containsExactly("c1 fail", "n3 unknown", "n4 unknown", "c2 ok");
    assertThat(rig.json("host n1").path("host").asText()).isEqualTo("c1");
  }

  /** A machine that is kept as n1, and now reports under this name. */
  private ScriptedHost respelled(String name) {
    ScriptedHost machine = machine("n1", 1);
    rig.poll(machine.sample());
    rig.pass(1);
    rig.poll(as(name, machine.sample()));
    return machine;
  }

  private ScriptedHost machine(String name, int number) {
    return new ScriptedHost(name, rig.clock).guid("0x%016x".formatted(number));
  }

  private static Sample as(String name, Sample sample) {
    return sample.filedAs(name, sample.epoch());
  }

  private List<String> listed() throws Exception {
    List<String> hosts = new ArrayList<>();
    rig.json("hosts")
        .forEach(
            host -> hosts.add(host.path("host").asText() + " " + host.path("health").asText()));
    return hosts;
  }

  private String notes(String host) throws Exception {
    return rig.json("host " + host).path("notes").toString();
  }
}
