package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Bpost;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.Internal;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table of the poller's tasks. Each reads the live configuration as it works. As a service each
 * has a thread of its own, so a hung LSF command, spool or notify command holds up nothing else.
 */
public final class Poller {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final Duration QUICK = Duration.ofMillis(250);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration SLOW = Duration.ofSeconds(2);
  private static final Duration RARE = Duration.ofMinutes(10);

  private final GroupedConfig live;
  private final Supplier<Evaluator> evaluator;
  private final ClosingRound round;
  private final Intake intake;
  private final SweepSchedule sweeps;
  private final List<Task> tasks = new ArrayList<>();

  /** A single turn does these first, so that it decides on all the evidence. */
  private final Set<Task> gathering = new HashSet<>();

  /** A service lets work wait for its time. A single turn has no later. */
  private volatile boolean service;

  public Poller(Config config, Store store, Spool spool, Lsf lsf, Notifier notifier, Clock clock) {
    this(config, store, spool, lsf, notifier, new ProcessRunner(), clock);
  }

  /** A poller that runs its sweeps and {@code bpost} through {@code runner}. */
  public Poller(
      Config config,
      Store store,
      Spool spool,
      Lsf lsf,
      Notifier notifier,
      Runner runner,
      Clock clock) {
    this(() -> config, store, spool, lsf, unused -> notifier, runner, clock);
  }

  /** A poller whose configuration may change. */
  @Internal
  public Poller(
      LiveConfig file,
      Store store,
      Spool spool,
      Lsf lsf,
      Function<Config, Notifier> notifier,
      Runner runner,
      Clock clock) {
    this.live = new GroupedConfig(file, lsf, store, clock);
    this.evaluator = live.derive(config -> adopted(new Evaluator(config, store, clock)));
    Notices notices = new Notices(live, spool, clock);
    this.intake = new Intake(live, evaluator, spool, store, clock);
    this.round = new ClosingRound(live, evaluator, intake::waitingOf, store, lsf, notices, clock);
    this.sweeps = new SweepSchedule(live, store, runner, clock);
    Announcer announcer = new Announcer(store, live.derive(notifier));
    Supplier<SweepExaminer> examiner = live.derive(config -> new SweepExaminer(config, store));
    ClearingWait clearing = new ClearingWait(live, store, clock);
    VerificationExaminer verifications = new VerificationExaminer(store, clock);
    DumpSchedule dumps = new DumpSchedule(live, store, runner, clock);
    Supplier<VerdictPoster> poster =
        live.derive(
            config ->
                new VerdictPoster(config.posting(), new Bpost(config.lsf(), runner), store, clock));
    Retention retention = new Retention(() -> live.get().retention(), store, clock);
    TuningLoop tuning = new TuningLoop(live, store, runner, clock);
    LsfConfig intervals = live.get().lsf();
    JobQuestions questions = new JobQuestions(lsf, store, intervals.jobsInterval(), clock);

    gathering.add(add("asking LSF about host groups", intervals.hostsInterval(), live::askIfNew));
    gathering.add(add("reading the spool", TICK, () -> intake.drain(service, round)));
    add(
        "checking hosts",
        QUICK,
        () -> !service || (intake.hasLooked() && round.isDue()),
        round::run);
    add("writing the notice", QUICK, () -> notices.publish(store::confirmLead));
    add("notifying", TICK, () -> announcer.announce(clock.instant(), service));
    gathering.add(add("sweeping the fabric", TICK, sweeps::isDue, sweeps::sweep));
    gathering.add(
        add(
            "examining sweeps",
            TICK,
            () -> {
              round.lookAt(examiner.get().examineNew(clearing::isOver));
              if (verifications.examine()) {
                round.ask();
              }
            }));
    add("running ibdiagnet", TICK, dumps::isDue, dumps::dump);
    add(
        "asking LSF about jobs",
        SECOND,
        () -> !service || questions.isDue(),
        () -> questions.ask(service));
    add("judging jobs", SLOW, this::judgeJobs);
    add("posting verdicts", intervals.hostsInterval(), () -> poster.get().post());
    add("removing expired history", RARE, retention::isDue, retention::trim);
    add("trimming the rejected files", RARE, () -> trimRejected(store, spool));
    add("tuning congestion control", SLOW, tuning::isDue, tuning::turn);
  }

  /** Does each task once, and says whether all of them worked. */
  public boolean runOnce() {
    prepare();
    return takeTurn();
  }

  boolean takeTurn() {
    boolean worked = true;
    for (Task task :
        tasks.stream().sorted(Comparator.comparing(task -> !gathering.contains(task))).toList()) {
      worked &= task.attempt();
    }
    LOG.info("{}", intake.summary());
    return worked;
  }

  /** How many threads {@link #start} needs. */
  @Internal
  public int taskCount() {
    return tasks.size();
  }

  /**
   * Starts the tasks.
   *
   * @return completes, exceptionally, only if one of them dies of an error such as lack of memory
   */
  public CompletableFuture<Void> start(ScheduledExecutorService threads) {
    prepare();
    service = true;
    intake.expectBacklog();
    return Task.repeat(tasks, threads);
  }

  /** Has a sweep taken at once, on the sweeps' own thread, with or without an interval. */
  public void askForSweep() {
    sweeps.ask();
  }

  private Task add(String name, Duration pause, Task.Work work) {
    return add(name, pause, () -> true, work);
  }

  private Task add(String name, Duration pause, BooleanSupplier due, Task.Work work) {
    Task task = new Task(name, pause, due, work);
    tasks.add(task);
    return task;
  }

  private void prepare() {
    live.recall();
    // Before ingest, so that what hosts measured after an exemption's end is not spent with it.
    round.windUpExemptions();
    // The first evaluator adopts the policy as it is made.
    var unused = evaluator.get();
  }

  private static Evaluator adopted(Evaluator evaluator) {
    evaluator.adopt();
    return evaluator;
  }

  /** On one thread, so that no older result is stored over a newer. News comes first. */
  private void judgeJobs() {
    do {
      evaluator.get().judgeJobs();
    } while (evaluator.get().rejudgeSomeJobs() && !Thread.currentThread().isInterrupted());
  }

  private static void trimRejected(Store store, Spool spool) throws IOException {
    store.confirmLead();
    int removed = spool.trimRejected();
    if (removed > 0) {
      LOG.warn("the spool's rejected/ is full: removed {}", Words.count(removed, "file"));
    }
  }
}
