package io.bhealth.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowLaneTest {
  private final AtomicBoolean unread = new AtomicBoolean();
  private final AtomicInteger served = new AtomicInteger();
  private final CompletableFuture<Void> go = new CompletableFuture<>();

  /** What the door was told, each time with the requests served so far. */
  private final List<String> door = new CopyOnWriteArrayList<>();

  private final SlowLane lane =
      new SlowLane(unread::get, open -> door.add((open ? "open at " : "shut at ") + served));

  @AfterEach
  void close() {
    go.complete(null);
    lane.close();
  }

  @Test
  void aFewRecordsDoNotWaitForAnUrgentOne() throws Exception {
    unread.set(true);
    queue(SlowLane.BURST);
    lane.noteAnUrgentOne();
    go.complete(null);

    Wait.until("all are served", () -> served.get() == SlowLane.BURST);
    assertThat(door).isEmpty();
  }

  @Test
  void aBurstAndTheDoorWaitWhileAnUrgentOnesHostIsClosed() throws Exception {
    queue(SlowLane.BURST + 1);
    lane.noteAnUrgentOne();
    go.complete(null);

    Wait.until("all are served", () -> served.get() == SlowLane.BURST + 1);
    assertThat(door).containsExactly("shut at 0", "open at 0");
  }

  @Test
  void connectionsWithoutEndDoNotStarveABurst() throws Exception {
    unread.set(true);
    queue(SlowLane.ROOM);
    assertThat(lane.offer(served::incrementAndGet)).isFalse();
    go.complete(null);

    Wait.until("all are served", () -> served.get() == SlowLane.ROOM);
    assertThat(door).isEmpty();
  }

  /** Behind one that has the lane until {@code go}. */
  private void queue(int count) {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    lane.offer(
        () -> {
          begun.complete(null);
          go.join();
        });
    begun.join();
    assertThat(IntStream.range(0, count)).allMatch(n -> lane.offer(served::incrementAndGet));
  }
}
