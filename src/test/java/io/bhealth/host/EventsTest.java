package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.Policy;
import io.bhealth.ib.Source;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.JobId;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Events, through a row and a source of this test's own: one in an hour warns, and two fail. */
class EventsTest {
  private static final ObservedSignal FAULT =
      new ObservedSignal(
          "fault",
          ObservedSignal.Type.EVENT,
          FindingKind.OTHER_ERRORS,
          Duration.ofHours(1),
          true,
          1.0,
          2.0,
          ObservedSignal.Unit.NONE);
  private static final Limits LIMITS =
      new Limits(Limits.defaults().counters(), 0.01, 1, Map.of("fault", FAULT));

  private TestHost host;
  private Config config;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 1);
    Config read = host.config();
    config =
        new Config(
            read.keyFile(),
            read.spoolDir(),
            read.store(),
            read.host(),
            read.links(),
            LIMITS,
            read.gateExitCode(),
            read.verifyMinDuration(),
            read.closing(),
            read.notifications(),
            read.lsf(),
            read.lsfMetrics(),
            read.posting(),
            read.diags(),
            read.metrics(),
            read.web(),
            read.ibdiagnet(),
            read.tuning(),
            read.sweep(),
            read.retention());
    after(0, new Occasion.Timer());
  }

  @Test
  void anEventIsSentAtOnceAndIsInEveryRecordUntilItsPeriodHasPassed() throws IOException {
    assertThat(after(1, new Occasion.Timer(), "firmware\nhung").recorded()).isTrue();
    assertThat(after(1, new Occasion.Timer()).recorded()).isFalse();
    host.sim.reboot();
    after(30, new Occasion.Timer());

    assertThat(judge(host.records().get(2), null))
        .map(Finding::message)
        .containsExactly("fault 1 in 1 h (warns at 1), the last: firmware?hung");
    assertThat(after(30, new Occasion.Timer()).sample().observations()).isEmpty();
  }

  @Test
  void eventsAddUpToAFailureUntilAnOpeningSpendsThem() throws IOException {
    Moment opened = after(1, new Occasion.Timer(), "one").sample().at();
    host.notice(new Notice(host.sim.now(), List.of("n01"), Map.of(), Policy.gateHashOf(config)));

    Sampled start = after(1, start(1), "two");

    assertThat(start.refusal()).contains("fault 2 in 1 h");
    assertThat(judge(start.sample(), null)).map(Finding::severity).containsExactly(Severity.FAIL);
    assertThat(judge(start.sample(), opened)).map(Finding::severity).containsExactly(Severity.WARN);
    assertThat(after(1, start(2)).refusal()).isEmpty();
  }

  @Test
  void aRunKeepsItsOwnEventsPastTheirPeriod() throws IOException {
    after(1, new Occasion.Timer(), "before");
    after(1, start(1));
    after(1, new Occasion.Timer(), "early");
    after(120, new Occasion.Timer(), "late");

    RunWindow window =
        TestHost.window(after(120, new Occasion.JobEnd(new JobId(1, 0), TestHost.ROOT)).sample());

    assertThat(window.observations()).map(Observation::label).containsExactly("early", "late");
    assertThat(new ObservationJudge(LIMITS).judgeRun("n01", window))
        .map(Finding::severity)
        .containsExactly(Severity.WARN);
  }

  @Test
  void aFloodIsBounded() throws IOException {
    after(1, start(1));
    after(
        1,
        new Occasion.Timer(),
        IntStream.range(0, 5000).mapToObj(i -> i + "x".repeat(1000)).toArray(String[]::new));

    assertThat(Files.size(host.file("state/state.json"))).isLessThan(30_000);
    assertThat(judge(host.records().get(2), null).get(0).message())
        .startsWith("fault 16 in 1 h, or more (fails at 2)");
  }

  @Test
  void aSignalThatThePollerDoesNotKnowIsNoFinding() throws IOException {
    Sample sample = after(1, new Occasion.Timer(), "one").sample();
    assertThat(
            new ObservationJudge(Limits.defaults())
                .judgeHost("n01", sample.statuses(), sample.observations(), null, at -> true))
        .isEmpty();
  }

  private static Occasion start(long job) {
    return new Occasion.JobStart(new JobId(job, 0), TestHost.ROOT);
  }

  private static List<Finding> judge(Sample sample, @Nullable Moment spent) {
    return new ObservationJudge(LIMITS)
        .judgeHost("n01", sample.statuses(), sample.observations(), spent, at -> true);
  }

  private Sampled after(int minutes, Occasion occasion, String... events) throws IOException {
    host.sim.advance(Duration.ofMinutes(minutes));
    Source source =
        probe ->
            Stream.of(events)
                .forEach(
                    text ->
                        probe.observe(
                            new Observation("fault", null, text, probe.now(), null, null)));
    return new Sampler(config, List.of(source), host.perfquery, host.warnings::add)
        .sample(occasion);
  }
}
