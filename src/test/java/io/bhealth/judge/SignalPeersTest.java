package io.bhealth.judge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignalPeersTest {
  private static final SignalPeers.Likeness OPTICAL = new SignalPeers.Likeness(400, 4, true, "AOC");

  @ParameterizedTest
  @CsvSource({
    "4e-9 4e-9 3e-9 5e-9 4e-9 9e-7, 9e-7",
    "4e-9 4e-9 3e-9 5e-9 4e-9 7e-7, ''",
    // Too few to compare with.
    "4e-9 4e-9 3e-9 5e-9 9e-7, ''",
    // Like ports that differ widely.
    "1e-10 1e-9 2e-9 3e-8 1e-7 9e-7, ''",
    // A few errors among none.
    "0 0 0 0 0 1e-12, ''",
    "0 0 0 0 0 3e-8, 3e-8",
    // One bad port hides no other.
    "4e-9 4e-9 4e-9 4e-9 4e-9 4e-9 4e-9 4e-9 9e-7 1e-4, 9e-7 1e-4",
    "9e-7 9e-7 9e-7 9e-7 9e-7 9e-7, ''"
  })
  void aRateStandsOutFromTheMedianAndTheSpread(String rates, String outliers) {
    SignalPeers<String> peers = new SignalPeers<>();
    for (String rate : rates.split(" ", -1)) {
      peers.add(rate, OPTICAL, Double.parseDouble(rate));
    }
    assertThat(String.join(" ", peers.outliers().stream().map(SignalPeers.Outlier::port).toList()))
        .isEqualTo(outliers);
  }

  @Test
  void anotherKindOfCableIsNoPeer() {
    SignalPeers<Integer> peers = new SignalPeers<>();
    for (int port = 0; port < 20; port++) {
      peers.add(port, new SignalPeers.Likeness(400, 4, true, "DAC"), 1e-12);
    }
    peers.add(20, OPTICAL, 5e-8);
    assertThat(peers.outliers()).isEmpty();
  }

  /** The median and the tail are those of one real fabric's adapters. */
  @ParameterizedTest
  @ValueSource(ints = {6, 16, 100, 50_000})
  void withTheLimitItWarnsOfUnderOneAdapterIn200(int likePorts) {
    Random random = new Random(14);
    SignalPeers<Integer> peers = new SignalPeers<>();
    Set<Integer> warned = new HashSet<>();
    int ports = 50_000;
    for (int port = 0; port < ports; port++) {
      double worse = random.nextDouble();
      double ber =
          worse < 0.0051
              ? 1e-7 * Math.pow(0.0051 / worse, 2)
              : Math.min(1e-7, 4e-9 * Math.pow(10, 0.6 * random.nextGaussian()));
      peers.add(port, new SignalPeers.Likeness(400, 4, true, "part" + port / likePorts), ber);
      if (ber >= 1e-6) {
        warned.add(port);
      }
    }
    int byLimit = warned.size();
    peers.outliers().forEach(outlier -> warned.add(outlier.port()));
    assertThat(warned).hasSizeBetween(byLimit + 1, ports / 200);
  }
}
