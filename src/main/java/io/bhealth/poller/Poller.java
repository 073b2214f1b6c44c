package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Bpost;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the poller's duties. As a service each has a thread of its own, so a hung LSF command, spool
 * or notify command holds up nothing else.
 */
public final class Poller {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration VERDICT_INTERVAL = Duration.ofSeconds(2);
  private static final Duration TIDYING_INTERVAL = Duration.ofMinutes(10);

  /** A flood or a hung spool puts off decisions for no longer than this. */
  private static final Duration LONGEST_CATCH_UP = Duration.ofSeconds(30);

  /** A burst, as when a wide job starts, must still let a host close before LSF retries a job. */
  private static final Duration LONGEST_BURST = Duration.ofSeconds(2);

  private final Config config;
  private final Store store;
  private final Clock clock;
  private final Ingest ingest;
  private final ClosingRound round;
  private final SweepSchedule sweeps;
  private final DumpSchedule dumps;
  private final VerificationExaminer verifications;
  private final Chore ingesting;
  private final Chore publishing;
  private final Chore examining;
  private final Chore asking;
  private final Chore judging;
  private final Chore posting;
  private final TuningLoop tuningLoop;
  private final Chore trimming;
  private final Chore tidying;
  private final Announcer announcer;
  private final Set<String> urgent = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean verified = new AtomicBoolean();
  private final AtomicLong records = new AtomicLong();
  private final AtomicLong setAside = new AtomicLong();
  private Instant lastRound = Instant.EPOCH;
  private boolean lastRoundWorked = true;

  /** While newer records may be waiting, a stored fault may be one that has passed. */
  private volatile @Nullable Instant waitUntil;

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
    this.config = config;
    this.store = store;
    this.clock = clock;
    this.sweeps =
        new SweepSchedule(
            config.sweep().interval(),
            new Sweeper(config, () -> store, runner, clock),
            store,
            clock);
    this.dumps = new DumpSchedule(config, store, runner, clock);
    this.ingest = new Ingest(spool, store, new SampleFiler(config.links()), clock);
    Notices notices = new Notices(config.closing(), spool);
    this.round = new ClosingRound(config, store, lsf, notices, clock);
    this.publishing = new Chore("writing the notice", () -> notices.publish(store::confirmLead));
    Verdicts verdicts = new Verdicts(store, Judges.ofJobs(config));
    this.ingesting = new Chore("reading the spool", this::drainSpool);
    SweepExaminer examiner = new SweepExaminer(config, store);
    this.verifications = new VerificationExaminer(store, clock);
    this.examining =
        new Chore(
            "examining sweeps",
            () -> {
              urgent.addAll(examiner.examineNew());
              if (verifications.examine()) {
                verified.set(true);
              }
            });
    this.asking = new Chore("asking LSF about jobs", new JobQuestions(lsf, store, clock)::ask);
    this.judging = new Chore("judging jobs", verdicts::refresh);
    this.posting =
        new Chore(
            "posting verdicts",
            new VerdictPoster(config.posting(), new Bpost(config.lsf(), runner), store, clock)
                ::post);
    this.tuningLoop = new TuningLoop(config, store, runner, clock);
    this.trimming =
        new Chore(
            "removing expired history", new Retention(config.retention(), store, clock)::trimIfDue);
    this.tidying =
        new Chore(
            "trimming the rejected files",
            () -> {
              store.confirmLead();
              int removed = spool.trimRejected();
              if (removed > 0) {
                LOG.warn("the spool's rejected/ is full: removed {}", Words.count(removed, "file"));
              }
            });
    this.announcer = new Announcer(store, notifier);
  }

  /** Does each duty once, and says whether all of them worked. */
  public boolean runOnce() {
    prepare();
    return takeTurn();
  }

  boolean takeTurn() {
    boolean worked = ingesting.attempt();
    worked &= sweepIfDue();
    worked &= examining.attempt();
    worked &= new Chore("checking hosts", round::run).attempt();
    worked &= publishing.attempt();
    worked &= new Chore("notifying", () -> announcer.announce(incident -> true)).attempt();
    worked &= dumps.dumpIfDue();
    worked &= asking.attempt();
    worked &= judging.attempt();
    worked &= posting.attempt();
    worked &= trimming.attempt();
    worked &= tidying.attempt();
    worked &= new Chore("tuning congestion control", tuningLoop::turnIfDue).attempt();
    LOG.info(
        "ingested {}, set aside {}",
        Words.count(records.get(), "record"),
        Words.count(setAside.get(), "file"));
    return worked;
  }

  /**
   * Starts the duties.
   *
   * @return completes, exceptionally, only if one of them dies of an error such as lack of memory
   */
  public CompletableFuture<Void> start(ScheduledExecutorService threads) {
    prepare();
    waitUntil = clock.instant().plus(LONGEST_CATCH_UP);
    CompletableFuture<Void> death = new CompletableFuture<>();
    BiConsumer<Duration, Chore> repeat =
        (pause, chore) -> {
          var unused =
              threads.scheduleWithFixedDelay(
                  () -> {
                    try {
                      chore.attempt();
                    } catch (Error e) {
                      death.completeExceptionally(e);
                    }
                  },
                  0,
                  pause.toMillis(),
                  TimeUnit.MILLISECONDS);
        };
    Chore checking = new Chore("checking hosts", round::run);
    repeat.accept(TICK, ingesting);

    repeat.accept(TICK.dividedBy(2), new Chore("judging hosts", () -> checkHostsIfDue(checking)));
    repeat.accept(config.lsf().jobsInterval(), asking);
    repeat.accept(VERDICT_INTERVAL, judging);
    repeat.accept(config.lsf().hostsInterval(), posting);
    repeat.accept(TICK.dividedBy(2), publishing);
    repeat.accept(
        TICK,
        new Chore(
            "notifying",
            () -> announcer.announce(incident -> incident.isCompleteAt(clock.instant()))));
    repeat.accept(TICK, examining);
    repeat.accept(TIDYING_INTERVAL, trimming);
    repeat.accept(TIDYING_INTERVAL, tidying);
    repeat.accept(TICK, new Chore("timing sweeps", this::sweepIfDue));
    repeat.accept(TICK, new Chore("timing ibdiagnet", dumps::dumpIfDue));
    repeat.accept(VERDICT_INTERVAL, new Chore("tuning congestion control", tuningLoop::turnIfDue));
    return death;
  }

  /** Has a sweep taken at once, on the sweeps' own thread, with or without an interval. */
  public void askForSweep() {
    sweeps.ask();
  }

  /** Sweeps either side of a verification keep the errors of the repair out of its step. */
  private boolean sweepIfDue() {
    if (config.sweep().interval() != null && verifications.takeSweepWish()) {
      askForSweep();
    }
    return sweeps.sweepIfDue();
  }

  private void prepare() {
    // Before ingest, so that what hosts measured after an exemption's end is not spent with it.
    round.windUpExemptions(clock.instant());
    // The limits or the rules may have changed.
    store.update(tables -> tables.hosts().attendToAll());
  }

  private void drainSpool() throws IOException {
    Ingest.Result batch;
    do {
      batch = ingest.nextBatch();
      if (!batch.more()) {
        waitUntil = null;
      } else if (waitUntil == null) {
        waitUntil = clock.instant().plus(batch.fresh() ? LONGEST_BURST : LONGEST_CATCH_UP);
      }
      urgent.addAll(batch.urgent());
      records.addAndGet(batch.records());
      setAside.addAndGet(batch.setAside());
    } while (batch.more());
  }

  /** LSF is asked at once for a new failure or verification, and otherwise at its interval. */
  private void checkHostsIfDue(Chore checking) {
    Instant until = waitUntil;
    Instant now = clock.instant();
    // The second test is for a clock that was stepped back.
    if (until != null && now.isBefore(until) && !now.isBefore(until.minus(LONGEST_CATCH_UP))) {
      return;
    }
    Set<String> news = Set.copyOf(urgent);
    urgent.removeAll(news);
    boolean due =
        Duration.between(lastRound, clock.instant()).abs().compareTo(config.lsf().hostsInterval())
            >= 0;
    if (due || (lastRoundWorked && (verified.get() || round.isCalledFor(news)))) {
      verified.set(false);
      lastRoundWorked = checking.attempt();
      lastRound = clock.instant();
    }
  }
}
