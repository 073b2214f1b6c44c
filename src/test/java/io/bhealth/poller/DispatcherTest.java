package io.bhealth.poller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.model.Destination;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.json.Json;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Notifications;
import io.bhealth.store.Store;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.TestStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A service's deliveries to a command that refuses what the test says. */
class DispatcherTest {
  @TempDir(factory = InMemory.class)
  Path dir;

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  private final List<String> tried = new ArrayList<>();
  private final List<String> taken = new ArrayList<>();
  private Predicate<String> refuses = text -> true;
  private Notifier notifier;
  private Store store;
  private Dispatcher dispatcher;

  @BeforeEach
  void open() {
    store = Store.openAndMigrate(TestStore.in(dir));
    notifier =
        new Notifier(new NotifyConfig(List.of("tell"), Duration.ofSeconds(1)), this::receive);
    dispatcher = new Dispatcher(Destination.COMMAND, () -> notifier, store, clock);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void thePauseDoublesUpToFiveMinutes() {
    queue("a1");
    List<Integer> times = new ArrayList<>();
    for (int second = 0; second < 1000; second += 5) {
      int before = tried.size();
      after(Duration.ofSeconds(second == 0 ? 0 : 5));
      if (tried.size() > before) {
        times.add(second);
      }
    }
    assertThat(times).containsExactly(0, 5, 15, 35, 75, 155, 315, 615, 915);
  }

  @Test
  void aReceiverThatIsDownIsNotHammeredAndThenGetsEachKeyInOrder() {
    queue("a1", "b1", "a2", "c1", "d1", "e1", "b2");
    after(Duration.ZERO);
    after(Duration.ofSeconds(20));
    assertThat(tried).containsExactly("a1", "b1", "c1");

    refuses = text -> false;
    after(Duration.ofSeconds(10));
    assertThat(taken).containsExactly("d1", "e1", "a1", "a2", "b1", "b2", "c1");
  }

  @Test
  void thoseThatAreAlwaysRefusedHoldUpNoOtherKeyAndTheirOwnForAnHour() {
    refuses = text -> text.endsWith("1");
    queue("a1", "b1", "c1", "d1", "a2", "e2");
    for (int minute = 0; minute < 55; minute++) {
      after(Duration.ofMinutes(1));
    }
    assertThat(taken).containsExactly("e2");

    for (int minute = 0; minute < 15; minute++) {
      after(Duration.ofMinutes(1));
    }
    assertThat(taken).containsExactly("e2", "a2");
    assertThat(state().waiting()).isEqualTo(3);

    after(Duration.ofDays(7));
    assertThat(state().waiting()).isZero();
    assertThat(state().dropped()).isEqualTo(4);
    assertThat(state().lastFailure().problem())
        .as("without its output, which may hold a secret")
        .isEqualTo("tell failed: exit 1");
  }

  @Test
  void thoseThatAreAlwaysRefusedSlowNoOtherKey() {
    refuses = text -> text.endsWith("1");
    queue("a1", "b1", "c1");
    after(Duration.ZERO);
    clock.advance(Duration.ofSeconds(30));
    queue("d2", "e2", "f2");
    after(Duration.ZERO);
    queue("g2");
    after(Duration.ofSeconds(1));
    assertThat(taken).containsExactly("d2", "e2", "f2", "g2");
  }

  @Test
  void anOutageOfDaysLosesNothing() {
    queue("a1", "a2", "a3");
    for (int day = 0; day < 6; day++) {
      after(Duration.ofDays(1));
    }
    refuses = text -> false;
    after(Duration.ofMinutes(5));
    assertThat(taken).containsExactly("a1", "a2", "a3");
  }

  @Test
  void aClockThatIsSetBackDelaysNothing() {
    queue("a1");
    after(Duration.ZERO);
    refuses = text -> false;
    after(Duration.ofDays(-1));
    assertThat(taken).containsExactly("a1");
  }

  @Test
  void theOldestAreDroppedAtTheLimit() throws Exception {
    queue(IntStream.range(0, 1005).mapToObj(i -> "a" + i).toArray(String[]::new));
    Config config = ConfigFile.defaults();
    new Announcer(() -> config, store, () -> notifier, clock).announce(true);
    after(Duration.ZERO);

    assertThat(tried).containsExactly("a5");
    assertThat(state().waiting()).isEqualTo(1000);
    assertThat(state().dropped()).isEqualTo(5);
  }

  private Outcome receive(Command command) {
    String text = Json.read(command.input().getBytes(UTF_8)).text("text");
    tried.add(text);
    if (refuses.test(text)) {
      return new Outcome.Exited(1, "", "no");
    }
    taken.add(text);
    return new Outcome.Exited(0, "", "");
  }

  /** The first letter of each is its key. */
  private void queue(String... texts) {
    store.update(
        tables -> {
          for (String text : texts) {
            new Notifications(tables)
                .add(
                    Destination.COMMAND,
                    text.substring(0, 1),
                    Map.of("text", text),
                    clock.instant());
          }
        });
  }

  private void after(Duration time) {
    clock.advance(time);
    dispatcher.deliver(true);
  }

  private Notifications.Queue state() {
    return store.read(tables -> new Notifications(tables).queues()).get(0);
  }
}
