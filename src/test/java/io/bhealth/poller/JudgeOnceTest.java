package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.spy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.judge.JobJudge;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.report.HostQuery;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is judged, when, and who reads it. */
@Integration
class JudgeOnceTest {
  @TempDir Path dir;
  private PollerRig rig;
  private ScriptedHost n1;
  private ScriptedHost n2;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 20, "");
    n1 = rig.host("n1");
    n2 = rig.host("n2");
    rig.poll(n1.sample(), n2.sample());
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aRaisedLimitChangesTheListAndTheReportTogether() throws Exception {
    Sample start = n1.start(7);
    rig.pass(10);
    rig.poll(start, n1.raise("symbol_error", 50).end(7));

    rig.configure("limits: {symbol_error: {warn: 100}}\n");
    assertThat(verdictsOfListAndReport()).containsExactly("errors", "errors");
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("warn");

    rig.poll();
    assertThat(verdictsOfListAndReport()).containsExactly("clean", "clean");
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("ok");
  }

  @Test
  void noiseOnACrowdedHostHasNoJobJudgedUntilItReachesALimit() throws Exception {
    take(LongStream.rangeClosed(1, 128).mapToObj(n1::start).toList());
    for (int minute = 0; minute < 70; minute++) {
      rig.pass(1);
      rig.deliver(List.of(n1.raise("packet_seq_err", 1).sample()));
      rig.ingest(false);
    }
    assertThat(staleJobs()).isZero();

    rig.pass(1);
    take(List.of(n1.raise("packet_seq_err", 41).sample()));

    assertThat(rig.json("jobs --limit 200").findValuesAsText("verdict"))
        .hasSize(128)
        .containsOnly("errors");
    JsonNode finding = rig.json("job 128").get("findings").get(0);
    assertThat(finding.get("amount").asLong()).isEqualTo(111);
    assertThat(finding.get("worst_hour").asLong()).isEqualTo(100);
    assertThat(finding.get("attribution").asText()).isEqualTo("shared");
    assertThat(rig.store.<List<Rise>>read(tables -> tables.rises().since("n1", Instant.EPOCH)))
        .allSatisfy(rise -> assertThat(rise.runs()).hasSize(128));
  }

  @Test
  void aRunningJobThatBeginsToWaitIsCongestedInTheListToo() throws Exception {
    take(List.of(n1.start(7)));
    rig.pass(10);
    take(List.of(n1.raise(Counter.XMIT_WAIT, 100_000_000_000L).sample()));

    assertThat(verdictsOfListAndReport()).containsExactly("congested", "congested");
  }

  @Test
  void aLongRunIsJudgedFromItsProgressAndNotFromItsStart() throws Exception {
    take(List.of(n1.start(7)));
    List<Sample> day = new ArrayList<>();
    for (int step = 0; step < 288; step++) {
      rig.pass(5);
      day.add(n1.raise("packet_seq_err", step == 10 ? 200 : 1).sample());
    }
    take(day);
    // Were the day's rises read again, the job would now be unknown.
    damage("UPDATE rise SET body = '{' WHERE sequence < 200");

    rig.pass(5);
    take(List.of(n1.raise("packet_seq_err", 3).end(7)));

    JsonNode finding = rig.json("job 7").get("findings").get(0);
    assertThat(finding.get("amount").asLong()).isEqualTo(490);
    assertThat(finding.get("worst_hour").asLong()).isEqualTo(211);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void judgingAlongTheWayGivesWhatJudgingAtTheEndDoes(int seed) throws Exception {
    Random random = new Random(seed);
    List<Sample> late = new ArrayList<>();
    take(List.of(n1.start(1), n1.start(2), n1.start(3)));
    for (int turn = 0; turn < 12; turn++) {
      List<Sample> records = new ArrayList<>();
      for (int step = random.nextInt(60); step >= 0; step--) {
        rig.pass(1 + random.nextInt(8));
        n1.link(random.nextInt(90) == 0 ? ScriptedHost.HALF : ScriptedHost.FULL);
        n1.raise("packet_seq_err", 1 + random.nextInt(random.nextInt(50) == 0 ? 150 : 5));
        (random.nextInt(15) == 0 ? late : records)
            .add(random.nextInt(9) == 0 ? n1.raise("symbol_error", 4).sample() : n1.sample());
      }
      records.add(turn == 6 ? n1.end(3) : n1.sample());
      if (turn % 3 == 2) {
        records.addAll(late);
        late.clear();
      }
      take(records);
    }
    take(List.of(n1.end(1)));

    for (long job = 1; job <= 3; job++) {
      JobId id = new JobId(job, 0);
      List<Finding> stored =
          rig.store.read(
              tables ->
                  tables.judgements().of(tables.jobs().uses(id).get(0)).orElseThrow().get(0L));
      damage("UPDATE run SET progress = NULL WHERE sequence = " + (job + 1));
      assertThat(stored)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(rig.job(job).get(0).findings());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rise", "sample"})
  void aDamagedRowMakesItsHostAndJobUnknownAndNoOther(String table) throws Exception {
    Sample start = n1.start(7);
    rig.pass(5);
    rig.deliver(List.of(start, n1.raise("symbol_error", 3).sample()));
    rig.ingest(false);
    damage("UPDATE " + table + " SET body = substr(body, 1, 20) WHERE host = 'n1'");

    assertThat(rig.poll(n2.link(ScriptedHost.DOWN).sample())).isTrue();

    assertThat(rig.actions()).containsExactly("close n2");
    rig.poll();
    assertThat(rig.closable()).contains("n3").doesNotContain("n1");
    for (JsonNode report :
        List.of(rig.json("hosts --host n1").get(0), rig.json("host n1"), rig.json("job 7"))) {
      assertThat(report.get("findings"))
          .singleElement()
          .satisfies(
              finding ->
                  assertThat(finding.get("message").asText())
                      .contains("a stored " + table + " of n1 is damaged"));
    }
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("unknown");
    assertThat(verdictsOfListAndReport()).containsExactly("incomplete", "incomplete");
    assertThat(rig.json("doctor --role management", 1).get("checks"))
        .filteredOn(check -> check.get("check").asText().equals("store"))
        .singleElement()
        .satisfies(
            check -> {
              assertThat(check.get("status").asText()).isEqualTo("fail");
              assertThat(check.get("message").asText())
                  .contains("n1 cannot be judged", "job 7 cannot be judged")
                  .doesNotContain("n2");
            });
  }

  @Test
  void theRecordAfterADamagedSampleMendsItsHostAndCountsNothingTwice() throws Exception {
    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 70).sample());
    damage("UPDATE sample SET body = substr(body, 1, 20) WHERE host = 'n1'");

    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 1).sample());

    assertThat(rig.json("host n1").get("findings"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.get("amount").asLong()).isEqualTo(71));
  }

  @Test
  void aDamagedStandingMakesItsHostUnknownUntilAnExemptionEnds() throws Exception {
    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 500).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    damage("UPDATE host SET spent = substr(spent, 1, 20) WHERE name = 'n1'");

    rig.poll(n2.link(ScriptedHost.DOWN).sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1", "close n2");
    assertThat(rig.json("hosts --host n1").get(0).get("health").asText()).isEqualTo("unknown");

    rig.json("exempt n1 --for 1s --reason mending");
    rig.pass(1);
    rig.poll();
    assertThat(rig.json("hosts --host n1").get(0).get("health").asText()).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(strings = {"decision", "job_finding", "rise", "link_change"})
  void noListFailsForADamagedRow(String table) throws Exception {
    Sample start = n1.start(7);
    rig.pass(5);
    rig.poll(start, n1.raise("symbol_error", 500).end(7));
    damage("UPDATE " + table + " SET body = substr(body, 1, 20) WHERE host = 'n1'");

    assertThat(rig.json("actions").findValuesAsText("action")).containsExactly("close");
    assertThat(rig.json("hosts --host n1").get(0).get("health").asText()).isEqualTo("fail");
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("fail");
    assertThat(verdictsOfListAndReport()).containsExactly("errors", "errors");
    assertThat(rig.json("suspects").isArray()).isTrue();
  }

  @Test
  void aHostThatCannotBeClosedIsNamedUntilItIs() throws Exception {
    Supplier<List<String>> caveats =
        () ->
            rig.store.read(
                tables ->
                    new HostQuery(tables, Judges.ofHosts(rig.config), rig.clock.instant())
                        .caveats());
    rig.lsf.fail("badmin");
    rig.poll(n1.link(ScriptedHost.DOWN).sample());
    assertThat(caveats.get()).singleElement().asString().startsWith("badmin fails on n1");

    rig.lsf.restore("badmin");
    rig.poll();
    assertThat(caveats.get()).isEmpty();
  }

  @Test
  void aFailureStandsForAllOfAMaxAgeOfDays() throws Exception {
    rig.configure("mode: observe\nclosing: {max_age: 3d}\n");
    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 500).sample());

    rig.pass(71 * 60);
    rig.poll(n1.sample());
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("fail");

    rig.pass(2 * 60);
    rig.poll(n1.sample());
    assertThat(rig.json("host n1").get("health").asText()).isEqualTo("ok");
  }

  @Test
  void theNewestRecordGoesAheadOfABacklogWhichThenCountsEachRiseOnce() throws Exception {
    // n1's burst is long past, and must not close it for being found in a gap.
    rig.deliver(tenHours(minute -> minute == 5 ? n1.raise("symbol_error", 5_000) : n1));

    assertThat(rig.ingest(true).records()).isEqualTo(2);
    closingRound();
    assertThat(rig.actions()).containsExactly("close n2");

    drain();
    assertThat(rig.actions()).containsExactly("close n2");
    assertThat(rig.json("host n1").get("rises").findValuesAsText("amount")).containsExactly("5000");
    assertThat(
            rig.store.<List<LinkChange>>read(
                tables -> tables.linkChanges().since("n2", Instant.EPOCH)))
        .filteredOn(LinkChange::isMaterial)
        .extracting(change -> change.at().time())
        .containsExactly(rig.clock.instant().minus(Duration.ofMinutes(9)));
  }

  @Test
  void noHostOpensWhileItsOlderRecordsWait() throws Exception {
    rig.poll(n1.link(ScriptedHost.DOWN).sample());
    rig.pass(1);
    rig.poll(n1.link(ScriptedHost.FULL).sample());
    rig.deliver(tenHours(minute -> minute == 580 ? n1.raise("symbol_error", 500) : n1));

    rig.ingest(true);
    closingRound();
    drain();

    assertThat(rig.actions()).containsExactly("close n1", "close n2");
  }

  @Test
  void theErrorsOfABacklogsUnusableRecordAreCarriedByTheTotals() throws Exception {
    List<Sample> backlog = tenHours(minute -> minute == 598 ? n1.raise("symbol_error", 500) : n1);
    rig.deliver(backlog);
    Files.writeString(rig.config.spoolDir().resolve(Spool.fileName(backlog.get(2 * 598))), "cut");

    drain();

    assertThat(rig.actions()).containsExactlyInAnyOrder("close n1", "close n2");
    assertThat(rig.json("host n1").get("rises").findValuesAsText("amount")).containsExactly("500");
  }

  @Test
  void aMistakenLinkRuleIsUndoneWithItsJobsAndANewOneCondemnsNoEarlierJob() throws Exception {
    Sample start = n1.start(7);
    rig.pass(10);
    rig.poll(start, n1.end(7));
    rig.configure("mode: observe\nlinks: [{hosts: n1, rate: 800}]\n");
    start = n1.start(8);
    rig.pass(10);
    rig.poll(start, n1.end(8));
    assertThat(rig.json("jobs").findValuesAsText("verdict")).containsExactly("degraded", "clean");

    rig.configure("");
    rig.poll();

    assertThat(rig.json("jobs").findValuesAsText("verdict")).containsExactly("clean", "clean");
  }

  @Test
  void smallStepsOfWaitAddUpInARunningJob() throws Exception {
    take(List.of(n1.load(0.000_01).start(7)));
    for (int minute = 0; minute < 2; minute++) {
      rig.pass(1);
      take(List.of(n1.raise(Counter.XMIT_WAIT, 600_000).sample()));
    }

    assertThat(verdictsOfListAndReport()).containsExactly("congested", "congested");
  }

  /** A record a minute from each host. n2's link is down for the last ten. */
  private List<Sample> tenHours(IntFunction<ScriptedHost> first) {
    List<Sample> backlog = new ArrayList<>();
    for (int minute = 0; minute < 600; minute++) {
      rig.pass(1);
      backlog.add(first.apply(minute).sample());
      backlog.add(n2.link(minute < 590 ? ScriptedHost.FULL : ScriptedHost.DOWN).sample());
    }
    return backlog;
  }

  private void drain() throws Exception {
    for (boolean more = true; more; ) {
      more = rig.ingest(true).more();
      closingRound();
    }
  }

  private void closingRound() throws LsfException {
    Lsf lsf = new LsfCommands(rig.config.lsf(), new ProcessRunner());
    GroupedConfig live = new GroupedConfig(() -> rig.config, lsf, rig.store, rig.clock);
    new ClosingRound(
            live,
            rig::evaluator,
            new Arrears(rig.spool, () -> true, rig.clock)::of,
            rig.store,
            lsf,
            new Notices(live, rig.clock),
            rig.clock)
        .run();
  }

  @Test
  void aHostClosesWhileAJobIsBeingJudged() throws Exception {
    rig.deliver(List.of(n1.start(7)));
    rig.ingest(false);
    JobJudge judge = spy(Judges.ofJobs(rig.config));
    doAnswer(
            call -> {
              CompletableFuture.runAsync(() -> rig.poll(n2.link(ScriptedHost.DOWN).sample()))
                  .get(1, TimeUnit.MINUTES);
              return call.callRealMethod();
            })
        .when(judge)
        .judge(any());

    new Verdicts(rig.store, judge).refresh();

    assertThat(rig.actions()).containsExactly("close n2");
  }

  private void take(List<Sample> records) throws IOException {
    rig.deliver(records);
    assertThat(rig.ingest(false).more()).isFalse();
    rig.evaluator().judgeJobs();
  }

  private int staleJobs() {
    return rig.store.read(tables -> tables.jobs().stale(1_000)).size();
  }

  private List<String> verdictsOfListAndReport() throws IOException {
    return List.of(
        rig.json("jobs").get(0).get("verdict").asText(), rig.json("job 7").get("verdict").asText());
  }

  private void damage(String sql) {
    String store = rig.config.store();
    Jdbc.run(Store.isUrl(store) ? store : "jdbc:sqlite:" + store, sql);
  }
}
