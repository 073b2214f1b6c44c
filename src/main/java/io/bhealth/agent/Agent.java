package io.bhealth.agent;

import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.WatchedConfig;
import io.bhealth.exec.FairQueue;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Workers;
import io.bhealth.host.Deadline;
import io.bhealth.host.HookSettings;
import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import io.bhealth.host.Proc;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The resident agent: one thread receives callers, one takes every sample, and one delivers. All
 * that counts is in {@code state_dir}, so it may be killed at any time.
 */
public final class Agent {
  /**
   * What the command line says.
   *
   * @param socket null for the one in {@code host.run_dir}
   * @param bootGrace until the host has been up this long, only hooks are sampled
   */
  public record Options(Path configFile, @Nullable Path socket, Duration bootGrace) {}

  private static final Duration TICK = Duration.ofSeconds(1);

  /** Hooks that share one reading. The links are watched between such rounds. */
  private static final int MOST_TOGETHER = 64;

  private final Options options;
  private final Runner runner;
  private final Consumer<String> log;
  private final WatchedConfig configFile;
  private final FairQueue<Reception.Call> calls = new FairQueue<>(256, 512);
  private volatile Watch watch;
  private volatile long steps;
  private boolean booted;

  public Agent(Options options, Runner runner, Consumer<String> log) throws ConfigException {
    this.options = options;
    this.runner = runner;
    this.log = log;
    WatchedConfig.Reader reader = () -> ConfigFile.readLeniently(options.configFile(), log);
    // One-shot hooks see a change at once, so the agent does not wait for it to settle.
    this.configFile = new WatchedConfig(options.configFile(), reader, 0, log);
    this.watch = new Watch(reader.read(), runner, log);
    this.booted = options.bootGrace().isZero();
  }

  /**
   * Runs until the process is ended.
   *
   * @throws IOException if it cannot start or go on; the process must then end, to free its locks
   */
  public void run() throws IOException, InterruptedException {
    if (!privilege().isHeld()) {
      throw new IOException(privilege().refusal());
    }
    Path path = Objects.requireNonNullElse(options.socket(), watch.config().host().agentSocket());
    try (AgentSocket socket = AgentSocket.open(path)) {
      HookSettings.note(options.configFile(), watch.config().host());
      Runtime.getRuntime().addShutdownHook(new Thread(() -> close(socket)));
      BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
      start("sampling", this::sample, failures);
      start("reception", new Reception(socket.channel(), this::privilege, calls)::serve, failures);
      log.accept(
          "listening on "
              + path
              + (watch.samples() ? "" : ", for users' questions alone: this host has no site key"));
      supervise(failures);
    }
  }

  /** A sample that is stuck in the kernel holds the lock, and would blind the one-shot path too. */
  private void supervise(BlockingQueue<Throwable> failures)
      throws IOException, InterruptedException {
    while (true) {
      long before = steps;
      Duration patience = watch.config().host().deadline().plus(TICK.multipliedBy(5));
      Throwable failure = failures.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
      // A process that was stopped and continued finds the time gone, and needs a moment.
      if (failure == null && steps == before) {
        failure = failures.poll(TICK.multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS);
      }
      if (failure != null) {
        throw new IOException("the agent failed: " + failure, failure);
      }
      if (steps == before) {
        throw new IOException(
            "a sample has hung for " + Words.duration(patience) + ": ending, to free the lock");
      }
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread counts.
  private void sample() throws IOException, InterruptedException {
    Deadline nextTick = Deadline.after(Duration.ZERO);
    WarmUp warmUp = new WarmUp();
    while (true) {
      steps++;
      List<Reception.Call> together = take(nextTick.left());
      configFile.look(
          config -> {
            watch.close();
            watch = new Watch(config, runner, log);
            HookSettings.note(options.configFile(), config.host());
          });
      answer(together);
      if (nextTick.left().isZero()) {
        Deadline onTime = Deadline.after(TICK);
        watch.pulseIfDue();
        if (watch.samples() && hasBooted()) {
          watch.tick();
          if (warmUp.wantsMore()) {
            watch.sample();
            continue;
          }
        }
        // Slow ticks must leave the hooks some time.
        nextTick = onTime.left().toMillis() < 500 ? Deadline.after(TICK.dividedBy(2)) : onTime;
      }
    }
  }

  private List<Reception.Call> take(Duration patience) throws InterruptedException {
    List<Reception.Call> together = new ArrayList<>();
    Optional<Reception.Call> next = calls.take(patience);
    while (next.isPresent()) {
      together.add(next.get());
      next = together.size() < MOST_TOGETHER ? calls.take(Duration.ZERO) : Optional.empty();
    }
    return together;
  }

  private void answer(List<Reception.Call> together) {
    List<Connection> waiting = new ArrayList<>();
    List<Occasion.Hook> hooks = new ArrayList<>();
    for (Reception.Call call : together) {
      if (!call.connection().isWaiting()) {
        call.connection().answer(new Reply(400, "the caller did not wait"));
      } else if (call.request() instanceof Request.Sample sample) {
        waiting.add(call.connection());
        hooks.add(sample.hook());
      } else if (call.request() instanceof Request.Vouch vouch) {
        call.connection().answer(Voucher.answer(vouch, watch.config(), Instant.now()));
      }
    }
    if (!hooks.isEmpty()) {
      List<Reply> replies = watch.answer(hooks);
      for (int i = 0; i < replies.size(); i++) {
        waiting.get(i).answer(replies.get(i));
      }
    }
  }

  private boolean hasBooted() throws IOException {
    booted =
        booted
            || new Proc(watch.config().host().procPath())
                    .now()
                    .uptime()
                    .compareTo(options.bootGrace())
                >= 0;
    return booted;
  }

  private Privilege privilege() {
    return new Privilege(watch.config().host().stateDir());
  }

  private void close(AgentSocket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      log.accept(FileProblems.describe(e));
    }
  }

  private interface Loop {
    void run() throws IOException, InterruptedException;
  }

  private static void start(String name, Loop loop, BlockingQueue<Throwable> failures) {
    Workers.startThread(
        name,
        () -> {
          try {
            loop.run();
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            failures.add(e);
          }
        });
  }
}
