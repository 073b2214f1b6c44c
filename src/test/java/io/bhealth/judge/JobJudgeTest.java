package io.bhealth.judge;

import static io.bhealth.judge.Notation.START;
import static io.bhealth.judge.Notation.link;
import static io.bhealth.judge.Notation.minute;
import static io.bhealth.judge.Notation.told;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.host.TestHost;
import io.bhealth.model.Attribution;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.JobId;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Rise;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.Verdict;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobJudgeTest {
  private static final JobId JOB = new JobId(1, 0);

  private final ManualClock clock = new ManualClock(START);
  private final ScriptedHost host = new ScriptedHost("n1", clock);
  private final List<Rise> rises = new ArrayList<>();
  private List<Rise> risesBefore = List.of();
  private Map<String, List<CableStep>> swept = Map.of();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # link | load   | counter                         | rise        | verdict   | findings
      400 4X | 0.5    | symbol_error                    | 0           | CLEAN     | none
      400 4X | 0.5    | symbol_error                    | 9           | CLEAN     | none
      400 4X | 0.002  | symbol_error                    | 0           | CLEAN     | none
      400 4X | 0.0009 | symbol_error                    | 0           | IDLE      | none
      400 4X | 0      | symbol_error                    | 1           | ERRORS    | warn physical-errors
      400 4X | 0.5    | symbol_error                    | 120         | ERRORS    | fail physical-errors
      400 4X | 0.5    | port_rcv_remote_physical_errors | 10          | ERRORS    | warn upstream-errors
      400 4X | 0.5    | port_xmit_discards              | 100         | CONGESTED | warn congestion
      400 4X | 0.5    | port_xmit_wait                  | 37400000000 | CLEAN     | none
      400 4X | 0.5    | port_xmit_wait                  | 37500000000 | CONGESTED | warn congestion
      400 4X | 0      | port_xmit_wait                  | 999999      | IDLE      | none
      400 4X | 0.5    | link_downed                     | 1           | DEGRADED  | warn link-flap
      DOWN   | 0.5    | symbol_error                    | 0           | DEGRADED  | fail link-down
      200 2X | 0.5    | symbol_error                    | 120         | DEGRADED  | fail link-degraded, fail physical-errors
      """)
  void aJobGetsTheFirstVerdictThatApplies(
      String link, double load, String counter, long rise, Verdict verdict, String findings) {
    host.load(load).start(JOB);
    after(10, () -> host.link(link(link)).raise(counter, rise).sample());

    Dispatch job = only(end());

    assertThat(job.verdict()).isEqualTo(verdict);
    assertThat(told(job.findings())).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource({
    "packet_seq_err, 99, CLEAN",
    "packet_seq_err, 100, ERRORS",
    "req_transport_retries_exceeded, 1, ERRORS"
  })
  void transportErrorsCountFromTheirLimit(String counter, long rise, Verdict verdict) {
    host.raise(counter, 0).start(JOB);
    after(10, () -> host.raise(counter, rise).sample());

    assertThat(only(end()).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"400 4X, false", "200 2X, true"})
  void aLinkFaultCountsThoughItMendsAndSaysWhetherItCameFirst(String atStart, boolean before) {
    host.sample();
    host.link(link(atStart)).start(JOB);
    after(5, () -> host.link(ScriptedHost.HALF).sample());
    after(5, () -> host.link(ScriptedHost.FULL).sample());

    assertThat(only(end()).findings())
        .extracting(Finding::kind, Finding::beforeJob)
        .containsExactly(tuple(FindingKind.LINK_DEGRADED, before));
  }

  @ParameterizedTest
  @CsvSource({"true, SHARED", "false, EXCLUSIVE"})
  void aRiseIsSharedWholeIfAnotherJobRanMeanwhile(boolean meanwhile, Attribution attribution) {
    host.start(JOB);
    host.start(2);
    after(5, () -> meanwhile ? host.sample() : host.end(2));
    after(5, () -> host.raise("symbol_error", 120).sample());

    assertThat(only(end()).findings())
        .extracting(Finding::attribution, found -> found.evidence().amount())
        .containsExactly(tuple(attribution, 120L));
  }

  @ParameterizedTest
  @CsvSource({"symbol_error, true", "port_rcv_errors, false"})
  void earlierRisesAreMentionedAndNeverAdded(String earlier, boolean before) {
    risesBefore = after(5, () -> host.raise(earlier, 500).start(JOB)).rises();
    rises.clear();
    after(5, () -> host.raise("symbol_error", 10).sample());

    assertThat(only(end()).findings())
        .extracting(Finding::severity, Finding::beforeJob)
        .containsExactly(tuple(Severity.WARN, before));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # job's minutes | record lost | findings             | worst hour
      30              | false       | fail physical-errors | 200
      30              | true        | fail physical-errors | 200
      600             | false       | fail physical-errors | 200
      600             | true        | warn physical-errors | 20
      """)
  void aLostRecordCostsTheTimeOfARiseAndNotItsAmount(
      int minutes, boolean lost, String findings, long worstHour) {
    host.start(JOB);
    after(10, () -> host.raise("symbol_error", 200).sample());
    after(minutes - 10, host::sample);
    if (lost) {
      rises.clear();
    }

    List<Finding> found = only(end()).findings();

    assertThat(told(found)).isEqualTo(findings);
    assertThat(found.get(0).evidence())
        .extracting(Evidence::amount, Evidence::worstHour)
        .containsExactly(200L, worstHour);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ENDED    | CLEAN      | none
      RUNNING  | INCOMPLETE | none
      NO_END   | INCOMPLETE | warn unmeasured
      NO_START | INCOMPLETE | warn unmeasured
      REFUSED  | INCOMPLETE | warn refused
      """)
  void aRunThatWasNotSeenWholeIsNeverClean(HostRun.State state, Verdict verdict, String findings) {
    Dispatch job = only(run("n1", state, 0, 10, ScriptedHost.FULL));

    assertThat(job.verdict()).isEqualTo(verdict);
    assertThat(told(job.findings())).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource({"0, INCOMPLETE", "120, ERRORS"})
  void aHostThatSentNothingIsMissedAndHidesNoFault(long errors, Verdict verdict) {
    host.start(JOB);
    after(10, () -> host.raise("symbol_error", errors).sample());

    Dispatch job = judge("N1.example.org n2", List.of(end())).get(0);

    assertThat(job.missingHosts()).containsExactly("n2");
    assertThat(job.verdict()).isEqualTo(verdict);
  }

  @Test
  void aLinkSlowerThanItsLikesInTheJobWarns() {
    Dispatch job =
        only(
            run("n1", HostRun.State.ENDED, 0, 10, ScriptedHost.FULL),
            run("n2", HostRun.State.ENDED, 0, 10, ScriptedHost.HALF),
            run("n3", HostRun.State.ENDED, 0, 10, ScriptedHost.FULL));

    assertThat(told(job.findings())).isEqualTo("warn link-degraded");
    assertThat(job.findings().get(0).host()).isEqualTo("n2");
  }

  @Test
  void errorsAtTheSwitchEndAreTheJobsToo() {
    swept = Map.of("n1", List.of(CableJudgeTest.step(1, 2, 7, Map.of("symbol_error", 120L))));

    Dispatch job = only(run("n1", HostRun.State.ENDED, 0, 10, ScriptedHost.FULL));

    assertThat(job.verdict()).isEqualTo(Verdict.ERRORS);
    assertThat(job.findings())
        .extracting(Finding::place)
        .containsExactly("n1 mlx5_0/1 at leaf1 port 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # runs, by their minutes                 | LSF names | dispatches, latest first
      n1@0-10 n2@1-11                          |           | n1 n2
      n1@0-10 n1@20-30                         |           | n1, n1
      n1@0-10 n2@20-30                         |           | n2, n1
      n1@0-10 n2@0-10 n2@20-30 n3@20-30        | n2 n3     | n2 n3, n1 n2
      n1@0-10 n2@1-9                           | n1        | n1 n2
      # LSF's answer is from before the requeue.
      n1@0-10 n2@20-30                         | n1        | n2, n1
      """)
  void aRequeuedJobsRunsFallIntoDispatches(String runs, String named, String dispatches) {
    List<HostRun> all =
        Stream.of(runs.split(" "))
            .map(run -> run.split("[@-]"))
            .map(
                run ->
                    run(
                        run[0],
                        HostRun.State.ENDED,
                        Integer.parseInt(run[1]),
                        Integer.parseInt(run[2]),
                        ScriptedHost.FULL))
            .toList();

    assertThat(judge(named, all))
        .extracting(job -> String.join(" ", job.runs().stream().map(HostRun::host).toList()))
        .containsExactly(dispatches.split(", "));
  }

  @Test
  void eachDispatchHasItsOwnVerdict() {
    host.start(JOB);
    after(10, () -> host.raise("symbol_error", 120).sample());

    assertThat(
            judge("n2", List.of(end(), run("n2", HostRun.State.ENDED, 20, 30, ScriptedHost.FULL))))
        .extracting(Dispatch::verdict)
        .containsExactly(Verdict.CLEAN, Verdict.ERRORS);
  }

  @Test
  void aRunThatARebootCutInTwoIsOneDispatch() {
    Dispatch job =
        only(
            run("n1", HostRun.State.NO_END, 0, 10, ScriptedHost.FULL),
            run("n1", HostRun.State.NO_START, 30, 30, ScriptedHost.FULL));

    assertThat(job.findings()).extracting(Finding::summary).containsExactly("no end");
  }

  @Test
  void aJobWhoseRunsWereAllSetAsideHasNoDispatch() {
    assertThat(judge("n1", List.of())).isEmpty();
  }

  private Sample after(int minutes, Supplier<Sample> take) {
    clock.advance(Duration.ofMinutes(minutes));
    Sample sample = take.get();
    rises.addAll(sample.rises());
    return sample;
  }

  private HostRun end() {
    RunWindow window = TestHost.window(host.end(JOB));
    return new HostRun(
        "n1", HostRun.State.ENDED, window.start().time(), window, rises, risesBefore, null);
  }

  /** A run without errors, between two minutes. */
  private static HostRun run(String name, HostRun.State state, int from, int to, Link link) {
    ManualClock time = new ManualClock(minute(from).time());
    ScriptedHost other = new ScriptedHost(name, time).link(link);
    other.start(JOB);
    time.advance(Duration.ofMinutes(to - from));
    boolean measured = state != HostRun.State.NO_START && state != HostRun.State.REFUSED;
    return new HostRun(
        name,
        state,
        minute(from).time(),
        measured ? TestHost.window(other.end(JOB)) : null,
        List.of(),
        List.of(),
        state == HostRun.State.REFUSED ? "link DOWN" : null);
  }

  private Dispatch only(HostRun... runs) {
    List<Dispatch> dispatches = judge(null, List.of(runs));
    assertThat(dispatches).hasSize(1);
    return dispatches.get(0);
  }

  private List<Dispatch> judge(String lsfHosts, List<HostRun> runs) {
    LsfJob lsf =
        lsfHosts == null
            ? null
            : new LsfJob(
                JOB,
                "user1",
                null,
                null,
                "DONE",
                Stream.of(lsfHosts.split(" ")).collect(Collectors.toMap(name -> name, name -> 1)));
    FabricEvidence fabric =
        new FabricEvidence(swept, List.of(), new SweepSeries(List.of(), mark -> null));
    return new JobJudge(Limits.defaults(), List.of())
        .judge(new JobEvidence(JOB, lsf, runs, 0, fabric, List.of()));
  }
}
