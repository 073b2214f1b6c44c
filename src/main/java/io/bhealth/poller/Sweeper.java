package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.exec.Background;
import io.bhealth.exec.Runner;
import io.bhealth.ib.Fabric;
import io.bhealth.ib.FabricException;
import io.bhealth.ib.FabricVisit;
import io.bhealth.model.ResetScope;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import io.bhealth.window.FabricOdometer;
import io.bhealth.window.LostSwitches;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a sweep and stores it, one at a time across processes. Totals are stored before any counter
 * is cleared, so a sweep that is cut short loses nothing.
 */
public final class Sweeper {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /**
   * What is asked of a sweep.
   *
   * @param accept whether the links as they are become what is expected of them
   */
  public record Request(
      @Nullable String name, @Nullable String load, boolean reset, boolean accept) {
    public static final Request PLAIN = new Request(null, null, false, false);
  }

  /**
   * A stored sweep.
   *
   * @param reading its problems include those of clearing
   */
  public record Result(SweepRow row, FabricReading reading, int cleared) {}

  private final Config config;
  private final Fabric fabric;
  private final Supplier<Store> store;
  private final Clock clock;

  /** The store may still be opening: the tools need not wait for it. */
  public Sweeper(Config config, Supplier<Store> store, Runner runner, Clock clock) {
    this.config = config;
    this.fabric =
        new Fabric(config.sweep(), config.diags().binDir(), config.diags().sudo(), runner);
    this.store = store;
    this.clock = clock;
  }

  /** Waits its turn. Throws {@link FabricException}, with nothing stored, if nothing was read. */
  public Result sweep(Request request, Runnable onWaiting)
      throws IOException, InterruptedException {
    long pauses = config.sweep().timeout().multipliedBy(2).dividedBy(PAUSE);
    for (long i = 0; i <= pauses; i++) {
      Optional<Result> result = sweepUnlessBusy(request);
      if (result.isPresent()) {
        return result.get();
      }
      if (i == 0) {
        onWaiting.run();
      }
      Thread.sleep(PAUSE.toMillis());
    }
    throw new FabricException("another sweep is still running on " + Store.nameOf(config.store()));
  }

  /** Empty if another process is sweeping. */
  Optional<Result> sweepUnlessBusy(Request request) throws IOException {
    PollerLock lock = PollerLock.forSweep(config.store()).orElse(null);
    if (lock == null) {
      return Optional.empty();
    }
    try (lock) {
      Background<Optional<Sweep>> previous = Background.start(this::latest);
      Instant start = clock.instant();
      try (FabricVisit visit = fabric.visit(clock)) {
        Duration length = Duration.between(start, clock.instant());
        Result result = record(visit, previous.result().orElse(null), request);
        store.get().update(tables -> tables.sweeps().setLength(result.row(), length));
        return Optional.of(result);
      }
    }
  }

  private Optional<Sweep> latest() {
    return store
        .get()
        .read(tables -> tables.sweeps().latest(1).stream().findFirst().map(tables.sweeps()::load));
  }

  private Result record(FabricVisit visit, @Nullable Sweep previous, Request request) {
    FabricReading first = visit.reading();
    Sweep read = advance(previous, first, request);
    Map<FabricEnd, ResetScope> doomed = toClear(read, visit, request);
    Sweep pending = marked(read, doomed, Set.of());
    SweepRow row =
        store
            .get()
            .write(
                tables ->
                    tables
                        .sweeps()
                        .add(pending, visit.forwarding(), request.name(), request.load()));
    if (doomed.isEmpty()) {
      return new Result(row, withProblemsOf(read, first), 0);
    }
    Set<FabricEnd> cleared =
        request.reset() ? visit.clearAll() : visit.clear(doomed, config.sweep().timeout());
    // Clearing reads once more, so what rose since the first reading is not lost.
    FabricReading last = visit.reading();
    FabricReading totals =
        new FabricReading(last.time(), last.ports(), last.values(), first.problems());
    Sweep done = marked(advance(previous, totals, request), doomed, cleared);
    store.get().update(tables -> tables.sweeps().replace(row, done));
    return new Result(row, withProblemsOf(read, last), cleared.size());
  }

  private static Sweep advance(@Nullable Sweep previous, FabricReading reading, Request request) {
    return LostSwitches.noted(FabricOdometer.advance(previous, reading, request.accept()));
  }

  private static FabricReading withProblemsOf(Sweep sweep, FabricReading reading) {
    return new FabricReading(
        reading.time(),
        reading.ports(),
        reading.values(),
        Stream.concat(sweep.problems().stream(), reading.problems().stream()).distinct().toList());
  }

  private static Sweep marked(
      Sweep sweep, Map<FabricEnd, ResetScope> doomed, Set<FabricEnd> cleared) {
    Map<SweptPort.Clearing, List<FabricEnd>> ends = new EnumMap<>(SweptPort.Clearing.class);
    doomed.forEach(
        (end, scope) ->
            ends.computeIfAbsent(
                    SweptPort.Clearing.of(scope, cleared.contains(end)),
                    unused -> new ArrayList<>())
                .add(end));
    Sweep marked = sweep;
    for (Map.Entry<SweptPort.Clearing, List<FabricEnd>> like : ends.entrySet()) {
      marked = marked.with(like.getKey(), like.getValue());
    }
    return marked;
  }

  private Map<FabricEnd, ResetScope> toClear(Sweep read, FabricVisit visit, Request request) {
    if (request.reset()) {
      return visit.reading().ports().stream()
          .collect(Collectors.toMap(FabricPort::end, port -> ResetScope.ERRORS_AND_WAIT));
    }
    if (!config.sweep().clearNearLimit()) {
      return Map.of();
    }
    long turn =
        store.get().read(tables -> tables.sweeps().latest(1)).stream()
            .mapToLong(SweepRow::id)
            .sum();
    return NearLimit.of(read, turn, visit::hasWideCounters);
  }
}
