package io.bhealth.answers;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.sim.Counters;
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
 * out where nothing changes in the eight minutes before it or the one after, and no heartbeat is
 * due.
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
  private final long heartbeat;
  private int timerFrom;
  private int silentUntil;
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
                      + SimHost.settings(SimHost.PATIENT + ", " + Link.EXCLUDED)));
      this.heartbeat = config.host().heartbeat().toSeconds();
      this.sampler = new Sampler(config, this::reset, host::tell);
    } catch (IOException | ConfigException e) {
      throw new IllegalStateException(e);
    }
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
        || now + Agenda.MINUTE > recordedAt + heartbeat) {
      sample(now, new Occasion.Timer());
    } else {
      leftOutAt = now;
    }
  }

  private Sampled sample(int second, Occasion occasion) {
    leftOutAt = NONE;
    host.carryUntil(second);
    host.links.forEach(Link::showTraffic);
    Duration gap = Duration.between(host.sim.now(), Agenda.instant(second));
    host.sim.advance(gap.compareTo(SAMPLE_TAKES) < 0 ? SAMPLE_TAKES : gap);
    try {
      Sampled sampled = sampler.sample(occasion);
      if (sampled.recorded()) {
        recordedAt = second;
      }
      return sampled;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@code perfquery -R -C mlx5_INDEX -P PORT LID PORT MASK}. */
  private Outcome reset(Command command) {
    List<String> words = command.arguments();
    String device = words.get(words.indexOf("-C") + 1);
    SimPort port = host.sim.port(Integer.parseInt(device.substring("mlx5_".length())));
    if ((Integer.decode(words.get(words.size() - 1)) & 0xffff) == 0) {
      port.set(Counters.WAIT, 0);
    } else {
      port.foreignReset();
    }
    return new Outcome.Exited(0, "", "");
  }
}
