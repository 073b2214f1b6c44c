package io.bhealth.answers;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.host.Occasion;
import io.bhealth.host.ProgramSchedule;
import io.bhealth.host.Programs;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.sim.Counters;
import io.bhealth.sim.ProgramFailure;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The real sampler on a host, run by hooks and by a timer each minute. The timer's sample is left
 * out where nothing changes in the eight minutes before it or the one after, and no heartbeat or
 * program is due.
 */
final class Reporter {
  private static final int TIMER_AFTER_BOOT = 3 * Agenda.MINUTE;

  /** A host takes two samples to see that its traffic fell, and may send that six minutes late. */
  private static final int SETTLES = 8 * Agenda.MINUTE;

  private static final int NONE = -1;
  private static final Duration SAMPLE_TAKES = Duration.ofMillis(10);

  private final Host host;
  private final Agenda agenda;
  private final Sampler sampler;
  private final ProgramSchedule programs;
  private final long heartbeat;
  private final long interval;
  private int timerFrom;
  private int silentUntil;
  private int sampledAt;
  private int recordedAt;
  private int leftOutAt = NONE;
  private int changedAt;

  Reporter(Host host, int timerSecond) {
    this.host = host;
    this.agenda = host.site.agenda;
    try {
      Config config =
          ConfigFile.read(
              Files.writeString(
                  host.sim.configFile(),
                  "spool_dir: ../spool\nkey_file: ../key\n"
                      + SimHost.settings(
                          String.join(", ", SimHost.PATIENT, SimHost.KERNEL_LOG, Link.EXCLUDED))));
      this.heartbeat = config.host().heartbeat().toSeconds();
      this.interval = config.host().sources().interval().toSeconds();
      this.sampler = new Sampler(config, this::run, host::tell);
    } catch (IOException | ConfigException e) {
      throw new IllegalStateException(e);
    }
    if (host.hasMlxlink) {
      SimHost.pretend(host.sim.directory(), "mlxlink");
    }
    if (host.kind == Host.Kind.ROCE) {
      SimHost.pretend(host.sim.directory(), "ethtool");
    }
    this.programs = sampler.programs();
    agenda.every(timerSecond, Agenda.MINUTE, this::timer);
  }

  /** The host's reason to refuse the job, if it has one. */
  Optional<String> hook(Occasion.Hook hook) {
    if (!host.isOn() || isSilent()) {
      return Optional.empty();
    }
    return sample(agenda.now(), hook).refusal();
  }

  /** The host is still as it was at the last timer, so that sample can be made up for. */
  void expectNews() {
    if (leftOutAt != NONE) {
      sample(leftOutAt, new Occasion.Timer());
    }
    changedAt = agenda.now();
  }

  void booted(int second) {
    timerFrom = second + TIMER_AFTER_BOOT;
    changedAt = timerFrom;
  }

  /** Neither hooks nor timer work, as after a bad update of Java. */
  void silence(int seconds) {
    host.willChange();
    silentUntil = agenda.now() + seconds;
    host.runs.forEach(run -> run.noteSilence(host));
  }

  boolean isSilent() {
    return agenda.now() < silentUntil;
  }

  private void timer() {
    int now = agenda.now();
    if (!host.isOn() || isSilent() || now < timerFrom) {
      return;
    }
    if (now <= changedAt + SETTLES
        || host.site.plan.everyTimer()
        || now + Agenda.MINUTE > recordedAt + heartbeat
        || host.links.stream()
            .anyMatch(link -> link.askedAt > 0 && now >= link.askedAt + interval)) {
      sample(now, new Occasion.Timer());
    } else {
      leftOutAt = now;
    }
  }

  private Sampled sample(int second, Occasion occasion) {
    leftOutAt = NONE;
    host.carryUntil(second);
    host.links.forEach(Link::showTraffic);
    sampledAt = second;
    ProgramSchedule.Sampling sampling =
        (same, round) -> {
          if (!round.answers().isEmpty()) {
            host.sim.advance(SAMPLE_TAKES);
          }
          Sampled sampled = sampler.sample(same, round);
          if (sampled.recorded()) {
            recordedAt = second;
          }
          return sampled;
        };
    Duration gap = Duration.between(host.sim.now(), Agenda.instant(second));
    host.sim.advance(gap.compareTo(SAMPLE_TAKES) < 0 ? SAMPLE_TAKES : gap);
    try {
      return occasion instanceof Occasion.Hook
          ? sampling.take(occasion, Programs.Round.NONE)
          : programs.sample(occasion, sampling);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Outcome run(Command command) {
    List<String> words = command.arguments();
    if (words.get(0).endsWith("mlxlink")) {
      Link link = host.links.get(indexAfter("-d", words));
      return ask(link, link.port.cable().mlxlink(link.isTrained()));
    } else if (words.get(0).endsWith("ethtool")) {
      Link link = host.links.get(0);
      return ask(link, link.port.cable().ethtool());
    }
    return reset(host.sim.port(indexAfter("-C", words)), words);
  }

  private static int indexAfter(String option, List<String> words) {
    return Integer.parseInt(words.get(words.indexOf(option) + 1).substring("mlx5_".length()));
  }

  private Outcome ask(Link link, String output) {
    link.askedAt = sampledAt;
    ProgramFailure failure = link.isHung() ? ProgramFailure.HANGS : host.programFailure;
    return failure == null ? new Outcome.Exited(0, output, "") : failure.outcome();
  }

  /** As {@code perfquery -R -C mlx5_INDEX -P PORT LID PORT MASK}. */
  private static Outcome reset(SimPort port, List<String> words) {
    if ((Integer.decode(words.get(words.size() - 1)) & 0xffff) == 0) {
      port.set(Counters.WAIT, 0);
    } else {
      port.foreignReset();
    }
    return new Outcome.Exited(0, "", "");
  }
}
