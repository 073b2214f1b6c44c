package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Labels;
import io.bhealth.model.Sample;
import io.bhealth.report.replay.Comparison;
import io.bhealth.report.replay.Replay;
import io.bhealth.report.text.ReplayText;
import io.bhealth.report.text.Style;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Integration
class ReplayTest {
  @TempDir Path dir;

  private static final int HOSTS = 8;

  @ParameterizedTest
  @CsvSource({"1, enforce", "2, enforce", "3, observe"})
  void theLivePolicyReproducesTheLiveDecisions(long seed, String mode) throws Exception {
    try (PollerRig rig =
        new PollerRig(dir, Dialect.IBM, HOSTS, "mode: " + mode + "\nclosing: {max_share: 40%}")) {
      Random random = new Random(seed);
      ScriptedFabric fabric = new ScriptedFabric(2);
      Instant halfWay = Instant.EPOCH;
      List<Sample> delayed = new ArrayList<>();
      for (int round = 0; round < Integer.getInteger("replay.rounds", 60); round++) {
        rig.pass(random.nextInt(20) == 0 ? 900 : 1 + random.nextInt(25));
        halfWay = round == 20 ? rig.clock.instant() : halfWay;
        List<Sample> samples = new ArrayList<>(delayed);
        delayed.clear();
        for (int i = 1; i <= HOSTS; i++) {
          ScriptedHost host = rig.host("n" + i).guid(fabric.guid("n" + i));
          if (round > 0) {
            disturb(rig, host, "n" + i, random);
          }
          // A late record's rises are filed anew when it comes, so only whole hosts are held back.
          (i == HOSTS ? delayed : samples).add(host.sample());
        }
        if (round % 3 == 0) {
          fabric.set("leaf2", 1, "symbol_error", 500L * (round / 15));
          rig.sweep(fabric);
        }
        rig.poll(samples.toArray(Sample[]::new));
      }

      Comparison whole = replay(rig, rig.config, Instant.EPOCH);
      assertThat(whole.live()).hasSizeGreaterThan(8);
      assertThat(lines(whole.replayed())).containsExactlyInAnyOrderElementsOf(lines(whole.live()));
      assertThat(whole.count(Comparison.Change.SAME)).isEqualTo(whole.pairs().size());
      JsonNode early = rig.json("replay --until " + halfWay);
      assertThat(Instant.parse(early.get("to").asText())).isEqualTo(halfWay);
      Comparison part = replay(rig, rig.config, halfWay);
      assertThat(part.from()).isEqualTo(halfWay);
      assertThat(lines(part.replayed())).containsExactlyInAnyOrderElementsOf(lines(part.live()));
    }
  }

  private static void disturb(PollerRig rig, ScriptedHost host, String name, Random random) {
    switch (random.nextInt(70)) {
      case 0, 1, 2, 3 -> host.raise("symbol_error", 30 + random.nextInt(150));
      case 4, 5 -> host.raise("link_downed", 1);
      case 6 -> host.link(ScriptedHost.HALF);
      case 7 -> host.link(ScriptedHost.DOWN);
      case 8, 9, 10, 11, 12, 13 -> host.link(ScriptedHost.FULL);
      case 14 -> host.rebootDiskless();
      case 15 -> rig.lsf.closeByAdministrator(name, "memory");
      case 16, 17, 18, 19, 20, 21, 22, 23 -> rig.lsf.openByAdministrator(name);
      case 24 -> rig.lsf.setStatus(name, "unavail");
      case 25, 26, 27, 28, 29, 30, 31 -> rig.lsf.setStatus(name, "ok");
      case 32 -> {
        Instant now = rig.clock.instant();
        rig.store.update(
            tables ->
                tables
                    .exemptions()
                    .add(
                        new Exemption(
                            new HostGlob(name), now, now.plusSeconds(3000), "work", "user1")));
      }
      default -> {}
    }
  }

  @Test
  void otherLimitsAddDropAndMoveClosuresAndChangeNothing() throws Exception {
    try (PollerRig rig =
        new PollerRig(dir, Dialect.IBM, 4, "mode: observe\nclosing: {max_share: 100%}")) {
      rig.poll(
          Stream.of("n1", "n2", "n3", "n4")
              .map(name -> rig.host(name).sample())
              .toArray(Sample[]::new));
      rig.pass(10);
      rig.poll(
          rig.host("n1").raise("symbol_error", 60).sample(),
          rig.host("n2").raise("symbol_error", 60).sample(),
          rig.host("n3").raise("link_error_recovery", 12).sample(),
          rig.host("n4").link(ScriptedHost.HALF).sample());
      rig.pass(10);
      rig.poll(rig.host("n2").raise("symbol_error", 70).sample());
      List<String> before = rig.actions();

      Comparison comparison =
          replay(
              rig,
              policy(
                  "closing: {max_share: 100%}\nlimits: {symbol_error: {fail: 50}, link_error_recovery: {fail: 20}}"),
              Instant.EPOCH);

      assertThat(
              comparison.pairs().stream()
                  .map(pair -> pair.either().host() + " " + Labels.of(pair.change())))
          .containsExactlyInAnyOrder("n1 added", "n2 earlier", "n3 dropped", "n4 same");
      assertThat(ReplayText.of(comparison, new Style(ZoneOffset.UTC, false)))
          .contains(
              "Happened   3 would-close on 3 hosts",
              "Policy     3 close on 3 hosts",
              "1 earlier, 1 added, 1 dropped");
      assertThat(rig.actions()).isEqualTo(before);
      assertThat(rig.commands("badmin")).isEmpty();
    }
  }

  @Test
  void aClosureThatOnlyTheReplayMadeGivesUpItsRoomWhenItsFailurePasses() throws Exception {
    try (PollerRig rig = new PollerRig(dir, Dialect.IBM, 2, "mode: observe")) {
      rig.poll(rig.host("n1").sample(), rig.host("n2").sample());
      rig.pass(5);
      rig.poll(rig.host("n1").raise("symbol_error", 500).sample());
      rig.pass(5);
      rig.poll(rig.host("n2").link(ScriptedHost.HALF).sample());
      rig.pass(60);
      rig.poll();

      assertThat(replay(rig, policy(""), Instant.EPOCH).replayed())
          .extracting(decision -> Labels.of(decision.action()) + " " + decision.host())
          .containsExactly("close n1", "hold n2", "close n2");
    }
  }

  private Config policy(String yaml) throws Exception {
    return ConfigFile.read(Files.writeString(dir.resolve("other.yaml"), yaml));
  }

  private static Comparison replay(PollerRig rig, Config policy, Instant since) {
    return rig.store.read(tables -> new Replay(tables, policy).since(since)).orElseThrow();
  }

  private static List<String> lines(List<Decision> decisions) {
    return decisions.stream()
        .map(
            decision ->
                decision.time()
                    + " "
                    + decision.action()
                    + " "
                    + decision.host()
                    + " "
                    + decision.reason())
        .toList();
  }
}
