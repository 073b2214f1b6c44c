package io.bhealth.exec;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Runs real processes. Arguments arrive unchanged and stdin is always closed. A child that passes
 * its deadline, or writes more than 256 MB to either stream, is killed with its descendants.
 */
public final class ProcessRunner implements Runner {
  private static final int OUTPUT_LIMIT = 256 << 20;

  private final Consumer<String> trace;
  private final int outputLimit;

  public ProcessRunner() {
    this(line -> {});
  }

  /** A runner that tells {@code trace} each command, and then how it ended. */
  public ProcessRunner(Consumer<String> trace) {
    this(trace, OUTPUT_LIMIT);
  }

  /**
   * For the small heaps of a hook and the agent, whose programs print little. Internal: it may
   * change.
   */
  public static ProcessRunner sparing() {
    return new ProcessRunner(line -> {}, 1 << 20);
  }

  ProcessRunner(Consumer<String> trace, int outputLimit) {
    this.trace = trace;
    this.outputLimit = outputLimit;
  }

  @Override
  public Outcome run(Command command) {
    trace.accept("run: " + String.join(" ", command.arguments()));
    long started = System.nanoTime();
    Child child = new Child(command);
    Outcome outcome = await(child.start(outputLimit), command.deadline());
    if (outcome instanceof Outcome.Failed) {
      child.kill();
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    String ending = outcome.succeeded() ? "exit 0" : outcome.describe();
    trace.accept(command.arguments().get(0) + ", after " + millis + " ms: " + ending);
    return outcome;
  }

  // Commons Exec's watchdog is no deadline: it waits for a child that ignores TERM, and for any
  // grandchild that holds a pipe.
  private static Outcome await(Future<Outcome> outcome, Duration deadline) {
    try {
      return outcome.get(deadline.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      String seconds =
          BigDecimal.valueOf(deadline.toMillis(), 3).stripTrailingZeros().toPlainString();
      return new Outcome.Failed("no answer within " + seconds + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Outcome.Failed("interrupted");
    } catch (ExecutionException e) {
      return new Outcome.Failed(String.valueOf(e.getCause()));
    }
  }
}
