package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.PollerConfig;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.poller.PollerLock;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.web.Pages;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "poll",
    description = "Ingest the hosts' records, ask LSF, judge, and close bad hosts.")
final class PollCommand implements Callable<Integer> {
  private static final Duration BID_AGAIN = Duration.ofSeconds(2);

  private final Invocation invocation;
  private volatile @Nullable Leadership leadership;
  private volatile boolean stopping;
  private String lastSaid = "";

  @Option(names = "--once", description = "Do it all once and exit: 1 if any part failed.")
  private boolean once;

  PollCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call()
      throws ConfigException, IOException, InterruptedException, ExecutionException {
    PollerConfig live =
        new PollerConfig(invocation.configPath(), invocation::message, invocation.clock());
    Config config = live.get();
    if (invocation.debug()) {
      System.setProperty("org.slf4j.simpleLogger.log.io.bhealth", "debug");
    }
    SiteKey key = SiteKey.read(config.keyFile());
    CommandTimes runner = new CommandTimes(invocation.runner(), invocation.clock());
    if (Store.isUrl(config.store()) && !once) {
      PollerOutputs outputs = outputs(live, key, runner);
      outputs.start();
      while (!stopping) {
        leadOrStandBy(live, key, runner, outputs);
        Thread.sleep(BID_AGAIN.toMillis());
      }
      return 0;
    }
    try (PollerLock lock =
            PollerLock.acquire(config.store())
                .orElseThrow(
                    () ->
                        new CommandFailure(
                            "another poller is running on " + Store.nameOf(config.store())));
        Leadership only = new Leadership(live, lock, key, !once, runner, invocation.clock())) {
      if (once) {
        return only.runOnce() ? 0 : 1;
      }
      PollerOutputs outputs = outputs(live, key, runner);
      outputs.lead(only);
      outputs.start();
      lead(live, only, outputs);
      return 1;
    }
  }

  /** Returns at once if another poller leads or the server is away. */
  private void leadOrStandBy(
      PollerConfig live, SiteKey key, CommandTimes runner, PollerOutputs outputs)
      throws IOException, InterruptedException, ExecutionException {
    Config config = live.get();
    try (PollerLock lock = PollerLock.acquire(config.store()).orElse(null)) {
      if (lock == null) {
        say("standing by: another poller leads on " + Store.nameOf(config.store()));
        return;
      }
      try (Leadership next = new Leadership(live, lock, key, !once, runner, invocation.clock())) {
        say("lost the lead: " + lead(live, next, outputs));
      }
    } catch (StoreException e) {
      say("standing by: " + e.getMessage());
    }
  }

  /** Returns why the lead ended. */
  private Object lead(PollerConfig live, Leadership next, PollerOutputs outputs)
      throws InterruptedException, ExecutionException {
    leadership = next;
    CompletableFuture<Object> end = next.start();
    outputs.lead(next);
    say(
        "polling "
            + live.get().spool().map(spool -> spool + " ").orElse("")
            + "in "
            + live.get().closing().mode()
            + " mode");
    try {
      return end.get();
    } finally {
      outputs.standBy();
    }
  }

  private PollerOutputs outputs(PollerConfig live, SiteKey key, CommandTimes runner) {
    // On a connection of its own, neither a scrape nor a page waits for anything else.
    Store reader = Store.openWhenUsed(live.get().store());
    Store pageReader = Store.openWhenUsed(live.get().store());
    Clock clock = invocation.clock();
    PollerOutputs outputs =
        new PollerOutputs(
            live,
            key,
            new OwnMetrics(live, reader, new Spool(live.get().spoolDir(), key), runner, clock),
            new Pages(live, pageReader, clock),
            new Answerer(
                live,
                reader,
                new Administrators(live, new LsfCommands(live.get().lsf(), runner)),
                clock),
            clock);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> stop(outputs, List.of(pageReader, reader))));
    return outputs;
  }

  private void stop(PollerOutputs outputs, List<Store> readers) {
    stopping = true;
    outputs.close();
    readers.forEach(Store::close);
    Leadership last = leadership;
    if (last != null) {
      last.close();
    }
  }

  private void say(String state) {
    if (!stopping && !state.equals(lastSaid)) {
      invocation.message(state);
    }
    lastSaid = state;
  }
}
