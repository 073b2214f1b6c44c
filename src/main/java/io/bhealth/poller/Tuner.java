package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.config.TuningConfig;
import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Tree;
import io.bhealth.congestion.tuning.Advice;
import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.History;
import io.bhealth.congestion.tuning.Observation;
import io.bhealth.congestion.tuning.Setting;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.congestion.tuning.TuningPolicy;
import io.bhealth.exec.Runner;
import io.bhealth.ib.Opensm;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import io.bhealth.poller.Tuning.Result;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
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
  private final Opensm opensm;
  private final Retuning retuning;
  private final JobJudge judge;
  private final Clock clock;
  private final String by;
  private @Nullable OpensmOptions found;

  public Tuner(Config config, Store store, Runner runner, Clock clock, String by) {
    this.config = config.tuning();
    this.location = config.store();
    this.store = store;
    this.opensm =
        Opensm.of(
            this.config.opensmConf(),
            this.config.reloadCommand(),
            this.config.reloadTimeout(),
            runner,
            store::confirmLead);
    this.retuning = new Retuning(opensm, store, clock);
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

  /** The file as the last turn found it, if it could be read and tuned. */
  @Internal
  public Optional<OpensmOptions> found() {
    return Optional.ofNullable(found);
  }

  private Tuning decide(Request request) throws IOException {
    found = null;
    Optional<String> hazard = config.reloadHazard();
    if (config.apply() && hazard.isPresent()) {
      return declined(hazard.get() + "; use libexec/bhealth-opensm instead (docs/tuning.md)");
    }
    OpensmOptions options;
    try {
      options = opensm.read();
    } catch (IOException e) {
      return declined("cannot read congestion.opensm_conf: " + FileProblems.describe(e));
    }
    Optional<String> obstacle = options.obstacle();
    if (obstacle.isPresent()) {
      return declined(config.opensmConf() + ": " + obstacle.get());
    }
    found = options;
    History history = store.read(tables -> tables.tuningChanges().history());
    Change last = history.last().orElse(null);
    if (last != null && last.state() == Change.State.INTENDED) {
      if (!config.apply()) {
        return declined("a change was cut short; set congestion.apply to have it settled");
      }
      Optional<Opensm.Failure> failure = retuning.recover(last, options);
      Tuning recovered = Tuning.of(last, failure);
      // Whoever asks to resume has not heard of this yet.
      boolean ended = failure.filter(Opensm.Failure::endedOpensm).isPresent();
      boolean asked = last.step() == Step.ROLLBACK && recovered.result() == Result.APPLIED;
      return ended || request == Request.FOLLOW_POLICY || (request == Request.ROLL_BACK && asked)
          ? recovered
          : decide(request);
    }
    boolean edited = history.lastApplied().filter(ours -> !options.has(ours.after())).isPresent();
    boolean harmed = history.endedOpensm();
    if (request == Request.RESUME) {
      if (edited) {
        return resume(options, "tuning goes on from the edited values");
      }
      return harmed
          ? resume(options, "tuning goes on after a reload that ended OpenSM")
          : Tuning.without(Result.UNCHANGED, "tuning is not paused");
    }
    if (harmed && config.apply()) {
      return declined(
          "OpenSM or its launcher ended during an earlier reload; correct the cause, then run `bhealth congestion tune --resume`");
    }
    if (edited && (config.apply() || request == Request.ROLL_BACK)) {
      return declined(
          config.opensmConf()
              + " was edited after the last change, and is left alone; `bhealth congestion tune --resume` tunes on from its present values");
    }
    Advice advice =
        request == Request.ROLL_BACK
            ? new Advice(Step.ROLLBACK, "asked for with --rollback")
            : advise(options, edited ? new History(List.of()) : history);
    Step step = advice.step();
    if (step == null) {
      return Tuning.without(Result.UNCHANGED, advice.reason());
    }
    if (step == Step.KEEP) {
      if (config.apply()) {
        note(step, advice, options);
      }
      return Tuning.without(Result.UNCHANGED, advice.reason());
    }
    if (!step.undoes()) {
      Setting setting =
          switch (step) {
            case FIRM -> config.firm();
            case STRICT -> requireNonNull(config.strict());
            default -> config.gentle();
          };
      return change(step, options.optionsFor(setting), options, advice);
    }
    Optional<Change> undone = history.undoable().filter(change -> options.has(change.after()));
    return undone.isEmpty()
        ? declined("there is no change to roll back")
        : change(step, undone.get().before(), options, advice);
  }

  private Tuning change(Step step, Map<String, Integer> after, OpensmOptions options, Advice why)
      throws IOException {
    Map<String, Integer> before = options.valuesOf(after.keySet());
    if (!config.apply()) {
      return new Tuning(Result.ADVISED, step, why.reason(), before, after);
    }
    Optional<String> obstacle = opensm.obstacle();
    if (obstacle.isPresent()) {
      return declined(obstacle.get());
    }
    Change intent =
        store.write(
            tables ->
                tables
                    .tuningChanges()
                    .intend(clock.instant(), step, before, after, why.reason(), by, why.gbps()));
    return Tuning.of(intent, retuning.carryOut(intent));
  }

  private Tuning resume(OpensmOptions options, String reason) {
    if (!config.apply()) {
      return declined("--resume needs congestion.apply");
    }
    return Tuning.of(note(Step.RESUME, new Advice(Step.RESUME, reason), options), Optional.empty());
  }

  /** Records a step that writes nothing. */
  private Change note(Step step, Advice why, OpensmOptions options) {
    Map<String, Integer> values = options.valuesOf(options.optionsFor(config.firm()).keySet());
    return store.write(
        tables -> {
          Change change =
              tables
                  .tuningChanges()
                  .intend(clock.instant(), step, values, values, why.reason(), by, why.gbps());
          tables.tuningChanges().settle(change, change.time(), null);
          return change;
        });
  }

  /** On a connection of its own: reading a large fabric's sweeps must not hold up the poller. */
  private Advice advise(OpensmOptions options, History history) {
    TuningPolicy policy = config.policy();
    try (Store reader = Store.open(location)) {
      return reader.read(
          tables -> {
            List<Congestion> windows = tables.congestion().latestLive(policy.windowsNeeded());
            int ports = tables.sweeps().latest(1).stream().mapToInt(SweepRow::portCount).sum();
            Advice advice =
                policy.advise(
                    inForce(options),
                    config.apply() && config.strict() != null,
                    history,
                    windows.stream().map(window -> Observation.of(window, ports)).toList(),
                    new EndedJobs(tables, judge),
                    clock.instant());
            return windows.isEmpty() || (advice.step() != null && advice.step().undoes())
                ? advice
                : new Advice(
                    advice.step(),
                    advice.reason() + unmarked(windows.get(windows.size() - 1), options),
                    advice.gbps());
          });
    }
  }

  /** A port that faces a slow receiver waits for credit, and so counts as a victim itself. */
  private static String unmarked(Congestion window, OpensmOptions options) {
    return window.trees().stream()
        .filter(tree -> tree.kind() == Tree.Kind.SLOW_RECEIVER && tree.spreads())
        .map(tree -> tree.root().from())
        .filter(root -> !options.marksWhileWaiting(root.port().port()))
        .findFirst()
        .map(
            root ->
                "; OpenSM's victim mask leaves out "
                    + root
                    + ", so no setting slows the senders to its slow receiver")
        .orElse("");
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
