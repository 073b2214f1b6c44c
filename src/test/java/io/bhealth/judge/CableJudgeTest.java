package io.bhealth.judge;

import static io.bhealth.judge.Notation.START;
import static io.bhealth.judge.Notation.expectation;
import static io.bhealth.judge.Notation.link;
import static io.bhealth.judge.Notation.minute;
import static io.bhealth.judge.Notation.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Limits;
import io.bhealth.model.PortId;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.testing.ScriptedHost;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CableJudgeTest {
  /** Half of what 400 Gb/s carries in a minute. */
  private static final long WORDS_A_MINUTE = 375_000_000_000L;

  private final CableJudge judge = new CableJudge(Limits.defaults());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # counter          | rise           | findings             | worth keeping
      symbol_error       | 0              | none                 | false
      symbol_error       | 9              | none                 | true
      symbol_error       | 10             | warn physical-errors | true
      symbol_error       | 120            | fail physical-errors | true
      link_downed        | 1              | warn link-flap       | true
      link_downed        | 2              | fail link-flap       | true
      port_xmit_discards | 60000          | warn congestion      | true
      # 0.01 ticks for each word sent in ten minutes.
      port_xmit_wait     | 37400000000    | none                 | false
      port_xmit_wait     | 37500000000    | warn congestion      | true
      """)
  void aCablesEndHasTheLimitsOfAHost(String counter, long rise, String findings, boolean notable) {
    CableStep step = step(1, 0, 10, Map.of(counter, rise));

    assertThat(told(judge.judge(step))).isEqualTo(findings);
    assertThat(judge.judge(step))
        .allMatch(found -> found.place().equals("n1 mlx5_0/1 at leaf1 port 1"));
    assertThat(judge.isNotable(step)).isEqualTo(notable);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # link  | expected       | like links | findings
      400 4X  | history 400 4X |            | none
      200 2X  | history 400 4X |            | fail link-degraded
      200 2X  | rule 400 ?     | 400        | fail link-degraded
      200 4X  | history 200 4X | 400        | warn link-degraded
      DOWN    | history 400 4X |            | fail link-down
      DOWN    |                |            | none
      UNKNOWN | history 400 4X |            | none
      """)
  void aLinkFailsByItsPastOrARuleAndOnlyWarnsByItsLikes(
      String link, String expected, Double usual, String findings) {
    assertThat(told(judge.link(step(1, 0, 10, link, expected, usual, Map.of()))))
        .isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # second rise: port | from | findings
      1                   | 40   | fail physical-errors
      1                   | 70   | warn physical-errors
      2                   | 0    | warn physical-errors, warn physical-errors
      """)
  void risesAddUpOnOnePortWithinAnHour(int port, int from, String findings) {
    Map<String, Long> sixty = Map.of("symbol_error", 60L);
    List<CableStep> steps = List.of(step(1, 0, 10, sixty), step(port, from, from + 10, sixty));

    assertThat(told(judge.rises(steps, time -> true))).isEqualTo(findings);
    assertThat(judge.rises(steps, time -> false)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 4X | symbol_error   | warn unmeasured
      400 4X | port_xmit_wait | none
      DOWN   | symbol_error   | none
      """)
  void anUnknownErrorCounterOnALiveLinkIsToldOf(String link, String counter, String findings) {
    CableStep step = step(1, 0, 10, link, null, null, Map.of(counter, Delta.UNKNOWN));

    assertThat(told(judge.blind(step).stream().toList())).isEqualTo(findings);
  }

  /** A port of leaf1 that leads to n1, healthy and at half load between two minutes. */
  static CableStep step(int port, int from, int to, Map<String, Long> rises) {
    Map<String, Delta> deltas = new TreeMap<>();
    rises.forEach((counter, amount) -> deltas.put(counter, Delta.of(amount, false)));
    deltas.put(Counter.XMIT_DATA, Delta.of(WORDS_A_MINUTE * (to - from), false));
    deltas.put(Counter.RCV_DATA, Delta.of(WORDS_A_MINUTE * (to - from), false));
    return step(port, from, to, "400 4X", "history 400 4X", null, deltas);
  }

  private static CableStep step(
      int port,
      int from,
      int to,
      String link,
      String expected,
      Double usual,
      Map<String, Delta> deltas) {
    return new CableStep(
        new Cable(Cable.End.SWITCH, new SwitchPort("0x1", "leaf1", port), null, "n1 mlx5_0"),
        new HostEnd("n1", new PortId(ScriptedHost.PORT, null, null), null),
        minute(from).time(),
        minute(to).time(),
        link(link),
        START,
        expectation(expected),
        usual,
        deltas,
        null);
  }
}
