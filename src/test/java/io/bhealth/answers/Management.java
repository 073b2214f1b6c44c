package io.bhealth.answers;

import io.bhealth.campaign.Duties;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.judge.JobJudge;
import io.bhealth.notify.Notifier;
import io.bhealth.poller.Poller;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** The management host: the real spool, poller and store, with the default settings. */
final class Management implements AutoCloseable {
  private static final int TURN = 30;

  /** What a real poller takes to read a record and ask LSF about it. */
  private static final int REACTION = 4;

  private final Agenda agenda;
  private final ManualClock clock = new ManualClock(Agenda.instant(0));
  private final Duties duties = new Duties();
  private final Store store;
  private final JobJudge judge;
  private final CompletableFuture<Void> death;

  Management(Site site, Path directory) throws IOException, ConfigException {
    this.agenda = site.agenda;
    Config config =
        ConfigFile.read(
            Files.writeString(
                directory.resolve("bhealth.yaml"),
                "spool_dir: spool\nkey_file: key\nstore: store.db\nhost: {"
                    + Link.EXCLUDED
                    + "}\nmode: "
                    + (site.plan.enforces() ? "enforce\n" : "observe\n")));
    Spool.createDirectory(config.spoolDir());
    Spool spool = new Spool(config.spoolDir(), SiteKey.create(directory.resolve("key")));
    Notifier notifier = new Notifier(config.notifications(), new ProcessRunner());
    this.judge = Judges.ofJobs(config);
    this.store = Store.openAndMigrate(config.store());
    this.death = new Poller(config, store, spool, new SiteLsf(site), notifier, clock).start(duties);
    agenda.every(TURN, TURN, this::poll);
  }

  /** Runs each of the poller's tasks that is due. Its clock is past the second's samples. */
  void poll() {
    clock.advance(Duration.between(clock.instant(), Agenda.instant(agenda.now()).plusMillis(900)));
    duties.runDue(clock.instant());
    death.getNow(null);
  }

  /** LSF forgets a requeued run's hosts, so a short run must not slip between two turns. */
  void catchUpWith(Run run) {
    int age = agenda.now() - run.start;
    if (age >= REACTION && age <= TURN) {
      poll();
    }
  }

  /** As {@code bhealth job} does. */
  JobAnswer find(Job job) {
    Instant now = Agenda.instant(agenda.now()).plusMillis(900);
    return store.read(tables -> new JobQuery(tables, judge, now).find(job.id));
  }

  @Override
  public void close() {
    duties.shutdown();
    store.close();
  }
}
