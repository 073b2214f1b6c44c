package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.ib.RecordedTools;
import io.bhealth.model.Count;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.TestStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweeperTest {
  private static final FabricEnd PORT = new FabricEnd("0x0002c90300b00200", 1);
  private static final Sweeper.Request RESET = new Sweeper.Request(null, null, true, false);

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  private final RecordedTools tools = new RecordedTools("healthy");
  private final AtomicLong symbolErrors = new AtomicLong();
  @TempDir Path folder;
  private Config config;
  private Store store;
  private Sweeper sweeper;

  private void configure(String keys) throws Exception {
    config =
        ConfigFile.read(
            Files.writeString(
                folder.resolve("c.yaml"),
                "store: " + TestStore.in(folder) + "\nsweep: {" + keys + "}"));
    store = Store.openAndMigrate(config.store());
    sweeper = new Sweeper(config, () -> store, tools, clock);
    tools.with("errors", () -> errors("" + symbolErrors.get()));
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void aResetStoresTheTotalsFirstAndLosesNothing() throws Exception {
    configure("");
    sweep(Sweeper.Request.PLAIN);
    symbolErrors.set(100);
    AtomicReference<SweptPort> beforeClearing = new AtomicReference<>();
    tools.with(
        "clear",
        () -> {
          beforeClearing.set(stored());
          return errors("" + (symbolErrors.getAndSet(0) + 5));
        });

    assertThat(sweep(RESET).cleared()).isEqualTo(64);
    symbolErrors.set(200);
    sweep(Sweeper.Request.PLAIN);

    assertThat(beforeClearing.get().clearing()).isEqualTo(SweptPort.Clearing.PENDING);
    assertThat(beforeClearing.get().odometer().get("symbol_error").total()).isEqualTo(100);
    assertThat(stored().odometer().get("symbol_error"))
        .isEqualTo(new Count(305, 0, Count.Status.LIVE));
  }

  @Test
  void aSweepIsExaminedOnlyOnceItsReadingAfterTheClearIsStored() throws Exception {
    configure("");
    AtomicReference<Boolean> whileClearing = new AtomicReference<>();
    tools.with(
        "clear",
        () -> {
          whileClearing.set(examinesTheLatest());
          return errors("5");
        });

    sweep(RESET);

    assertThat(whileClearing.get()).isFalse();
    assertThat(examinesTheLatest()).isTrue();
  }

  @Test
  void aSweeperThatDiedWhileClearingIsAwaitedUntilTheNextSweepOrThreeTimeouts() throws Exception {
    configure("timeout: 2m");
    tools.with(
        "clear",
        () -> {
          throw new IllegalStateException("killed");
        });

    assertThatThrownBy(() -> sweep(RESET)).hasMessageContaining("killed");
    clock.advance(Duration.ofSeconds(359));
    assertThat(examinesTheLatest()).isFalse();
    clock.advance(Duration.ofSeconds(1));
    assertThat(examinesTheLatest()).isTrue();

    assertThatThrownBy(() -> sweep(RESET)).hasMessageContaining("killed");
    clock.advance(Duration.ofSeconds(1));
    sweep(Sweeper.Request.PLAIN);
    assertThat(examinesTheLatest()).isTrue();
  }

  @Test
  void aCounterThatDidNotClearIsNotCountedAgain() throws Exception {
    configure("clear_near_limit: true");
    symbolErrors.set(40_000);

    Sweeper.Result first = sweep(Sweeper.Request.PLAIN);
    sweep(Sweeper.Request.PLAIN);

    assertThat(tools.commands).contains("/usr/sbin/perfquery -R 0x000c 0x01 0x10fff");
    assertThat(first.reading().problems())
        .containsExactly("the counters were not seen to clear on leaf02 port 1");
    assertThat(stored().odometer().get("symbol_error").total()).isZero();
  }

  @Test
  void aFullWaitCounterIsClearedAlone() throws Exception {
    configure("clear_near_limit: true");
    AtomicLong wait = new AtomicLong(3_000_000_000L);
    symbolErrors.set(100);
    tools.with("errors", () -> errors(symbolErrors + "] [PortXmitWait == " + wait));
    tools.with(
        "perfquery",
        () -> {
          wait.set(1);
          return new Outcome.Exited(0, "", "");
        });

    Sweeper.Result first = sweep(Sweeper.Request.PLAIN);
    symbolErrors.set(103);
    wait.set(50);
    sweep(Sweeper.Request.PLAIN);

    assertThat(tools.commands)
        .filteredOn(line -> line.contains("perfquery"))
        .containsExactly("/usr/sbin/perfquery -R 0x000c 0x01 0x10000");
    assertThat(first.reading().problems()).isEmpty();
    assertThat(stored().odometer())
        .containsEntry("symbol_error", new Count(3, 0, Count.Status.LIVE))
        .containsEntry("port_xmit_wait", new Count(50, 0, Count.Status.LIVE));
  }

  @Test
  void onlyNarrowCountersPastHalfAreCleared() throws Exception {
    configure("clear_near_limit: yes");
    symbolErrors.set(32_767);
    sweep(Sweeper.Request.PLAIN);
    tools.with("errors", errors("40000 (39.062K)"));
    sweep(Sweeper.Request.PLAIN);

    assertThat(tools.commands).noneMatch(line -> line.contains("perfquery"));
  }

  @Test
  void thePollerSweepsAtItsIntervalFromAnyonesLastSweepAndWhenAsked() throws Exception {
    configure("interval: 10m");
    SweepSchedule schedule = new SweepSchedule(() -> config, store, tools, clock);
    Task task = new Task("sweeping", Duration.ZERO, schedule::isDue, schedule::sweep);
    task.attempt();
    clock.advance(Duration.ofMinutes(5));
    sweep(Sweeper.Request.PLAIN);
    clock.advance(Duration.ofSeconds(599));
    task.attempt();
    assertThat(sweeps()).isEqualTo(2);

    clock.advance(Duration.ofSeconds(1));
    task.attempt();
    assertThat(sweeps()).isEqualTo(3);

    schedule.ask();
    task.attempt();
    task.attempt();
    assertThat(sweeps()).isEqualTo(4);
  }

  @Test
  void aFailedSweepStoresNothingAndIsTriedAgainAfterAMinute() throws Exception {
    configure("interval: 10m");
    tools.with("errors", "failures/ibqueryerrors-no-sm");
    SweepSchedule schedule = new SweepSchedule(() -> config, store, tools, clock);
    Task task = new Task("sweeping", Duration.ZERO, schedule::isDue, schedule::sweep);

    assertThatThrownBy(() -> sweep(RESET)).hasMessageContaining("no subnet manager");
    assertThat(task.attempt()).isFalse();
    tools.with("errors", "healthy/ibqueryerrors");
    clock.advance(Duration.ofSeconds(59));
    task.attempt();
    assertThat(sweeps()).isZero();
    assertThat(tools.commands).noneMatch(line -> line.contains("--clear"));

    clock.advance(Duration.ofSeconds(1));
    assertThat(task.attempt()).isTrue();
    assertThat(sweeps()).isEqualTo(1);
  }

  private Sweeper.Result sweep(Sweeper.Request request) throws Exception {
    return sweeper.sweep(request, () -> {});
  }

  private boolean examinesTheLatest() {
    new SweepExaminer(config, store)
        .examineNew(new ClearingWait(() -> config, store, clock)::isOver);
    return store.read(tables -> tables.sweeps().nextToExamine()).isEmpty();
  }

  private int sweeps() {
    return store.read(tables -> tables.sweeps().latest(100)).size();
  }

  private SweptPort stored() {
    return store
        .read(tables -> tables.sweeps().load(tables.sweeps().latest(1).get(0)))
        .ports()
        .get(PORT);
  }

  private static Outcome errors(String value) {
    return new Outcome.Exited(
        1,
        "   GUID 0x2c90300b00200 port 1: [SymbolErrorCounter == "
            + value
            + "]\n## Summary: 22 nodes checked\n",
        "");
  }
}
