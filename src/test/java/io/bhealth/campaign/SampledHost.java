package io.bhealth.campaign;

import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.sim.SimHost;
import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Shows a node in a stand-in sysfs, and has the real sampler read it. */
final class SampledHost {
  private final Node node;
  private final SimHost sim;
  private final Sampler sampler;
  private final Map<String, Long> shown = new HashMap<>();
  private int boots;
  private int lanes = 4;
  private boolean adapterLost;
  private int sampledAt = -1000;

  SampledHost(Path cellDirectory, Node node, String guid) throws IOException, ConfigException {
    this.node = node;
    this.sim =
        new SimHost(
            cellDirectory.resolve(node.name),
            cellDirectory,
            node.name,
            node.number,
            1,
            Product.START);
    Files.writeString(
        sim.port(0).directory().resolve("gids/0"),
        "fe80:0000:0000:0000" + guid.substring(2).replaceAll("....", ":$0") + "\n");
    Files.writeString(
        sim.configFile(),
        "spool_dir: ../spool\nkey_file: ../key\n" + SimHost.settings(SimHost.PATIENT));
    this.sampler =
        new Sampler(
            ConfigFile.read(sim.configFile()),
            command -> {
              node.host.clear();
              showCounters();
              return new Outcome.Exited(0, "", "");
            },
            warning -> {
              throw new IllegalStateException(node.name + ": " + warning);
            });
  }

  /**
   * Whether the timer's sample of this minute would be news, or a heartbeat that could matter. A
   * closed host's further errors wait for its heartbeat.
   */
  boolean isDue(int minute, boolean closed) {
    boolean timerRuns = node.boots == 0 || minute >= node.offUntil + 2;
    return timerRuns
        && (minute == 0
            || boots != node.boots
            || lanes != node.liveLanes(minute)
            || (node.hostChanged && !closed)
            || (minute < node.watchedUntil && minute - sampledAt >= 10));
  }

  Sampled sample(int minute, Occasion occasion) throws IOException {
    SimPort port = sim.port(0);
    if (boots != node.boots) {
      boots = node.boots;
      sim.advance(Duration.between(sim.now(), Product.timeOf(node.offUntil - 2)));
      sim.reboot();
      shown.clear();
    }
    // Samples of one minute come in order, ten milliseconds apart.
    Duration step = Duration.between(sim.now(), Product.timeOf(minute));
    sim.advance(step.isNegative() || step.isZero() ? Duration.ofMillis(10) : step);
    if (adapterLost != node.adapterLost) {
      adapterLost = node.adapterLost;
      if (adapterLost) {
        port.remove();
      } else {
        port.plugIn();
      }
    }
    if (lanes != node.liveLanes(minute)) {
      lanes = node.liveLanes(minute);
      if (lanes == 0) {
        port.down();
      } else {
        port.link(100 * lanes, lanes);
      }
    }
    showCounters();
    node.hostChanged = false;
    sampledAt = minute;
    return sampler.sample(occasion);
  }

  private void showCounters() {
    node.host.forEach(this::show);
    show("port_xmit_data", node.words);
    show("port_rcv_data", node.words);
  }

  private void show(String counter, long value) {
    if (!Objects.equals(shown.put(counter, value), value)) {
      sim.port(0).set(counter, value);
    }
  }
}
