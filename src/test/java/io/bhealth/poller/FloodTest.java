package io.bhealth.poller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Standing;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.model.Decision;
import io.bhealth.model.Decision.Action;
import io.bhealth.model.Destination;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.Symptom;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Notifications;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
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
import java.util.concurrent.CompletableFuture;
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
@Integration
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
            Files.writeString(
                dir.resolve("yaml"),
                "mode: enforce\nnotify: {command: [tell], would_close: true, pagerduty: key}"));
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
    assertThat(
            store.<List<Notifications.Queue>>read(
                tables -> new Notifications(tables).queues(List.of(Destination.PAGERDUTY))))
        .as("good news that resolves nothing cannot take a trigger's place")
        .map(Notifications.Queue::waiting)
        .containsExactly(2L);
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

  @Test
  void anIncidentIsRaisedAgainWhenASlowBadminConfirmsItsClosures() {
    incident(3);
    store.update(
        tables -> {
          Decision close =
              new Decision(clock.instant(), "n0", Action.CLOSE, "why", List.of(), List.of(), 1L);
          tables.decisions().intend(close);
          tables.hosts().changeStanding("n0", before -> before.after(close));
        });
    after(10);
    store.update(
        tables -> {
          tables.decisions().confirmIntent("n0");
          tables.hosts().changeStanding("n0", before -> before.with(Closure.OURS));
        });
    after(10);
    after(10);
    assertThat(briefly())
        .containsExactly(
            "warning incident/1: 3 hosts failed together: links down (1 being closed, 2 open and still failing), incident 1: n0, n1, n2",
            "critical incident/1: 3 hosts failed together: links down (1 closed, 2 open and still failing), incident 1: n0, n1, n2");
  }

  @Test
  void decisionsThatJoinTheirIncidentARoundLaterPageOnceAndAsTheirHostsStand() {
    incident(7);
    decide(0, 6, Action.CLOSE);
    decide(6, 7, Action.HOLD);
    after(3);
    join(7);
    store.update(
        tables -> {
          tables
              .decisions()
              .add(
                  new Decision(
                      clock.instant(), "n0", Action.OPEN, "room", List.of(), List.of(), 1L));
          decide(tables, "n0", null);
        });
    after(7);
    after(600);
    assertThat(briefly())
        .containsExactly(
            "critical incident/1: 7 hosts failed together: links down (5 closed, 1 left open at the cap, 1 open and still failing), incident 1: n0, n1, n2, n3 and 3 more");
    assertThat(told.get(0).texts("closed")).containsExactly("n1", "n2", "n3", "n4", "n5");
    assertThat(told.get(0).texts("failing_open")).containsExactly("n0", "n6");
    assertThat(told.get(0).list("decisions", one -> one.text("host")))
        .hasSize(6)
        .doesNotContain("n0");
  }

  @Test
  void aClosureThatNeverJoinsItsHostsIncidentIsAnnouncedByItself() {
    incident(3);
    decide(0, 1, Action.CLOSE);
    after(89);
    assertThat(told).hasSize(1);
    after(1);
    assertThat(briefly()).hasSize(2).endsWith("error host/n0: n0 closed: why");
  }

  @Test
  void aKeyThatPagedBeforeItsIncidentWasFoundGivesWayToIt() {
    decide(0, 5, Action.CLOSE);
    after(10);
    incident(5);
    after(10);
    join(5);
    after(10);
    assertThat(briefly())
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly(
            "error hosts/1", "warning incident/1", "critical incident/1", "info hosts/1");
    assertThat(told.get(3).flag("resolves")).isTrue();
    assertThat(told.get(3).text("summary"))
        .isEqualTo("5 hosts: not over, but now part of incident 1");
  }

  @ParameterizedTest
  @EnumSource(names = {"RETIRED", "FORGOTTEN"})
  void theKeyOfAClosedHostThatIsGoneIsResolved(HostIdentity.Presence gone) {
    decide(0, 1, Action.CLOSE);
    store.update(
        tables -> tables.identities().put(HostIdentity.of("n0", clock.instant()).with(gone)));
    after(10);
    assertThat(briefly()).endsWith("info host/n0: n0: no longer in the cluster");
    assertAllResolved();
  }

  @Test
  void aFloodOfRehearsalsDelaysOnlyItsLike() {
    decide(0, 10, Action.WOULD_CLOSE);
    after(10);
    decide(10, 11, Action.WOULD_CLOSE);
    decide(11, 12, Action.CLOSE);
    assertThat(briefly()).hasSize(2).endsWith("error host/n11: n11 closed: why");
    after(300);
    assertThat(briefly()).hasSize(3).endsWith("warning host/n10: n10 would be closed: why");
  }

  @Test
  void newsThatWaitsTakesNoTurnAtWriting() {
    decide(0, 10, Action.CLOSE);
    clock.advance(Duration.ofSeconds(1));
    try (Store writer = Store.openAndMigrate(TestStore.in(dir))) {
      writer.update(
          tables ->
              assertThat(CompletableFuture.runAsync(() -> announcer.announce(true)))
                  .succeedsWithin(Duration.ofSeconds(10)));
    }
    after(9);
    assertThat(told).hasSize(1);
  }

  /** Incident 1 of so many hosts, which no decision has joined. */
  private void incident(int hosts) {
    store.update(
        tables -> {
          long id = tables.incidents().begin(clock.instant());
          for (int host = 0; host < hosts; host++) {
            Symptom down = down("n" + host, id);
            tables.addUnheardHost(down.host());
            tables.incidents().add(down, clock.instant());
            tables.incidents().explain(List.of(down), clock.instant());
          }
        });
  }

  private void join(int hosts) {
    store.update(
        tables ->
            IntStream.range(0, hosts)
                .forEach(host -> tables.decisions().putIntoIncident("n" + host, 1)));
  }

  private List<String> briefly() {
    return told.stream()
        .map(
            one ->
                one.text("severity")
                    + one.text("key").replace("bhealth/", " ")
                    + ": "
                    + one.text("summary"))
        .toList();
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
        tables
            .hosts()
            .changeStanding(
                host,
                before ->
                    before
                        .after(decision)
                        .with(action == Action.CLOSE ? Closure.OURS : Closure.NONE));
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
