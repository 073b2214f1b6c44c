package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.exec.Background;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Timebox;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * Says when the programs run: for all ports at {@code host.physical_interval}, and for one at once
 * when it begins to fail. It goes by the host's state, so the timer and the agent share one
 * schedule.
 */
@Internal
public final class ProgramSchedule {
  /**
   * A program is likeliest to hang when the adapter has, which the sample should not wait to tell.
   */
  private static final Duration WORTH_WAITING = Duration.ofSeconds(3);

  private final Sampler sampler;
  private final Programs programs;
  private final Proc proc;
  private final Duration interval;
  private final Duration patience;

  ProgramSchedule(Config config, Sampler sampler, Runner runner) {
    this.sampler = sampler;
    this.programs = new Programs(config.host(), runner);
    this.proc = new Proc(config.host().procPath());
    this.interval = config.host().sources().interval();
    this.patience = config.host().deadline().dividedBy(2);
  }

  /**
   * Samples with the readings that are due. Those that the sample itself makes due follow in a
   * second one, so that the fault behind them has been sent by then.
   */
  public Sampled sample(Occasion occasion, Sampling sampling) throws IOException {
    List<PortStatus> due = due();
    Programs.Round round = Programs.Round.NONE;
    if (!due.isEmpty()) {
      Moment now = proc.now();
      Background<Programs.Round> running = Background.start(() -> programs.read(due, now));
      try {
        round = Timebox.call("the programs", WORTH_WAITING, running::result);
      } catch (Timebox.NoAnswerException slow) {
        sampling.take(occasion, Programs.Round.NONE);
        return sampling.take(again(occasion), running.result());
      }
    }
    Sampled first = sampling.take(occasion, round);
    Programs.Round more = read(due());
    return more.answers().isEmpty() ? first : sampling.take(again(occasion), more);
  }

  private static Occasion again(Occasion first) {
    return first instanceof Occasion.Timer ? first : new Occasion.Report();
  }

  /** Takes one sample, within a deadline that starts then. */
  public interface Sampling {
    Sampled take(Occasion occasion, Programs.Round round) throws IOException;
  }

  /** The ports that the programs should look at now. */
  public List<PortStatus> due() {
    return ports(
        (state, port, now) -> {
          Probed last = state.observations().probed().get(port.name());
          return last == null || last.isDue(now, interval);
        });
  }

  /**
   * Runs them for some ports, due or not. A sample goes first, since only it can name the ports.
   */
  Programs.Round readNow(Predicate<PortStatus> wanted) throws IOException {
    if (programs.areAbsent()) {
      return Programs.Round.NONE;
    }
    sampler.sample(new Occasion.Timer());
    return read(ports((state, port, now) -> wanted.test(port)));
  }

  private interface Choice {
    boolean takes(HostState state, PortStatus port, Moment now);
  }

  /**
   * Only a sample of this boot knows the ports' names. It will say why if the state cannot be read.
   */
  private List<PortStatus> ports(Choice choice) {
    if (programs.areAbsent()) {
      return List.of();
    }
    try {
      return Timebox.call(
          "the host's state",
          patience,
          () -> {
            HostState state = sampler.peek().orElse(null);
            Moment now = proc.now();
            return state == null || state.isFromEarlierBootThan(now)
                ? List.<PortStatus>of()
                : state.links().ports().stream()
                    .filter(port -> programs.suit(port) && choice.takes(state, port, now))
                    .toList();
          });
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  /** Runs the programs, which may take {@link Programs#LONGEST}. */
  public Programs.Round read(List<PortStatus> ports) throws IOException {
    return ports.isEmpty() ? Programs.Round.NONE : programs.read(ports, proc.now());
  }
}
