package io.bhealth.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  private final FairQueue<String> queue = new FairQueue<>(3, 4);

  @Test
  void usersTakeTurns() throws InterruptedException {
    List.of("a1", "a2", "a3", "b1").forEach(this::add);

    assertThat(drain()).containsExactly("a1", "b1", "a2", "a3");
  }

  @Test
  void roomIsMadeAtTheCostOfWhoeverHasTheMost() throws InterruptedException {
    List.of("b1", "a1", "a2", "a3").forEach(this::add);

    assertThat(add("a4")).contains("a1");
    assertThat(add("c1")).contains("a2");
    assertThat(drain()).containsExactlyInAnyOrder("a3", "a4", "b1", "c1");
  }

  private Optional<String> add(String element) {
    return queue.add(element.substring(0, 1), element);
  }

  private List<String> drain() throws InterruptedException {
    List<String> taken = new ArrayList<>();
    while (!queue.isEmpty()) {
      taken.add(queue.take(Duration.ZERO).orElseThrow());
    }
    return taken;
  }
}
