package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.config.TuningConfig;
import io.bhealth.congestion.tuning.Advice;
import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.History;
import io.bhealth.congestion.tuning.Observation;
import io.bhealth.congestion.tuning.Setting;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.congestion.tuning.TuningPolicy;
import io.bhealth.exec.Runner;
import io.bhealth.ib.OpensmFile;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.FileProblems;
import io.bhealth.poller.Tuning.Result;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One turn of the tuning loop, for the command and the poller alike. Whoever may write decides
 * under one lock, from the changes recorded by then, so two never act on the same windows.
 */
public final class Tuner {
  /** What is asked for. */
  public enum Request {
    FOLLOW_POLICY,
    ROLL_BACK,
    RESUME
  }

  private final TuningConfig config;
  private final String location;
  private final Store store;
  private final Retuning retuning;
  private final JobJudge judge;
  private final Clock clock;
  private final String by;

  public Tuner(Config config, Store store, Runner runner, Clock clock, String by) {
    this.config = config.tuning();
    this.location = config.store();
    this.store = store;
    this.retuning = new Retuning(config.tuning(), store, runner, clock);
    this.clock = clock;
    this.by = by;
    this.judge = Judges.ofJobs(config);
  }

  /** Empty if someone else is at it. */
  public Optional<Tuning> turn(Request request) throws IOException {
    if (!config.apply()) {
      return Optional.of(decide(request));
    }
    PollerLock lock = PollerLock.forTuning(location).orElse(null);
    try (lock) {
      return lock == null ? Optional.empty() : Optional.of(decide(request));
    }
  }

  private Tuning decide(Request request) throws IOException {
    OpensmOptions options;
    try {
      options = new OpensmFile(config.opensmConf()).read();
    } catch (IOException e) {
      return declined("cannot read congestion.opensm_conf: " + FileProblems.describe(e));
    }
    Optional<String> obstacle = options.obstacle();
    if (obstacle.isPresent()) {
      return declined(config.opensmConf() + ": " + obstacle.get());
    }
    History history = store.read(tables -> tables.tuningChanges().history());
    Change last = history.last().orElse(null);
    if (last != null && last.state() == Change.State.INTENDED) {
      if (!config.apply()) {
        return declined("a change was cut short; set congestion.apply to have it settled");
      }
      Tuning recovered = Tuning.of(last, retuning.recover(last));
      boolean asked = last.step() == Step.ROLLBACK && recovered.result() == Result.APPLIED;
      return request == Request.FOLLOW_POLICY || (request == Request.ROLL_BACK && asked)
          ? recovered
          : decide(request);
    }
    boolean edited = history.lastApplied().filter(ours -> !options.has(ours.after())).isPresent();
    if (request == Request.RESUME) {
      return edited ? resume(options) : Tuning.without(Result.UNCHANGED, "tuning is not paused");
    }
    if (edited && (config.apply() || request == Request.ROLL_BACK)) {
      return declined(
          config.opensmConf()
              + " was edited after the last change, and is left alone; `bhealth congestion tune --resume` tunes on from its present values");
    }
    Advice advice =
        request == Request.ROLL_BACK
            ? new Advice(Step.ROLLBACK, "asked for with --rollback")
            : advise(inForce(options), edited ? new History(List.of()) : history);
    Step step = advice.step();
    if (step == null) {
      return Tuning.without(Result.UNCHANGED, advice.reason());
    }
    if (step != Step.ROLLBACK) {
      Setting setting = step == Step.FIRM ? config.firm() : config.gentle();
      return change(step, options.optionsFor(setting), options, advice.reason());
    }
    Optional<Change> undone = history.undoable().filter(change -> options.has(change.after()));
    return undone.isEmpty()
        ? declined("there is no change to roll back")
        : change(step, undone.get().before(), options, advice.reason());
  }

  private Tuning change(Step step, Map<String, Integer> after, OpensmOptions options, String reason)
      throws IOException {
    Map<String, Integer> before = options.valuesOf(after.keySet());
    if (!config.apply()) {
      return new Tuning(Result.ADVISED, step, reason, before, after);
    }
    Change intent =
        store.write(
            tables ->
                tables.tuningChanges().intend(clock.instant(), step, before, after, reason, by));
    return Tuning.of(intent, retuning.carryOut(intent, options));
  }

  private Tuning resume(OpensmOptions options) {
    if (!config.apply()) {
      return declined("--resume needs congestion.apply");
    }
    Map<String, Integer> values = options.valuesOf(options.optionsFor(config.firm()).keySet());
    String reason = "tuning goes on from the edited values";
    return store.write(
        tables -> {
          Change change =
              tables
                  .tuningChanges()
                  .intend(clock.instant(), Step.RESUME, values, values, reason, by);
          tables.tuningChanges().settle(change, change.time(), null);
          return Tuning.of(change, Optional.empty());
        });
  }

  /** On a connection of its own: reading a large fabric's sweeps must not hold up the poller. */
  private Advice advise(@Nullable Step inForce, History history) {
    TuningPolicy policy = config.policy();
    try (Store reader = Store.open(location)) {
      return reader.read(
          tables ->
              policy.advise(
                  inForce,
                  history,
                  tables.congestion().latestLive(policy.windowsNeeded()).stream()
                      .map(Observation::of)
                      .toList(),
                  new EndedJobs(tables, judge),
                  clock.instant()));
    }
  }

  private @Nullable Step inForce(OpensmOptions options) {
    if (options.has(options.optionsFor(config.firm()))) {
      return Step.FIRM;
    }
    return options.has(options.optionsFor(config.gentle())) ? Step.GENTLE : null;
  }

  private static Tuning declined(String reason) {
    return Tuning.without(Result.DECLINED, reason);
  }
}
