package io.bhealth.congestion;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.congestion.tuning.Observation;
import io.bhealth.model.Delta;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThroughputSightTest {
  @ParameterizedTest
  @CsvSource({
    "0, true, true",
    "2, false, true",
    "2, true, true",
    "3, false, false",
    "3, true, false"
  })
  void aFewInexactDataCountersAreBorneWhetherOrNotAHostHangs(
      int ports, boolean partial, boolean known) {
    for (Delta bytes : List.of(Delta.of(1, true), Delta.UNKNOWN)) {
      DrawnFabric fabric = new DrawnFabric();
      for (int port = 1; port <= ports; port++) {
        fabric.sent("leaf1", port, bytes);
      }
      Congestion window = fabric.find(partial);

      assertThat(window.inexact()).isEqualTo(ports);
      assertThat(Observation.of(window).isKnown()).isEqualTo(known);
    }
  }
}
