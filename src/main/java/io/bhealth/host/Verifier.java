package io.bhealth.host;

import io.bhealth.exec.Workload;
import io.bhealth.judge.LinkJudge;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.FileProblems;
import io.bhealth.model.PortStatus;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Trial;
import io.bhealth.window.OpenVerification;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs one verification: a sample with a reset, the load, and another sample. */
public final class Verifier {
  /** Starts the load. */
  public interface Load {
    Workload start() throws IOException;
  }

  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(15);
  private static final Duration TICK = Duration.ofMillis(100);

  private final Sampler sampler;
  private final Clock clock;
  private final Consumer<String> progress;
  private volatile boolean interrupted;

  public Verifier(Sampler sampler, Clock clock, Consumer<String> progress) {
    this.sampler = sampler;
    this.clock = clock;
    this.progress = progress;
  }

  /** From any thread: stops the load, and has the verification recorded as interrupted. */
  public void interrupt() {
    interrupted = true;
  }

  /**
   * Returns the last sample. It has no verification if another one took over the host, or the
   * host's state was lost.
   */
  public Sampled verify(Trial trial, Load load, Duration limit) throws IOException {
    ProgramSchedule programs = sampler.programs();
    Sample first =
        sampler.sample(new Occasion.VerifyStart(trial), programs.readNow(trial::tries)).sample();
    List<PortStatus> ports = first.statuses().stream().filter(trial::tries).toList();
    ports.forEach(port -> progress.accept(port.name() + " " + LinkJudge.describe(port.link())));
    LoadEnd end = new LoadEnd(LoadEnd.Cause.NOT_RUN, null, clock.instant());
    if (ports.isEmpty()
        || ports.stream().anyMatch(port -> !VerificationJudge.linkFaults(port).isEmpty())) {
      progress.accept("the links are not as expected, so the load is not run");
    } else {
      progress.accept(
          "running the load as " + trial.user() + ", for at most " + Words.duration(limit));
      try (Workload running = load.start()) {
        end = watch(running, first, limit);
      } catch (IOException e) {
        progress.accept("cannot run the load: " + FileProblems.describe(e));
      }
    }
    return sampler.sample(
        new Occasion.VerifyEnd(first.sequence(), trial, end),
        interrupted ? Programs.Round.NONE : programs.readNow(trial::tries));
  }

  private LoadEnd watch(Workload load, Sample first, Duration limit) {
    Deadline timeUp = Deadline.after(limit);
    Deadline report = Deadline.after(PROGRESS_INTERVAL);
    try {
      while (!interrupted) {
        OptionalInt exit = load.await(TICK);
        if (exit.isPresent()) {
          return new LoadEnd(LoadEnd.Cause.EXITED, exit.getAsInt(), clock.instant());
        }
        if (timeUp.left().isZero()) {
          return new LoadEnd(LoadEnd.Cause.TIME_UP, null, clock.instant());
        }
        if (report.left().isZero()) {
          report(first);
          report = Deadline.after(PROGRESS_INTERVAL);
        }
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    return new LoadEnd(LoadEnd.Cause.INTERRUPTED, null, clock.instant());
  }

  private void report(Sample first) {
    try {
      Sample now = sampler.sample(new Occasion.Timer()).sample();
      RunWindow window =
          OpenVerification.start(first.sequence(), first.at(), first.ports())
              .observe(now.statuses())
              .windowTo(now.at(), now.ports());
      progress.accept(
          window.ports().stream()
              .filter(port -> port.status().isInUse())
              .map(
                  port ->
                      (port.name()
                              + " "
                              + Words.load(port.load(window.length()))
                              + " "
                              + VerificationJudge.risesInWords(port.deltas()))
                          .strip())
              .collect(Collectors.joining("; ", Words.duration(window.length()) + ": ", "")));
    } catch (IOException e) {
      // The last sample measures the whole window without this one.
      progress.accept(FileProblems.describe(e));
    }
  }
}
