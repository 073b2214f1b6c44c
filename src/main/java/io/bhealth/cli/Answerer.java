package io.bhealth.cli;

import io.bhealth.config.LiveConfig;
import io.bhealth.host.Deadline;
import io.bhealth.report.Viewer;
import io.bhealth.store.Store;
import io.bhealth.web.DeliveryListener;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs users' questions in the poller, as the commands that they typed. */
final class Answerer implements DeliveryListener.Questions, AutoCloseable {
  private static final Set<String> COMMANDS = Set.of("job", "jobs");

  /** Few, so that no number of questions takes the cores from closing. */
  private static final int THREADS = 2;

  private static final Duration STALE = Duration.ofSeconds(20);

  private final LiveConfig live;
  private final Store store;
  private final Administrators administrators;
  private final Clock clock;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  Answerer(LiveConfig live, Store store, Administrators administrators, Clock clock) {
    this.live = live;
    this.store = store;
    this.administrators = administrators;
    this.clock = clock;
  }

  @Override
  public CompletableFuture<byte[]> answer(String user, byte[] body) {
    Question question = Question.read(body);
    Deadline awaited = Deadline.after(STALE);
    return CompletableFuture.supplyAsync(
        () -> {
          if (awaited.left().isZero()) {
            throw new CancellationException("the user has stopped waiting");
          }
          return run(user, question).write();
        },
        threads);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private Question.Answer run(String user, Question question) {
    String[] arguments = question.arguments().toArray(String[]::new);
    if (!COMMANDS.contains(Main.firstWord(arguments))) {
      throw new IllegalArgumentException("the poller answers only job and jobs");
    }
    Viewer viewer = administrators.include(user) ? Viewer.ADMINISTRATOR : Viewer.user(user);
    Invocation.Remote remote = new Invocation.Remote(question, viewer, live.get(), store);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            arguments,
            new PrintWriter(out),
            new PrintWriter(err),
            clock.withZone(question.zone()),
            remote);
    return new Question.Answer(status, out.toString(), err.toString(), remote.unsearched);
  }
}
