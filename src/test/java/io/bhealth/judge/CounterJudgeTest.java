package io.bhealth.judge;

import static io.bhealth.judge.Notation.START;
import static io.bhealth.judge.Notation.minute;
import static io.bhealth.judge.Notation.port;
import static io.bhealth.judge.Notation.rises;
import static io.bhealth.judge.Notation.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterJudgeTest {
  private static final Moment NOW = minute(2000);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      symbol_error                    | 9       | none
      symbol_error                    | 10      | warn physical-errors
      symbol_error                    | 119     | warn physical-errors
      symbol_error                    | 120     | fail physical-errors
      port_rcv_errors                 | 9       | none
      port_rcv_errors                 | 10      | warn physical-errors
      port_rcv_errors                 | 120     | fail physical-errors
      link_error_recovery             | 1       | warn physical-errors
      link_error_recovery             | 9       | warn physical-errors
      link_error_recovery             | 10      | fail physical-errors
      excessive_buffer_overrun_errors | 1       | warn physical-errors
      excessive_buffer_overrun_errors | 10      | fail physical-errors
      local_link_integrity_errors     | 1       | fail physical-errors
      link_downed                     | 1       | warn link-flap
      link_downed                     | 2       | fail link-flap
      port_rcv_remote_physical_errors | 9       | none
      port_rcv_remote_physical_errors | 10      | warn upstream-errors
      port_rcv_remote_physical_errors | 65000   | warn upstream-errors
      port_xmit_discards              | 99      | none
      port_xmit_discards              | 100     | warn congestion
      port_xmit_discards              | 65000   | warn congestion
      req_transport_retries_exceeded  | 1       | warn transport-errors
      req_rnr_retries_exceeded        | 1       | warn transport-errors
      max_retry_exceeded              | 1       | warn transport-errors
      packet_seq_err                  | 99      | none
      packet_seq_err                  | 100     | warn transport-errors
      local_ack_timeout_err           | 1000000 | warn transport-errors
      port_xmit_data                  | 1000000 | none
      """)
  void eachCounterHasItsDefaultLimits(String counter, long amount, String findings) {
    assertThat(told(judge(rises(counter, 0.5, amount + "@0-10")))).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # Rises add up within any sixty minutes, not within hours of the clock.
      60@40-50 60@80-90          | fail physical-errors | 120
      60@80-90 60@40-50          | fail physical-errors | 120
      60@0-10 60@70-80           | warn physical-errors | 60
      200@0-10 15@300-310        | fail physical-errors | 200
      15@0-10 200@300-310        | fail physical-errors | 200
      # Half of the first step lies in the hour that ends with the second.
      100@0-20 60@60-70          | warn physical-errors | 110
      100@0-20 70@60-70          | fail physical-errors | 120
      # A gap of over an hour is prorated.
      120@0-60                   | fail physical-errors | 120
      238@0-120                  | warn physical-errors | 119
      240@0-120                  | fail physical-errors | 120
      100@0-600                  | warn physical-errors | 10
      # Under every limit by the hour, but the total is past the one that fails.
      120@0-1200                 | warn physical-errors | 6
      119@0-1200                 | none                 |
      9@0-10 9@70-80 9@140-150   | none                 |
      """)
  void aLimitIsHeldAgainstTheWorstHour(String steps, String findings, Long worstHour) {
    List<Finding> found = judge(rises("symbol_error", 0.5, steps));

    assertThat(told(found)).isEqualTo(findings);
    assertThat(found)
        .allSatisfy(one -> assertThat(one.evidence().worstHour()).isEqualTo(worstHour));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      local_link_integrity_errors    | 1@0-600            | fail physical-errors
      link_error_recovery            | 1@0-600            | warn physical-errors
      link_error_recovery            | 10@0-600           | warn physical-errors
      req_transport_retries_exceeded | 1@0-600            | warn transport-errors
      link_downed                    | 2@0-600            | fail link-flap
      link_downed                    | 1@0-1 1@1439-1440  | fail link-flap
      link_downed                    | 1@0-1 1@1441-1442  | warn link-flap
      """)
  void limitsOfOneAndFlapsArePlainCounts(String counter, String steps, String findings) {
    assertThat(told(judge(rises(counter, 0.5, steps)))).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      symbol_error    | 0      | warn physical-errors
      symbol_error    | 0.0009 | warn physical-errors
      symbol_error    | 0.001  | none
      symbol_error    |        | none
      port_rcv_errors | 0      | warn physical-errors
      packet_seq_err  | 0      | none
      """)
  void oneErrorWarnsOnlyOnALinkKnownToBeIdle(String counter, Double load, String findings) {
    assertThat(told(judge(rises(counter, load, "1@0-10")))).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      500@0-10          | -1 | fail physical-errors
      500@0-10          | 4  | fail physical-errors
      500@0-10          | 6  | none
      500@0-10          | 10 | none
      100@0-10 20@10-20 | 10 | warn physical-errors
      """)
  void aRiseIsSpentIfTheLongerPartOfItsStepIs(String steps, int spentUpTo, String findings) {
    assertThat(told(judge(rises("symbol_error", 0.5, steps), minute(spentUpTo), rise -> true)))
        .isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      500@0-10            | none
      119@0-10 1@30-40    | fail physical-errors
      500@0-10 10@100-110 | warn physical-errors
      """)
  void oldRisesOnlyAddToARecentOne(String steps, String findings) {
    Predicate<Rise> recent = rise -> rise.to().time().isAfter(minute(30).time());

    assertThat(told(judge(rises("symbol_error", 0.5, steps), null, recent))).isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource({"link_downed, none", "local_link_integrity_errors, fail physical-errors"})
  void aRebootForgetsFlapsAndNothingElse(String counter, String findings) {
    Moment rebooted = new Moment("next boot", Duration.ofMinutes(3), minute(20).time());

    assertThat(
            told(
                new CounterJudge(Limits.defaults())
                    .judgeHost(
                        "n1",
                        List.of(port("400 4X")),
                        rises(counter, 0.5, "2@0-10"),
                        rebooted,
                        null,
                        rise -> true)))
        .isEqualTo(findings);
  }

  @Test
  void twoCountersAreNeverAdded() {
    List<Rise> both = new ArrayList<>(rises("symbol_error", 0.5, "9@0-10"));
    both.addAll(rises("port_rcv_errors", 0.5, "9@0-10"));

    assertThat(judge(both)).isEmpty();
  }

  @Test
  void theEvidenceHasItsWindowItsMeanLoadAndItsDoubt() {
    List<Rise> series = new ArrayList<>(rises("symbol_error", 0.25, "100@0-10"));
    series.add(
        new Rise(
            ScriptedHost.PORT, "symbol_error", 20, true, minute(10), minute(40), 0.75, List.of()));

    List<Finding> found = judge(series);

    assertThat(told(found)).isEqualTo("fail physical-errors");
    assertThat(found.get(0).evidence())
        .isEqualTo(new Evidence("symbol_error", 120, true, 120, START, minute(40).time(), 0.625));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      100 |     | 99    | none
      100 |     | 60000 | warn physical-errors
          | 500 | 499   | none
          | 500 | 500   | fail physical-errors
      """)
  void aSitesLimitsReplaceTheDefaults(Long warn, Long fail, long amount, String findings) {
    Limits limits = new Limits(Map.of("symbol_error", new Limit(warn, null, fail)), 0.01, 1);

    assertThat(
            told(
                new CounterJudge(limits)
                    .judgeHost(
                        "n1",
                        List.of(port("400 4X")),
                        rises("symbol_error", 0.5, amount + "@0-10"),
                        NOW,
                        null,
                        rise -> true)))
        .isEqualTo(findings);
  }

  private static List<Finding> judge(List<Rise> rises) {
    return judge(rises, null, rise -> true);
  }

  private static List<Finding> judge(List<Rise> rises, Moment spent, Predicate<Rise> recent) {
    return new CounterJudge(Limits.defaults())
        .judgeHost("n1", List.of(port("400 4X")), rises, NOW, spent, recent);
  }
}
