package io.bhealth.poller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.closing.Standing;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.model.Decision;
import io.bhealth.model.Decision.Action;
import io.bhealth.model.Destination;
import io.bhealth.model.Symptom;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.TestStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a service announces of a thousand hosts, which report over a minute. */
class FloodTest {
  private static final int HOSTS = 1000;
  private static final int STEPS = 12;

  @TempDir(factory = InMemory.class)
  Path dir;

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  private final List<Fields> told = new ArrayList<>();
  private Config config;
  private Store store;
  private Announcer announcer;
  private Dispatcher dispatcher;

  @BeforeEach
  void open() throws Exception {
    config =
        ConfigFile.read(
            Files.writeString(dir.resolve("yaml"), "notify: {command: [tell], would_close: true}"));
    store = Store.openAndMigrate(TestStore.in(dir));
    Notifier notifier =
        new Notifier(
            config.notifications(),
            command -> {
              told.add(Json.read(command.input().getBytes(UTF_8)));
              return new Outcome.Exited(0, "", "");
            });
    announcer = new Announcer(() -> config, store, () -> notifier, clock);
    dispatcher = new Dispatcher(Destination.COMMAND, () -> notifier, store, clock);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"CLOSE", "HOLD", "WOULD_CLOSE"})
  void hostsInNoIncidentMakeAHandful(Action action) {
    decide(0, 1, action);
    overAMinute((from, to) -> decide(Math.max(1, from), to, action));
    assertThat(told).hasSize(2).noneMatch(one -> one.flag("resolves"));
    assertThat(told.get(1).texts("hosts")).hasSize(HOSTS - 1);

    overAMinute((from, to) -> decide(from, to, action == Action.CLOSE ? Action.OPEN : null));
    assertThat(told).hasSize(4);
    assertAllResolved();
  }

  @Test
  void aTrickleIsFoldedToo() {
    for (int host = 0; host < 40; host++) {
      decide(host, host + 1, Action.CLOSE);
      after(15);
    }
    after(300);
    assertThat(told).hasSizeBetween(5, 8);
    assertThat(told.stream().mapToInt(one -> Math.max(1, one.texts("hosts").size())).sum())
        .isEqualTo(40);

    decide(0, 40, Action.OPEN);
    assertAllResolved();
  }

  @Test
  void aKeyOfManyStaysUntilItsLastHostIsOpen() {
    decide(0, 10, Action.CLOSE);
    after(10);
    decide(0, 9, Action.OPEN);
    after(300);
    decide(9, 10, Action.OPEN);

    assertThat(told).map(one -> one.text("key")).containsOnly("bhealth/hosts/1");
    assertThat(told)
        .map(one -> one.flag("resolves") + " " + one.text("summary"))
        .containsExactly(
            "false 10 hosts failed together (10 closed): n0, n1, n2, n3 and 6 more",
            "false 9 hosts are open again: n0, n1, n2, n3 and 5 more",
            "true n9 open again: why");
  }

  @Test
  void aHostsDecisionsKeepTheirOrderThoughTheyAllWaited() {
    store.update(
        tables ->
            Stream.of(Action.CLOSE, Action.OPEN, Action.CLOSE)
                .forEach(action -> decide(tables, "n0", action)));
    after(10);
    after(600);
    assertThat(told)
        .map(one -> one.text("action") + " " + one.flag("resolves"))
        .containsExactly("close false", "open true", "close false");
  }

  /** Each incident has as many hosts as the next. */
  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void incidentsMakeAHandful(int incidents) {
    List<Symptom> symptoms = new ArrayList<>();
    overAMinute(
        (from, to) -> {
          store.update(
              tables -> {
                for (int host = from; host < to; host++) {
                  long id = 1L + host / (HOSTS / incidents);
                  if (host % (HOSTS / incidents) == 0) {
                    tables.incidents().begin(clock.instant());
                  }
                  Symptom down = down("n" + host, id);
                  tables.incidents().add(down, clock.instant());
                  decide(tables, down.host(), Action.HOLD);
                  tables.incidents().explain(List.of(down), clock.instant());
                  symptoms.add(down);
                }
              });
          after(0);
        });
    assertThat(told).hasSize(1);
    assertThat(told.get(0).texts("hosts")).hasSize(HOSTS);

    store.update(tables -> symptoms.forEach(one -> tables.incidents().end(one, clock.instant())));
    after(180);
    assertThat(told).hasSize(2);
    assertAllResolved();
  }

  private Symptom down(String host, long incident) {
    Instant now = clock.instant();
    return new Symptom(
        host,
        ScriptedHost.PORT,
        Symptom.Kind.DOWN,
        now,
        now,
        null,
        1,
        false,
        Duration.ZERO,
        null,
        incident,
        "");
  }

  private void overAMinute(BiConsumer<Integer, Integer> report) {
    for (int step = 0; step < STEPS; step++) {
      report.accept(step * HOSTS / STEPS, (step + 1) * HOSTS / STEPS);
      after(60 / STEPS);
    }
    after(10);
    after(600);
  }

  /** With no action, the hosts merely stop failing. */
  private void decide(int from, int to, Action action) {
    store.update(
        tables -> IntStream.range(from, to).forEach(host -> decide(tables, "n" + host, action)));
    after(0);
  }

  private void decide(Tables tables, String host, Action action) {
    tables.addUnheardHost(host);
    if (action == null || action == Action.OPEN) {
      tables.hosts().changeStanding(host, before -> Standing.CLEAR);
    }
    if (action != null) {
      Decision decision = new Decision(clock.instant(), host, action, "why", List.of(), List.of());
      tables.decisions().add(decision);
      if (action != Action.OPEN) {
        tables.hosts().changeStanding(host, before -> before.after(decision));
      }
    }
  }

  private void after(int seconds) {
    clock.advance(Duration.ofSeconds(seconds));
    announcer.announce(true);
    dispatcher.deliver(true);
  }

  private void assertAllResolved() {
    Map<String, Boolean> resolved = new HashMap<>();
    told.forEach(one -> resolved.put(one.text("key"), one.flag("resolves")));
    assertThat(resolved).doesNotContainValue(false);
  }
}
