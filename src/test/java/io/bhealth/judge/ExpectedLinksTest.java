package io.bhealth.judge;

import static io.bhealth.judge.Notation.expectation;
import static io.bhealth.judge.Notation.link;
import static io.bhealth.judge.Notation.port;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.model.HostGlob;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.testing.ScriptedHost;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedLinksTest {
  private static final PortName SECOND = new PortName("mlx5_1", 1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 4X                     | history 400 4X
      400 4X, 200 2X             | history 400 4X
      200 2X, 400 4X, 100 1X     | history 400 4X
      400 4X, DOWN               | history 400 4X
      400 4X, UNKNOWN, 200 2X    | history 400 4X
      # Rate and width go together.
      100 4X, 200 2X             | history 200 2X
      200 2X, 200 4X             | history 200 4X
      DOWN, DOWN                 |
      """)
  void withoutARuleAPortIsExpectedAtItsBest(String samples, String expected) {
    List<PortStatus> history = List.of();
    for (String link : samples.split(", ", -1)) {
      history = ExpectedLinks.resolve("n1", List.of(port(link)), history, LinkPolicy.NONE);
    }

    assertThat(history).extracting(PortStatus::expected).containsExactly(expectation(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # hosts | names the port | asks   | seen   | expected
      gpu*    | true           | 400 4X | 200 2X | rule 400 4X
      gpu*    | true           | 100 ?  | 400 4X | rule 100 ?
      gpu*    | true           | 400 4X | DOWN   | rule 400 4X
      gpu*    | true           | ? ?    | DOWN   | rule ? ?
      gpu*    | true           | ? ?    | 200 2X | history 200 2X
      gpu*    | false          | 400 4X | 200 2X | rule 400 4X
      gpu*    | false          | 400 4X | DOWN   |
      GPU01   | false          | 400 4X | 200 2X | rule 400 4X
      cpu*    | true           | 400 4X | 200 2X | history 200 2X
      """)
  void aRuleComesBeforeHistory(
      String hosts, boolean named, String asks, String seen, String expected) {
    LinkRule rule = rule(hosts, asks, named ? List.of(ScriptedHost.PORT) : List.of());

    assertThat(resolve(port(seen), rule))
        .extracting(PortStatus::expected)
        .containsExactly(expectation(expected));
  }

  @Test
  void onlyTheFirstRuleThatMatchesApplies() {
    assertThat(
            resolve(
                port("400 4X"),
                rule("gpu*", "200 ?", List.of()),
                rule("*", "800 4X", List.of(SECOND))))
        .extracting(PortStatus::expected)
        .containsExactly(expectation("rule 200 ?"));
  }

  @Test
  void aRuleWithoutPortsLeavesEthernetToItsHistory() {
    PortStatus ethernet =
        new PortStatus(SECOND, null, null, false, link("25 1X"), null, null, null);

    assertThat(resolve(ethernet, rule("*", "400 4X", List.of())))
        .extracting(PortStatus::expected)
        .containsExactly(expectation("history 25 1X"));
  }

  @Test
  void aPortThatARuleNamesAndTheHostLacksIsMissing() {
    assertThat(resolve(port("200 2X"), rule("*", "400 4X", List.of(SECOND))))
        .extracting(PortStatus::name, PortStatus::link, PortStatus::expected)
        .containsExactly(
            tuple(ScriptedHost.PORT, link("200 2X"), expectation("history 200 2X")),
            tuple(SECOND, Link.MISSING, expectation("rule 400 4X")));
  }

  @ParameterizedTest
  @CsvSource({"400 4X, 1", "DOWN, 0"})
  void aPortThatVanishesIsMissedIfItWasEverUp(String before, int missing) {
    assertThat(ExpectedLinks.resolve("n1", List.of(), resolve(port(before)), LinkPolicy.NONE))
        .hasSize(missing)
        .allMatch(port -> port.link().equals(Link.MISSING));
  }

  @ParameterizedTest
  @CsvSource({"mlx5_0, 0", "mlx5_0/1, 0", "mlx5_0/2, 1", "mlx5_1, 1"})
  void aDeviceOrAPortIsExcludedEverywhereOrByRule(String excluded, int left) {
    LinkPolicy everywhere = new LinkPolicy(List.of(), List.of(excluded));
    LinkRule rule = new LinkRule(new HostGlob("*"), List.of(), null, null, List.of(excluded));

    assertThat(ExpectedLinks.resolve("n1", List.of(port("400 4X")), List.of(), everywhere))
        .hasSize(left);
    assertThat(resolve(port("400 4X"), rule)).hasSize(left);
  }

  private static LinkRule rule(String hosts, String asks, List<PortName> ports) {
    return new LinkRule(
        new HostGlob(hosts), ports, link(asks).rateGbps(), link(asks).width(), List.of());
  }

  private static List<PortStatus> resolve(PortStatus seen, LinkRule... rules) {
    return ExpectedLinks.resolve(
        "gpu01.example.org", List.of(seen), List.of(), new LinkPolicy(List.of(rules), List.of()));
  }
}
