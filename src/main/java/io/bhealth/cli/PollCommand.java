package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.notify.Notifier;
import io.bhealth.poller.Poller;
import io.bhealth.poller.PollerLock;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.web.Pages;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "poll",
    description = "Ingest the hosts' records, ask LSF, judge, and close bad hosts.")
final class PollCommand implements Callable<Integer> {
  private static final int THREADS = 13;

  private final Invocation invocation;

  @Option(names = "--once", description = "Do it all once and exit: 1 if any part failed.")
  private boolean once;

  PollCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call()
      throws ConfigException, IOException, InterruptedException, ExecutionException {
    Config config = invocation.config();
    if (invocation.debug()) {
      System.setProperty("org.slf4j.simpleLogger.log.io.bhealth", "debug");
    }
    Spool spool = new Spool(config.spoolDir(), SiteKey.read(config.keyFile()));
    PollerLock lock =
        PollerLock.acquire(config.store())
            .orElseThrow(
                () -> new CommandFailure("another poller is running on " + config.store()));
    try (lock;
        Store store = Store.openAndMigrate(config.store());
        // On a connection of its own, neither a scrape nor a page waits for anything else.
        Store reader = Store.open(config.store());
        Store pageReader = Store.open(config.store())) {
      CommandTimes runner = new CommandTimes(invocation.runner(), invocation.clock());
      LsfMetrics lsfMetrics = new LsfMetrics(config, runner, invocation.clock());
      Poller poller =
          new Poller(
              config,
              store,
              spool,
              new LsfCommands(config.lsf(), lsfMetrics.overhearing(runner)),
              new Notifier(config.notifications(), runner),
              runner,
              invocation.clock());
      if (once) {
        return poller.runOnce() ? 0 : 1;
      }
      ScheduledExecutorService threads = Executors.newScheduledThreadPool(THREADS);
      PollerOutputs outputs =
          new PollerOutputs(
              config,
              new OwnMetrics(config, reader, spool, runner, invocation.clock()),
              lsfMetrics,
              new Pages(config, pageReader, invocation.clock()));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> stop(threads, outputs, List.of(pageReader, reader, store))));
      invocation.message(
          "polling "
              + config.spoolDir()
              + " in "
              + (config.closing().enforce() ? "enforce" : "observe")
              + " mode");
      CompletableFuture<Void> death = poller.start(threads);
      outputs.start();
      death.get();
      return 1;
    }
  }

  /** Every step is safe to cut short, so work in hand gets only a moment to finish. */
  private static void stop(
      ScheduledExecutorService threads, PollerOutputs outputs, List<Store> stores) {
    threads.shutdown();
    outputs.close();
    try {
      threads.awaitTermination(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    stores.forEach(Store::close);
  }
}
