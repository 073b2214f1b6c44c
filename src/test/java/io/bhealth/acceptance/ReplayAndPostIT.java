package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One history through the built commands: its verdicts are posted, and it is replayed. */
class ReplayAndPostIT {
  private static final String STRICTER = "limits: {symbol_error: {warn: 10, fail: 20}}\n";

  @TempDir static Path folder;
  private static SimCluster cluster;

  @BeforeAll
  static void oneHostFailsAndOneWarns() {
    cluster =
        new SimCluster(folder, 3)
            .configure("closing: {max_share: 100%}")
            .configureManagement("lsf: {bpost: true}");
    cluster.start("1", "n01");
    cluster.start("2", "n02");
    cluster.start("3", "n03");
    cluster.advance(Duration.ofMinutes(15), 0.4);
    cluster.host("n01").port(0).raise("symbol_error", 500);
    cluster.host("n02").port(0).raise("symbol_error", 25);
    List.of("1", "2", "3").forEach(cluster::finish);
    cluster.poll();
    cluster.poll();
  }

  @Test
  void eachJobThatIsNotCleanIsPostedOnceAcrossTwoPollers() {
    assertThat(cluster.lsf().calls().stream().filter(call -> call.startsWith("bpost")))
        .satisfiesExactlyInAnyOrder(
            call -> assertThat(call).contains("errors - n01", "symbol_error 500").endsWith(" 1"),
            call -> assertThat(call).contains("n02", "symbol_error 25").endsWith(" 2"));
  }

  @Test
  void theLivePolicyGivesTheLiveDecisions() {
    JsonNode replay = cluster.query("replay", "--policy", cluster.configFile().toString());

    assertThat(replay.get("live").findValuesAsText("host")).containsOnly("n01");
    assertThat(replay.get("replayed").findValuesAsText("host")).containsOnly("n01");
    assertThat(replay.get("differences")).isEmpty();
  }

  @Test
  void aStricterPolicyAddsAHostAndAsksNothingOfLsf() throws IOException {
    List<String> calls = cluster.lsf().calls();

    Ran ran = replay("strict.yaml", Files.readString(cluster.configFile()) + STRICTER).ok();

    assertThat(ran.stdout())
        .containsPattern("n01 +same +close")
        .containsPattern("n02 +added .*symbol_error 25");
    assertThat(ran.stderr()).isEmpty();
    assertThat(cluster.lsf().calls()).isEqualTo(calls);
  }

  @Test
  void aPolicyOfLimitsAloneSaysWhatElseItChanges() throws IOException {
    Ran ran = replay("limits.yaml", STRICTER).ok();

    assertThat(ran.stderr()).contains("leaves out closing.max_share", "defaults");
  }

  @Test
  void aMissingOrBadPolicyIsAUsageErrorThatNamesTheFile() throws IOException {
    Ran missing = cluster.bhealth("replay", "--policy", folder.resolve("none.yaml").toString());
    Ran bad = replay("bad.yaml", "limits: {symbol_error: {fail: lots}}");

    assertThat(List.of(missing, bad)).allMatch(ran -> ran.exit() == 2 && ran.stdout().isEmpty());
    assertThat(missing.stderr()).contains("none.yaml", "--policy");
    assertThat(bad.stderr()).contains("bad.yaml", "lots");
  }

  private static Ran replay(String name, String policy) throws IOException {
    Path file = Files.writeString(folder.resolve(name), policy);
    return cluster.bhealth("replay", "--policy", file.toString(), "--since", "30d");
  }
}
