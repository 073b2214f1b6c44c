package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.judge.Dispatch;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Attribution;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.Verdict;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Integration
class JobsTest {
  private static final JobId JOB = new JobId(7, 0);

  @TempDir Path dir;
  private PollerRig rig;
  private ScriptedHost n1;
  private ScriptedHost n2;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 3, "mode: observe");
    n1 = rig.host("n1");
    n2 = rig.host("n2");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private Dispatch runOnN1(int minutes, Consumer<ScriptedHost> meanwhile) {
    Sample start = n1.start(7);
    rig.pass(minutes);
    meanwhile.accept(n1);
    rig.poll(start, n1.end(7));
    return rig.job(7).get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "symbol_error, 9, 15, 0.5, CLEAN,",
    "symbol_error, 0, 15, 0.0009, IDLE,",
    "symbol_error, 1, 15, 0.0009, ERRORS, WARN",
    "symbol_error, 10, 15, 0.5, ERRORS, WARN",
    "symbol_error, 119, 15, 0.5, ERRORS, WARN",
    "symbol_error, 120, 60, 0.5, ERRORS, FAIL",
    "symbol_error, 239, 120, 0.5, ERRORS, WARN",
    "symbol_error, 240, 120, 0.5, ERRORS, FAIL",
    "symbol_error, 119, 6000, 0.5, CLEAN,",
    "symbol_error, 120, 6000, 0.5, ERRORS, WARN",
    "local_link_integrity_errors, 1, 6000, 0.5, ERRORS, FAIL",
    "link_error_recovery, 1, 6000, 0.5, ERRORS, WARN",
    "link_downed, 1, 15, 0.5, DEGRADED, WARN",
    "link_downed, 2, 600, 0.5, DEGRADED, FAIL",
    "port_rcv_remote_physical_errors, 60000, 15, 0.5, ERRORS, WARN",
    "port_xmit_discards, 100, 15, 0.5, CONGESTED, WARN",
    "port_xmit_wait, 2000000, 15, 0.5, CLEAN,",
    "port_xmit_wait, 4000000000, 1, 0.5, CONGESTED, WARN"
  })
  void limitsAreReachedInTheWorstHour(
      String counter, long rise, int minutes, double load, Verdict verdict, Severity severity) {
    Dispatch job = runOnN1(minutes, host -> host.load(load).raise(counter, rise));
    assertThat(job.verdict()).isEqualTo(verdict);
    assertThat(job.findings().stream().map(Finding::severity).findFirst().orElse(null))
        .isEqualTo(severity);
  }

  @Test
  void aBurstInALongJobIsPlacedInTime() {
    rig.poll(n1.start(7));
    rig.pass(600);
    Sample quiet = n1.sample();
    rig.pass(1);
    Sample burst = n1.raise("symbol_error", 130).sample();
    rig.pass(600);
    rig.poll(quiet, burst, n1.end(7));

    Finding finding = rig.job(7).get(0).findings().get(0);
    assertThat(finding.message())
        .isEqualTo("symbol_error rose by 130 in 60 s at 50% load (fails at 120 an hour)");
    assertThat(finding.evidence().to()).isEqualTo(burst.at().time());
    assertThat(finding.beforeJob()).isFalse();
  }

  @Test
  void aRiseIsSharedOnlyIfAnotherRunWasOpenThen() {
    Sample start = n1.start(7);
    rig.pass(5);
    Sample neighbour = n1.raise("symbol_error", 50).start(8);
    rig.pass(5);
    rig.poll(start, neighbour, n1.raise("port_rcv_errors", 20).end(7), n1.end(8));

    assertThat(rig.job(7).get(0).findings())
        .extracting(finding -> finding.evidence().counter(), Finding::attribution)
        .containsExactly(
            tuple("symbol_error", Attribution.EXCLUSIVE),
            tuple("port_rcv_errors", Attribution.SHARED));
    assertThat(rig.job(8).get(0).findings())
        .extracting(finding -> finding.evidence().counter())
        .containsExactly("port_rcv_errors");
  }

  @Test
  void aStrangersRunIsNeitherTheJobsNorANeighbour() {
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n1"));
    rig.lsf.run(new JobId(8, 0), "user1", "normal", "solver", List.of("n2"));
    Sample forged = n1.calledBy("user2").start(8);
    n1.calledBy("user1");
    rig.poll(forged);
    Dispatch job = runOnN1(5, host -> host.raise("symbol_error", 50));

    assertThat(rig.job(8)).isEmpty();
    assertThat(job.runs().get(0).sharedWith()).isEmpty();
    assertThat(job.findings().get(0).attribution()).isEqualTo(Attribution.EXCLUSIVE);
  }

  @Test
  void aRunningJobShowsALinkFaultThatHasPassed() {
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n1"));
    rig.poll(n1.start(7));
    assertThat(rig.job(7).get(0).verdict()).isEqualTo(Verdict.INCOMPLETE);
    rig.pass(1);
    Sample down = n1.link(DOWN).sample();
    rig.pass(1);
    rig.poll(down, n1.link(FULL).sample());

    Dispatch job = rig.job(7).get(0);
    assertThat(job.isRunning()).isTrue();
    assertThat(job.findings())
        .extracting(Finding::kind, Finding::beforeJob)
        .containsExactly(tuple(FindingKind.LINK_DOWN, false));
  }

  @Test
  void aJobWhoseEndWasLostGetsNoRiseFromAfterIt() {
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n1"));
    rig.poll(n1.start(7));
    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 20).sample());
    rig.lsf.finish(JOB);
    rig.pass(5);
    rig.poll(n1.raise("symbol_error", 500).sample());

    Evidence evidence = rig.job(7).get(0).findings().get(0).evidence();
    assertThat(evidence.amount()).isEqualTo(20);
    assertThat(evidence.lowerBound()).isTrue();
  }

  @Test
  void aHostThatLsfNamesAndThatSentNothingIsUnmeasured() {
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n1", "n2"));
    Dispatch job = runOnN1(5, host -> {});
    assertThat(job.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(job.missingHosts()).containsExactly("n2");
  }

  @Test
  void hostsWithClocksHoursApartShareOneDispatch() {
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n1", "n2"));
    rig.poll(n1.start(7), n2.clockAhead(Duration.ofHours(5)).start(7));
    rig.pass(5);
    rig.poll(n1.end(7), n2.end(7));
    assertThat(rig.job(7))
        .extracting(Dispatch::verdict, Dispatch::hostCount)
        .containsExactly(tuple(Verdict.CLEAN, 2));
  }

  @Test
  void aRequeuedJobListsItsLatestDispatchFirst() {
    runOnN1(5, host -> host.raise("symbol_error", 500));
    rig.pass(1);
    rig.lsf.run(JOB, "user1", "normal", "solver", List.of("n2"));
    Sample start = n2.start(7);
    rig.pass(5);
    rig.poll(start, n2.end(7));
    assertThat(rig.job(7))
        .extracting(Dispatch::verdict)
        .containsExactly(Verdict.CLEAN, Verdict.ERRORS);
  }

  @Test
  void aWrappedIdKeepsEachOwner() {
    rig.lsf.run(JOB, "user1", "normal", "first", List.of("n1"));
    runOnN1(5, host -> {});
    rig.pass(24 * 60);
    rig.lsf.run(JOB, "user2", "normal", "second", List.of("n1"));
    runOnN1(5, host -> {});
    assertThat(rig.job(7)).extracting(job -> job.lsf().user()).containsExactly("user2", "user1");
  }

  @Test
  void aRebootInMidJobLeavesOneIncompleteDispatch() {
    rig.poll(n1.start(7));
    rig.pass(300);
    rig.poll(n1.rebootDiskless().end(7));
    assertThat(rig.job(7)).extracting(Dispatch::verdict).containsExactly(Verdict.INCOMPLETE);
  }

  @Test
  void aLinkSlowerThanItsPeersOnlyWarns() {
    rig.poll(n1.start(7), n2.link(HALF).start(7));
    rig.pass(5);
    rig.poll(n1.end(7), n2.end(7));
    assertThat(rig.job(7).get(0).findings())
        .extracting(Finding::host, Finding::kind, Finding::severity)
        .containsExactly(tuple("n2", FindingKind.LINK_DEGRADED, Severity.WARN));
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void questionsDoNotGrowWithTheJobsAndEndWithThem() {
    List<Sample> records = new ArrayList<>();
    for (int id = 1; id <= 20; id++) {
      rig.lsf.run(new JobId(id, 0), "user1", "normal", "solver", List.of("n1"));
      rig.lsf.finish(new JobId(id, 0));
      if (id % 2 == 0) {
        rig.lsf.forget(new JobId(id, 0));
      }
      records.addAll(List.of(n1.start(id), n1.end(id)));
    }
    rig.poll(records.toArray(Sample[]::new));
    rig.poll();

    assertThat(rig.commands("bjobs")).hasSize(1);
    assertThat(rig.commands("bhist")).hasSize(1);
    assertThat(rig.job(20).get(0).lsf().user()).isEqualTo("user1");
  }
}
