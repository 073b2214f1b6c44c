package io.bhealth.closing;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Labels;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Severity;
import io.bhealth.model.Spent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeciderTest {
  private static final Instant NOW = Instant.parse("2026-01-05T08:00:00Z");

  /** Each host is its name and its traits. The cap is two, and only n* are enforced on. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # mode  | closed | hosts                                      | decisions
          enforce | 0      | n1                                         |
          enforce | 0      | n1 down                                    | close n1
          enforce | 0      | n1 down closed_Full                        | close n1
          enforce | 0      | n1 down exempt                             |
          enforce | 0      | n1 down unavail, n2 down closed_LIM        |
          enforce | 0      | n1 down closed_Adm SOMEONE_ELSES           |
          enforce | 1      | n1 down CLOSING                            |
          enforce | 0      | n1 errors, n10 down, n2 down               | close n2, close n10, hold n1
          enforce | 2      | n1 down HOLD, n2 down                      | hold n2
          enforce | 1      | n1 down HOLD                               | close n1
          enforce | 0      | n1 down WOULD_CLOSE                        | close n1
          enforce | 1      | a1 down, n1 down                           | would-close a1, close n1
          enforce | 2      | a1 down, a2 down WOULD_CLOSE               | would-close a1
          enforce | 1      | n1 down stuck, n2 errors                   | close n2, hold n1
          observe | 0      | n1 down, n2 down, n3 down                  | would-close n1, would-close n2, hold n3
          observe | 1      | n1 down WOULD_CLOSE, n2 down               | hold n2
          enforce | 1      | n1 closed_Adm OURS for-links settled       | open n1
          enforce | 1      | n1 closed_Adm OURS for-links               |
          enforce | 1      | n1 closed_Adm OURS settled                 |
          enforce | 1      | n1 closed_Adm OURS errors verified         | open n1
          enforce | 1      | n1 unavail OURS verified                   |
          enforce | 0      | n1 closed_Adm SOMEONE_ELSES verified       |
          enforce | 1      | a1 closed_Adm OURS verified                |
          observe | 1      | n1 closed_Adm OURS verified                |
          enforce | 1      | n1 closed_Adm OURS verified stuck, n2 down | close n2, open n1
          """)
  void decisions(String mode, int closed, String hosts, String expected) {
    ClosingPolicy policy =
        new ClosingPolicy(
            mode.equals("enforce"), List.of(new HostGlob("n*")), 2, 1, Duration.ofHours(1), true);
    List<HostCase> cases = new ArrayList<>();
    Map<String, Long> stuck = new HashMap<>();
    for (String host : hosts.split(", ", -1)) {
      List<String> traits = List.of(host.split(" ", -1));
      cases.add(hostWith(traits));
      if (traits.contains("stuck")) {
        stuck.put(traits.get(0), 1L);
      }
    }

    assertThat(new Decider(policy).decide(NOW, cases, new Room(policy, 100, closed), stuck))
        .map(decision -> Labels.of(decision.action()) + " " + decision.host())
        .containsExactly(expected == null ? new String[0] : expected.split(", ", -1));
  }

  static Finding failure(FindingKind kind) {
    return new Finding(kind, Severity.FAIL, null, null, "bad", "bad", null, null, null, null);
  }

  private static HostCase hostWith(List<String> traits) {
    String name = traits.get(0);
    String status =
        traits.stream().filter(word -> word.matches("closed_.*|unavail")).findAny().orElse("ok");
    List<Finding> failures = new ArrayList<>();
    if (traits.contains("down") || traits.contains("errors")) {
      failures.add(
          failure(traits.contains("down") ? FindingKind.LINK_DOWN : FindingKind.PHYSICAL_ERRORS));
    }
    Standing standing =
        new Standing(
            among(traits, Closure.values()).orElse(Closure.NONE),
            traits.contains("for-links"),
            among(traits, Decision.Action.values()).orElse(null),
            Spent.NOTHING);
    return new HostCase(
        name,
        new LsfHost(name, status),
        standing,
        failures,
        List.of(),
        traits.contains("exempt"),
        Decider.SETTLING.minusSeconds(traits.contains("settled") ? 0 : 1),
        traits.contains("verified") ? Duration.ofMinutes(5) : null);
  }

  private static <E extends Enum<E>> Optional<E> among(List<String> traits, E[] values) {
    return Arrays.stream(values).filter(value -> traits.contains(value.name())).findAny();
  }
}
