package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Bpost;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.Destination;
import io.bhealth.model.Internal;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.Inbox;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table of the poller's tasks. Each reads the live configuration as it works. As a service each
 * has a thread of its own, so a hung LSF command, spool or receiver of notifications holds up
 * nothing else.
 */
public final class Poller {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final Duration AT_ONCE = Duration.ofMillis(1);
  private static final Duration QUICK = Duration.ofMillis(250);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration SLOW = Duration.ofSeconds(2);
  private static final Duration LEISURELY = Duration.ofSeconds(10);
  private static final Duration RARE = Duration.ofMinutes(10);

  private final GroupedConfig live;
  private final Supplier<Evaluator> evaluator;
  private final ClosingRound round;
  private final @Nullable Intake intake;
  private final @Nullable Inbox inbox;
  private final Duration away;
  private final Arrears arrears;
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
    this(() -> config, store, spool, null, lsf, unused -> notifier, runner, clock);
  }

  /**
   * A poller whose configuration may change.
   *
   * @param inboxKey null unless a listener will hand it records
   */
  @Internal
  public Poller(
      LiveConfig file,
      Store store,
      @Nullable Spool spool,
      @Nullable SiteKey inboxKey,
      Lsf lsf,
      Function<Config, Notifier> notifier,
      Runner runner,
      Clock clock) {
    this.live = new GroupedConfig(file, lsf, store, clock);
    this.evaluator = live.derive(config -> adopted(new Evaluator(config, store, clock)));
    Notices notices = new Notices(live, clock);
    PulseWatch pulses = new PulseWatch(store, lsf, live, clock);
    this.intake = spool == null ? null : new Intake(live, evaluator, spool.reader(), store, clock);
    this.inbox =
        inboxKey == null ? null : new Inbox(inboxKey, clock, pulses::take, notices::current);
    this.away = inbox == null ? Duration.ZERO : PollerStatus.awayFor(store, clock.instant());
    this.arrears = new Arrears(spool, () -> intake != null && intake.hasLooked(), clock);
    this.round = new ClosingRound(live, evaluator, arrears::of, store, lsf, notices, clock);
    this.sweeps = new SweepSchedule(live, store, runner, clock);
    Supplier<Notifier> notifying = live.derive(notifier);
    Announcer announcer = new Announcer(live, store, notifying, clock);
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
    if (spool != null) {
      Intake ofSpool = requireNonNull(intake);
      gathering.add(add("reading the spool", TICK, () -> ofSpool.drain(service, round)));
    }
    // Delivered records wake the round. The spool is only looked at, so there it just pauses.
    add("checking hosts", inbox == null ? QUICK : AT_ONCE, this::isRoundDue, round::run);
    if (spool != null) {
      add("writing the policy message", QUICK, () -> notices.publish(spool, store::confirmLead));
    }
    add("notifying", TICK, () -> announcer.announce(service));
    for (Destination destination : Destination.values()) {
      Dispatcher dispatcher = new Dispatcher(destination, notifying, store, clock);
      add("delivering to " + destination.key(), TICK, () -> dispatcher.deliver(service));
    }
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
    add(
        "posting faults to running jobs",
        SECOND,
        () -> poster.get().hasRested(),
        () -> poster.get().postWhileRunning());
    add("removing expired history", RARE, retention::isDue, retention::trim);
    add("tuning congestion control", SLOW, tuning::isDue, tuning::turn);
    add(
        "noticing silence",
        LEISURELY,
        () -> service && round.lastRoster().isPresent(),
        () -> pulses.look(round.lastRoster().orElseThrow()));
    if (spool != null) {
      add("trimming the rejected files", RARE, () -> trimRejected(store, spool));
      add(
          "reading pulses",
          LEISURELY,
          () -> service,
          () -> spool.takePulses().forEach(pulses::take));
    }
    if (inbox != null) {
      Inbox parcels = inbox;
      Intake ofInbox = new Intake(live, evaluator, parcels, store, clock);
      add(
          "storing delivered records",
          AT_ONCE,
          () -> parcels.await(QUICK),
          () -> ofInbox.drain(true, round));
    }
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
    LOG.info(
        "{}",
        intake == null
            ? "spool_dir is off, and only a service takes records over HTTP"
            : intake.summary());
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
    arrears.serviceStarts(away);
    return Task.repeat(tasks, threads);
  }

  /** Has a sweep taken at once, on the sweeps' own thread, with or without an interval. */
  public void askForSweep() {
    sweeps.ask();
  }

  /** For the listener. Empty if this poller was made without one. */
  @Internal
  public Optional<Inbox> inbox() {
    return Optional.ofNullable(inbox);
  }

  /** With a second way in, a hung spool holds up only the hosts that have not used that. */
  private boolean isRoundDue() {
    if (!service) {
      return true;
    }
    if (inbox != null) {
      round.awaitNews(QUICK);
    }
    if (arrears.hasJustEnded() && inbox != null) {
      round.ask();
    }
    return (inbox != null || !arrears.awaitsTheSpool()) && round.isDue();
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
