package io.bhealth.poller;

import io.bhealth.ib.FabricException;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of the poller's duties, which fails on its own and is tried again. A problem is logged when
 * it begins and when it ends, not at every try.
 */
@Internal
public final class Task {
  private static final Logger LOG = LoggerFactory.getLogger(Task.class);

  /** The work itself. */
  public interface Work {
    void run() throws IOException, LsfException;
  }

  private final String name;
  private final Duration pause;
  private final BooleanSupplier due;
  private final Work work;
  private @Nullable String problem;

  public Task(String name, Duration pause, Work work) {
    this(name, pause, () -> true, work);
  }

  /**
   * A task that asks after each pause whether it is due. Its problem stands until it next works.
   */
  Task(String name, Duration pause, BooleanSupplier due, Work work) {
    this.name = name;
    this.pause = pause;
    this.due = due;
    this.work = work;
  }

  /**
   * Repeats the tasks, which need a thread each so that one that hangs holds up no other.
   *
   * @return completes, exceptionally, only if one of them dies of an error such as lack of memory
   */
  public static CompletableFuture<Void> repeat(List<Task> tasks, ScheduledExecutorService threads) {
    CompletableFuture<Void> death = new CompletableFuture<>();
    for (Task task : tasks) {
      Runnable turn =
          () -> {
            try {
              task.attempt();
            } catch (Error e) {
              death.completeExceptionally(e);
            }
          };
      var unused =
          threads.scheduleWithFixedDelay(turn, 0, task.pause.toMillis(), TimeUnit.MILLISECONDS);
    }
    return death;
  }

  /** False if it was due and failed. */
  public boolean attempt() {
    try {
      if (!due.getAsBoolean()) {
        return true;
      }
      work.run();
    } catch (IOException | LsfException | RuntimeException e) {
      boolean explained =
          e instanceof LsfException || e instanceof StoreException || e instanceof FabricException;
      String problemText =
          e instanceof IOException io
              ? FileProblems.describe(io)
              : explained ? String.valueOf(e.getMessage()) : e.toString();
      String now = Words.printable(problemText);
      if (!now.equals(problem)) {
        LOG.error("{} failed: {}", name, now);
        LOG.debug("where", e);
      }
      problem = now;
      return false;
    }
    if (problem != null) {
      LOG.info("{} works again", name);
      problem = null;
    }
    return true;
  }
}
