package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.poller.PollerLock;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.web.Pages;
import java.io.IOException;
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
  private volatile @Nullable Term term;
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
    Config config = invocation.config();
    if (invocation.debug()) {
      System.setProperty("org.slf4j.simpleLogger.log.io.bhealth", "debug");
    }
    Spool spool = new Spool(config.spoolDir(), SiteKey.read(config.keyFile()));
    CommandTimes runner = new CommandTimes(invocation.runner(), invocation.clock());
    if (Store.isUrl(config.store()) && !once) {
      PollerOutputs outputs = outputs(config, spool, runner);
      outputs.start();
      while (!stopping) {
        leadOrStandBy(config, spool, runner, outputs);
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
        Term only = new Term(config, lock, spool, runner, invocation.clock())) {
      if (once) {
        return only.runOnce() ? 0 : 1;
      }
      PollerOutputs outputs = outputs(config, spool, runner);
      outputs.lead(only.lsfMetrics());
      outputs.start();
      lead(config, only, outputs);
      return 1;
    }
  }

  /** Returns at once if another poller leads or the server is away. */
  private void leadOrStandBy(Config config, Spool spool, CommandTimes runner, PollerOutputs outputs)
      throws IOException, InterruptedException, ExecutionException {
    try (PollerLock lock = PollerLock.acquire(config.store()).orElse(null)) {
      if (lock == null) {
        say("standing by: another poller leads on " + Store.nameOf(config.store()));
        return;
      }
      try (Term next = new Term(config, lock, spool, runner, invocation.clock())) {
        say("lost the lead: " + lead(config, next, outputs));
      }
    } catch (StoreException e) {
      say("standing by: " + e.getMessage());
    }
  }

  /** Returns why the term ended. */
  private Object lead(Config config, Term next, PollerOutputs outputs)
      throws InterruptedException, ExecutionException {
    term = next;
    CompletableFuture<Object> end = next.start();
    outputs.lead(next.lsfMetrics());
    say(
        "polling "
            + config.spoolDir()
            + " in "
            + (config.closing().enforce() ? "enforce" : "observe")
            + " mode");
    try {
      return end.get();
    } finally {
      outputs.standBy();
    }
  }

  private PollerOutputs outputs(Config config, Spool spool, CommandTimes runner) {
    // On a connection of its own, neither a scrape nor a page waits for anything else.
    Store reader = Store.openWhenUsed(config.store());
    Store pageReader = Store.openWhenUsed(config.store());
    PollerOutputs outputs =
        new PollerOutputs(
            config,
            new OwnMetrics(config, reader, spool, runner, invocation.clock()),
            new Pages(config, pageReader, invocation.clock()));
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> stop(outputs, List.of(pageReader, reader))));
    return outputs;
  }

  private void stop(PollerOutputs outputs, List<Store> readers) {
    stopping = true;
    outputs.close();
    readers.forEach(Store::close);
    Term last = term;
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
