package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Judges;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import io.bhealth.report.HostQuery;
import io.bhealth.report.Repairs;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class ReopeningTest {
  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;
  private ScriptedHost n5;

  @AfterEach
  void close() {
    rig.close();
  }

  private void cluster(String yaml, int minutesAhead) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, yaml);
    n5 = rig.host("n5").guid(fabric.guid("n5")).clockAhead(Duration.ofMinutes(minutesAhead));
    rig.pass(10);
    rig.poll(n5.sample());
  }

  private void closedAtTheHost(String yaml, int minutesAhead) throws Exception {
    cluster(yaml, minutesAhead);
    rig.pass(1);
    rig.poll(n5.raise("symbol_error", 500).sample());
    assertThat(rig.actions()).containsExactly("close n5");
    rig.pass(5);
  }

  private void closedAtTheSwitch(int minutesAhead) throws Exception {
    cluster("", minutesAhead);
    sweep();
    rig.pass(10);
    fabric.set("leaf2", 1, "symbol_error", 500);
    sweep();
    assertThat(rig.actions()).containsExactly("close n5");
    rig.pass(5);
  }

  private void sweep(String... silent) {
    rig.clock.advance(Duration.ofSeconds(5));
    rig.sweep(fabric, silent);
    rig.poll();
  }

  private void verify() {
    rig.poll(n5.beginVerification());
    rig.pass(10);
    rig.poll(n5.endVerification());
  }

  private Repairs repairs() {
    return rig.store.read(
        tables ->
            new HostQuery(tables, Judges.ofHosts(rig.config), rig.clock.instant())
                .report("n5", Instant.EPOCH)
                .repairs());
  }

  private Proof switchEnd() {
    List<Attempt> attempts = repairs().attempts();
    return attempts.get(attempts.size() - 1).switchEnd();
  }

  private void assertStaysClosed(String why) {
    assertThat(rig.actions()).containsExactly("close n5");
    assertThat(repairs().obstacle()).contains(why);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 180, -30})
  void aPassReopensAndSpendsTheYoungRises(int minutesAhead) throws Exception {
    closedAtTheHost("", minutesAhead);
    n5.raise("link_downed", 2);
    verify();
    rig.pass(1);
    rig.poll(n5.sample());
    assertThat(rig.actions()).containsExactly("close n5", "open n5");
    assertThat(rig.commands("badmin hopen").get(0)).contains("verified under load for 10 min");
    assertThat(switchEnd().status()).isEqualTo(Proof.Status.NOT_SWEPT);
  }

  @Test
  void aPassOpensOnlyOnce() throws Exception {
    closedAtTheHost("", 0);
    verify();
    rig.pass(1);
    rig.poll(n5.link(ScriptedHost.HALF).sample());
    rig.pass(1);
    rig.poll(n5.link(ScriptedHost.FULL).sample());
    assertThat(rig.actions()).containsExactly("close n5", "open n5", "close n5");
    assertThat(repairs().obstacle()).contains("the link of mlx5_0/1 has changed");
  }

  @Test
  void aPassFromBeforeTheFaultOpensNothing() throws Exception {
    cluster("", 0);
    verify();
    rig.pass(1);
    rig.poll(n5.raise("symbol_error", 500).sample());
    rig.poll();
    assertStaysClosed("symbol_error has risen");
  }

  @Test
  void onlyTheLatestCountsInWhateverOrderRecordsCome() throws Exception {
    closedAtTheHost("", 0);
    Sample firstStart = n5.beginVerification();
    rig.pass(10);
    Sample pass = n5.endVerification();
    Sample secondStart = n5.load(0).beginVerification();
    rig.pass(10);
    rig.poll(n5.endVerification());
    rig.poll(pass);
    rig.poll(firstStart, secondStart);
    assertStaysClosed("has not passed");
    assertThat(repairs().attempts())
        .map(attempt -> VerificationJudge.judge(attempt).status())
        .containsExactly(Proof.Status.PASSED, Proof.Status.NOT_PROVEN);
  }

  @Test
  void aStalePassOpensNothing() throws Exception {
    closedAtTheHost("", 0);
    Sample start = n5.beginVerification();
    rig.pass(10);
    Sample end = n5.endVerification();
    rig.pass(61);
    rig.poll(start, end);
    assertStaysClosed("older than closing.max_age");
  }

  @Test
  void aHostThatForgotItsBestLinkDoesNotPassBelowIt() throws Exception {
    closedAtTheHost("", 0);
    n5.rebootDiskless().link(ScriptedHost.HALF);
    verify();
    assertStaysClosed("has not passed");
  }

  @Test
  void reopenNeverLeavesItClosed() throws Exception {
    closedAtTheHost("closing: {reopen: never}", 0);
    verify();
    assertThat(rig.actions()).containsExactly("close n5");
  }

  @Test
  void someoneElsesClosureIsTheirs() throws Exception {
    cluster("", 0);
    rig.lsf.closeByAdministrator("n5", "memory test");
    verify();
    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(rig.lsf.status("n5")).isEqualTo("closed_Adm");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 180, -30})
  void waitsForASweepAfterTheEndThatSawThePort(int minutesAhead) throws Exception {
    closedAtTheSwitch(minutesAhead);
    // The sweep that the start asks for comes just after it, with the errors of the repair.
    fabric.set("leaf2", 1, "symbol_error", 900).set("leaf2", 1, "link_downed", 1);
    rig.poll(n5.beginVerification());
    sweep();
    rig.pass(9);
    sweep();
    rig.pass(1);
    rig.poll(n5.endVerification());
    assertStaysClosed("a sweep is awaited");
    sweep("leaf2");
    assertStaysClosed("a sweep is awaited");
    sweep();
    sweep();
    assertThat(rig.actions()).containsExactly("close n5", "open n5");
  }

  @Test
  void oneErrorAtTheSwitchFailsIt() throws Exception {
    closedAtTheSwitch(0);
    sweep();
    verify();
    fabric.set("leaf2", 1, "symbol_error", 501);
    sweep();
    sweep();
    assertStaysClosed("has not passed");
    assertThat(switchEnd())
        .isEqualTo(
            Proof.of(
                Proof.Status.FAILED, "leaf2 port 1: symbol_error +1 in 10 min on an idle link"));
  }

  @Test
  void aRiseInAStepFromWellBeforeCannotTell() throws Exception {
    closedAtTheSwitch(0);
    fabric.set("leaf2", 1, "symbol_error", 600);
    verify();
    sweep();
    assertStaysClosed("has not passed");
    assertThat(switchEnd().status()).isEqualTo(Proof.Status.NOT_PROVEN);
    assertThat(switchEnd().reasons().get(0)).contains("a sweep 5 min before the verification");
  }

  @Test
  void aPinnedCounterAtTheSwitchProvesNothing() throws Exception {
    closedAtTheSwitch(0);
    fabric.set("leaf2", 1, "symbol_error", 65535);
    sweep();
    verify();
    sweep();
    assertStaysClosed("has not passed");
    assertThat(switchEnd().reasons().get(0)).contains("unseen in symbol_error");
  }

  @Test
  void aHostClosedAtTheSwitchNeedsASweepHoweverLongAgoTheLastWas() throws Exception {
    closedAtTheSwitch(0);
    rig.pass(3 * 24 * 60);
    verify();
    assertStaysClosed("a sweep is awaited");
    sweep();
    assertThat(rig.actions()).containsExactly("close n5", "open n5");
  }

  @Test
  void theStartAndTheEndEachAskForOneSweep() throws Exception {
    cluster("", 0);
    List<Boolean> wishes = new ArrayList<>();
    VerificationExaminer examiner = new VerificationExaminer(rig.store, rig.clock);
    for (Sample sample : List.of(n5.beginVerification(), n5.sample(), n5.endVerification())) {
      rig.store.update(
          tables -> new SampleFiler(rig.config.links()).file(tables, sample, rig.clock.instant()));
      wishes.add(examiner.takeSweepWish());
    }
    assertThat(wishes).containsExactly(true, false, true);
  }

  @Test
  void aLinkThatOnlyTheSweepsKnowToBeNarrowFailsIt() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, "");
    sweep();
    fabric.link("leaf2", 1, ScriptedHost.HALF);
    sweep();
    assertThat(rig.actions()).containsExactly("close n5");
    n5 = rig.host("n5").guid(fabric.guid("n5")).link(ScriptedHost.HALF);
    rig.pass(5);
    sweep();
    verify();
    sweep();
    rig.pass(1);
    rig.poll(n5.sample());
    assertStaysClosed("has not passed");
    assertThat(switchEnd().reasons())
        .singleElement()
        .asString()
        .startsWith("leaf2 port 1: the link runs at 200 Gb/s (2X); it has run at");

    fabric.link("leaf2", 1, ScriptedHost.FULL);
    rig.poll(n5.link(ScriptedHost.FULL).sample());
    sweep();
    verify();
    sweep();
    assertThat(rig.actions()).containsExactly("close n5", "open n5");
  }
}
