package io.bhealth.closing;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoomTest {
  private static final List<String> CLUSTER = List.of("a1", "a2", "a3", "a4", "n1", "n2", "n3");

  /** The cluster's cap is three, and group a has its own. Hosts fail in the order given. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # cluster | group | max_hosts | max_share | closed | failing        | held
          true      | true  | 1         | 1         |        | a1 a2 n1       | a2
          true      | true  | 2         | 1         | a1     | a2 a3 n1 n2    | a3 n2
          true      | true  | 9         | 1         | n1 n2  | a1 a2          | a2
          true      | true  | 9         | 0.5       |        | a1 a2 a3       | a3
          true      | false | 2         | 1         |        | a1 a2 a3 n1 n2 n3 | a3
          true      | false | 9         | 1         | n1 n2 n3 | a1           |
          false     | true  | 2         | 1         |        | n1 n2 n3 a1 a2 a3 | a3
          false     | true  | 2         | 1         | a1 a2  | n1 n2          | n2
          """)
  void caps(
      boolean cluster,
      boolean group,
      int maxHosts,
      double maxShare,
      String closed,
      String failing,
      String held) {
    ClosingPolicy policy =
        new ClosingPolicy(
            cluster,
            List.of(HostGlob.ALL),
            3,
            1,
            Duration.ofHours(1),
            true,
            List.of(
                new ClosingPolicy.Group("a", HostGlob.of("a*"), group, maxHosts, maxShare, true)));
    Room room = new Room(policy, CLUSTER.size(), CLUSTER, words(closed), Set.of());
    List<String> lacking = new ArrayList<>();
    for (String host : words(failing)) {
      if (room.lack(host, policy.enforcesOn(host)).isPresent()) {
        lacking.add(host);
      } else {
        room.count(host, policy.enforcesOn(host));
      }
    }
    assertThat(lacking).isEqualTo(words(held));
  }

  private static List<String> words(String text) {
    return text == null ? List.of() : List.of(text.split(" ", -1));
  }
}
