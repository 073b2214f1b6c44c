package io.bhealth.campaign;

import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.sim.Counters;
import io.bhealth.sim.SimHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.List;

/** Has the real sampler read a node, from hooks and from a timer that runs each minute. */
final class SampledHost {
  private static final int HEARTBEAT = 10;

  /** So many minutes' samples are all taken from a link's return on. */
  private static final int AFTER_A_CHANGE = 3;

  /** The same for a link that has come to INIT. */
  private static final int IN_INIT = 7;

  private final Node node;
  private final HostFiles files;
  private final Path state;
  private final Path snapshot;
  private final Sampler sampler;
  private long links;
  private int boots;
  private int changedAt;
  private int settledAt;
  private int recordedAt = -HEARTBEAT;
  private Instant last = Instant.MIN;

  SampledHost(Path cellDirectory, Node node, String sharedSettings)
      throws IOException, ConfigException {
    Path directory = cellDirectory.resolve(node.name);
    this.node = node;
    this.links = node.links();
    this.files = new HostFiles(node, directory);
    this.state = directory.resolve("state/state.json");
    this.snapshot = directory.resolve("snapshot");
    // It has only to be there: its calls go to reset().
    Files.createSymbolicLink(
        Files.createDirectories(directory.resolve("bin")).resolve("perfquery"),
        Path.of("/bin/true"));
    Path config =
        Files.writeString(
            directory.resolve("bhealth.yaml"),
            "spool_dir: ../spool\nkey_file: ../key\n"
                + sharedSettings
                + SimHost.settings(SimHost.PATIENT));
    this.sampler =
        new Sampler(
            ConfigFile.read(config),
            this::reset,
            warning -> node.tell("the sampler warns: %s", warning));
  }

  /**
   * Whether the timer's sample of this minute is taken: around any change, and for a heartbeat near
   * an episode. A closed host's further errors wait for its heartbeat.
   */
  boolean isDue() {
    int minute = node.cell.minute;
    boolean watched = node.isWatched() || node.closure != null;
    if (minute == 0) {
      return true;
    }
    if (!watched || (node.boots > 0 && minute <= node.offUntil)) {
      return false;
    }
    if (links != node.links() || boots != node.boots) {
      links = node.links();
      boots = node.boots;
      boolean inRepair = node.closure != null && node.closure.byPerson();
      int span =
          node.anyLinkIs(Port.State.INIT) ? IN_INIT : node.linksAreActive() ? AFTER_A_CHANGE : 1;
      changedAt = minute;
      settledAt = minute + (inRepair ? 1 : span);
      node.watch(settledAt);
    }
    return minute < node.followedUntil
        || isSettling()
        || (node.hostChanged && node.closure == null)
        || minute - recordedAt >= HEARTBEAT;
  }

  /** Whether a link has changed so lately that time alone may change a decision. */
  boolean isSettling() {
    return node.cell.minute < settledAt;
  }

  boolean hasJustChanged() {
    return node.cell.minute == changedAt;
  }

  /** Samples of one second come in order, ten milliseconds apart. */
  Sampled sample(int second, Occasion occasion) {
    Instant time = Product.timeOf(node.cell.minute).plusSeconds(second);
    last = time.isAfter(last) ? time : last.plusMillis(10);
    try {
      tamperWithState();
      files.show(last);
      node.hostChanged = false;
      Sampled sampled = sampler.sample(occasion);
      if (sampled.recorded()) {
        recordedAt = node.cell.minute;
        node.tell("record %d at second %d", sampled.sample().sequence(), second);
      }
      return sampled;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void tamperWithState() throws IOException {
    for (Node.StateDirAct act : node.stateDirActs) {
      if (act == Node.StateDirAct.WIPE) {
        HostFiles.remove(state.getParent());
      } else if (act == Node.StateDirAct.RESTORE) {
        Files.createDirectories(state.getParent());
        Files.copy(snapshot, state, StandardCopyOption.REPLACE_EXISTING);
      } else if (Files.exists(state)) {
        Files.copy(state, snapshot, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    node.stateDirActs.clear();
  }

  /** As {@code perfquery -R -C DEVICE -P PORT LID PORT MASK}. */
  private synchronized Outcome reset(Command command) {
    List<String> words = command.arguments();
    String device = words.get(words.indexOf("-C") + 1);
    Port port =
        node.ports.stream().filter(one -> one.name.equals(device)).findFirst().orElseThrow();
    if ((Integer.decode(words.get(words.size() - 1)) & 0xffff) == 0) {
      port.host.raise(Counters.WAIT, -port.host.get(Counters.WAIT));
    } else {
      port.host.clear();
    }
    try {
      files.showCounters(port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Outcome.Exited(0, "", "");
  }
}
