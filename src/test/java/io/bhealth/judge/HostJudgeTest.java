package io.bhealth.judge;

import static io.bhealth.judge.Notation.START;
import static io.bhealth.judge.Notation.link;
import static io.bhealth.judge.Notation.minute;
import static io.bhealth.judge.Notation.port;
import static io.bhealth.judge.Notation.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Count;
import io.bhealth.model.Finding;
import io.bhealth.model.HostGlob;
import io.bhealth.model.JobId;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortSample;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.Spent;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostJudgeTest {
  private final ManualClock clock = new ManualClock(START);
  private final ScriptedHost host = new ScriptedHost("n1", clock);
  private final List<Rise> rises = new ArrayList<>();
  private final List<LinkChange> changes = new ArrayList<>();
  private LinkPolicy links = LinkPolicy.NONE;
  private Spent spent = Spent.NOTHING;
  private SwitchEnd switchEnd = SwitchEnd.UNSEEN;
  private boolean prompt;
  private Sample newest = host.sample();
  private Instant received = START;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 4X  | 0   | none
      200 2X  | 0   | fail link-degraded
      DOWN    | 0   | fail link-down
      UNKNOWN | 0   | warn unmeasured
      400 4X  | 120 | fail physical-errors
      200 2X  | 10  | fail link-degraded, warn physical-errors
      """)
  void linksAndCountersAreJudgedTogetherWorstFirst(String link, long errors, String findings) {
    after(10, () -> host.link(link(link)).raise("symbol_error", errors).sample());

    assertThat(told(judge().findings())).isEqualTo(findings);
  }

  @Test
  void onlyTheNewestSampleSpeaksForALink() {
    after(1, () -> host.link(ScriptedHost.DOWN).sample());
    after(1, () -> host.link(ScriptedHost.FULL).sample());

    assertThat(judge().findings()).isEmpty();
  }

  @Test
  void todaysRulesApplyToYesterdaysSample() {
    links =
        new LinkPolicy(
            List.of(new LinkRule(new HostGlob("n*"), List.of(), 800.0, null, List.of())),
            List.of());

    assertThat(judge().failures())
        .extracting(Finding::summary)
        .containsExactly("400 Gb/s expected 800");
  }

  @Test
  void aStreamOfShortJobsCannotHideABadCable() {
    for (long job : List.of(1, 2, 3)) {
      after(1, () -> host.start(job));
      after(5, () -> host.raise("symbol_error", 40).end(job));
    }
    after(1, () -> host.start(4));

    assertThat(told(judge().findings())).isEqualTo("fail physical-errors");
    assertThat(judge().jobs()).extracting(JobId::id).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # clock ahead | known to be prompt | age | findings
      0             | false              | 59  | fail physical-errors
      0             | false              | 61  | none
      300           | false              | 59  | fail physical-errors
      300           | false              | 61  | none
      -300          | true               | 59  | fail physical-errors
      -300          | true               | 61  | none
      # A slow clock passes for a backlog until it is known to be slow.
      -300          | false              | 1   | warn unmeasured
      """)
  void aRiseCountsForAnHourWhateverTheHostsClockSays(
      int ahead, boolean known, int age, String findings) {
    prompt = known;
    after(1, () -> host.clockAhead(Duration.ofMinutes(ahead)).raise("symbol_error", 500).sample());
    after(age, host::sample);

    assertThat(told(judge().findings())).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource({"35, none", "36, warn unmeasured"})
  void aSilentHostIsUnknownAndDoesNotFail(int minutes, String findings) {
    clock.advance(Duration.ofMinutes(minutes));

    assertThat(told(judge().findings())).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      symbol_error   | LIVE       | none
      symbol_error   | PINNED     | warn unmeasured
      link_downed    | UNREADABLE | warn unmeasured
      port_xmit_wait | PINNED     | none
      """)
  void anErrorCounterThatCanShowNoRiseIsUnknown(
      String counter, Count.Status status, String findings) {
    PortSample port = new PortSample(port("400 4X"), Map.of(counter, new Count(0, 0, status)));
    newest =
        new Sample(
            "n1", newest.epoch(), 2, newest.at(), null, List.of(port), List.of(), List.of(), null);

    assertThat(told(judge().findings())).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # opened with | then   | minutes on | findings           | spent
      200 2X        | 200 2X | 1439       | none               | fail link-degraded
      200 2X        | 200 2X | 1441       | fail link-degraded | none
      200 2X        | 100 1X | 5          | fail link-degraded | none
      200 2X        | DOWN   | 5          | fail link-down     | none
      200 2X        | 400 4X | 5          | none               | none
      DOWN          | INIT   | 5          | none               | warn link-down
      """)
  void anOpeningSpendsRisesAndTheStandingFault(
      String opened, String then, int minutes, String findings, String spentFaults) {
    after(1, () -> host.link(link(opened)).raise("symbol_error", 500).sample());
    spent = new Spent(newest.at(), received, new Spent.Opening(received, newest.at()));
    after(minutes, () -> host.link(link(then)).sample());

    assertThat(told(judge().findings())).isEqualTo(findings);
    assertThat(told(judge().spentFaults())).isEqualTo(spentFaults);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # at the host | at the switch | flaps there | rebooted | findings
      0             | 120           | 0           | false    | fail physical-errors
      60            | 60            | 0           | false    | warn physical-errors, warn physical-errors
      0             | 120           | 1           | false    | fail physical-errors, warn link-flap
      0             | 120           | 2           | true     | none
      """)
  void theSwitchEndCountsApartAndOnlyIfTheHostStayedUp(
      long own, long far, long flaps, boolean rebooted, String findings) {
    after(10, () -> host.raise("symbol_error", own).sample());
    CableStep step =
        CableJudgeTest.step(1, 0, 10, Map.of("symbol_error", far, "link_downed", flaps));
    switchEnd = new SwitchEnd(List.of(step), step.to(), minute(rebooted ? 7 : -3).time());

    assertThat(told(judge().findings())).isEqualTo(findings);
  }

  private void after(int minutes, Supplier<Sample> sample) {
    clock.advance(Duration.ofMinutes(minutes));
    Link before = newest.statuses().get(0).link();
    newest = sample.get();
    received = clock.instant();
    rises.addAll(newest.rises());
    Link now = newest.statuses().get(0).link();
    if (!now.equals(before)) {
      changes.add(new LinkChange(ScriptedHost.PORT, before, now, newest.at()));
    }
  }

  private HostHealth judge() {
    return new HostJudge(Limits.defaults(), links, Duration.ofHours(1), Duration.ofMinutes(35))
        .judge(
            new HostEvidence(newest, received, prompt, rises, changes, spent, switchEnd),
            clock.instant());
  }
}
