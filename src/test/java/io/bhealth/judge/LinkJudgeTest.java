package io.bhealth.judge;

import static io.bhealth.judge.Notation.expectation;
import static io.bhealth.judge.Notation.link;
import static io.bhealth.judge.Notation.port;
import static io.bhealth.judge.Notation.told;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Finding;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortStatus;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkJudgeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 4X  | rule 400 4X    | none               |
      800 4X  | rule 400 4X    | none               |
      200 2X  | rule 400 4X    | fail link-degraded | 200 Gb/s expected 400
      200 4X  | history 400 4X | fail link-degraded | 200 Gb/s expected 400
      200 2X  | rule 200 4X    | fail link-degraded | 2X expected 4X
      200 2X  | rule 200 ?     | none               |
      100 4X  | rule ? 4X      | none               |
      ? ?     | rule 400 4X    | none               |
      ? 2X    | rule 400 4X    | fail link-degraded | 2X expected 4X
      10 1X   |                | none               |
      DOWN    | history 400 4X | fail link-down     | link DOWN
      INIT    | rule ? ?       | fail link-down     | link INIT
      ARMED   | rule ? ?       | fail link-down     | link ARMED
      MISSING | rule ? ?       | fail link-down     | missing
      DOWN    |                | none               |
      UNKNOWN | rule 400 4X    | warn unmeasured    | not read
      """)
  void aLinkIsHeldAgainstWhatIsExpected(
      String link, String expected, String findings, String summary) {
    List<Finding> found = LinkJudge.judge("n1", port(link).expecting(null, expectation(expected)));

    assertThat(told(found)).isEqualTo(findings);
    assertThat(found).allSatisfy(one -> assertThat(one.summary()).isEqualTo(summary));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 4X | 16 | 32 | none
      400 4X | 8  | 32 | warn pcie-degraded
      400 4X | 16 | 16 | warn pcie-degraded
      200 2X | 8  | 32 | fail link-degraded, warn pcie-degraded
      """)
  void aPcieLinkBelowItsBestOnlyWarns(String link, int lanes, double speed, String findings) {
    PortStatus port =
        port(link)
            .withLink(link(link), new Pcie(lanes, speed))
            .expecting(new BestSeen(400.0, 4, new Pcie(16, 32)), expectation("history 400 4X"));

    assertThat(told(LinkJudge.judge("n1", port))).isEqualTo(findings);
  }
}
