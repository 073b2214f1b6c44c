package io.bhealth.campaign;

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
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Has the real sampler read a node, from hooks and from a timer that runs each minute. */
final class SampledHost {
  private static final int HEARTBEAT = 10;

  /** So many minutes' samples are all taken from a link's return on. */
  private static final int AFTER_A_CHANGE = 3;

  /** The same for a link that has come to INIT. */
  private static final int IN_INIT = 7;

  /** The default {@code host.physical_interval}. */
  private static final int PROGRAMS = 15;

  private final Node node;
  private final HostFiles files;
  private final Path state;
  private final Path snapshot;
  private final Sampler sampler;
  private final ProgramSchedule programs;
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
    SimHost.pretend(directory, "perfquery");
    if (node.hasMlxlink) {
      SimHost.pretend(directory, "mlxlink");
    }
    if (node.port(Port.Kind.ROCE).isPresent()) {
      SimHost.pretend(directory, "ethtool");
    }
    Path config =
        Files.writeString(
            directory.resolve("bhealth.yaml"),
            "spool_dir: ../spool\nkey_file: ../key\n"
                + sharedSettings
                + SimHost.settings(SimHost.PATIENT + ", " + SimHost.KERNEL_LOG));
    this.sampler =
        new Sampler(
            ConfigFile.read(config),
            this::run,
            warning -> node.tell("the sampler warns: %s", warning));
    this.programs = sampler.programs();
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
        || minute - recordedAt >= HEARTBEAT
        || node.needed.stream().anyMatch(port -> minute - port.askedAt == PROGRAMS);
  }

  /** Whether a link has changed so lately that time alone may change a decision. */
  boolean isSettling() {
    return node.cell.minute < settledAt;
  }

  boolean hasJustChanged() {
    return node.cell.minute == changedAt;
  }

  /** A timer takes a second sample if its first made the programs due. */
  List<Sampled> sample(int second, Occasion occasion) {
    List<Sampled> taken = new ArrayList<>();
    ProgramSchedule.Sampling sampling =
        (same, round) -> {
          if (!taken.isEmpty()) {
            show(second);
          }
          Sampled sampled = sampler.sample(same, round);
          if (sampled.recorded()) {
            recordedAt = node.cell.minute;
            node.tell("record %d at second %d", sampled.sample().sequence(), second);
          }
          taken.add(sampled);
          return sampled;
        };
    try {
      tamperWithState();
      changedAt = node.logged.isEmpty() ? changedAt : node.cell.minute;
      show(second);
      node.hostChanged = false;
      if (occasion instanceof Occasion.Hook) {
        sampling.take(occasion, Programs.Round.NONE);
      } else {
        programs.sample(occasion, sampling);
      }
      return taken;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Samples of one second come in order, ten milliseconds apart. */
  private void show(int second) throws IOException {
    Instant time = Product.timeOf(node.cell.minute).plusSeconds(second);
    last = time.isAfter(last) ? time : last.plusMillis(10);
    files.show(last);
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

  private synchronized Outcome run(Command command) {
    List<String> words = command.arguments();
    if (words.get(0).endsWith("mlxlink")) {
      Port port = portAfter("-d", words);
      return ask(port, port.cable().mlxlink(port.isTrained()));
    } else if (words.get(0).endsWith("ethtool")) {
      Port port = node.port(Port.Kind.ROCE).orElseThrow();
      return ask(port, port.cable().ethtool());
    }
    return reset(portAfter("-C", words), words);
  }

  private Port portAfter(String option, List<String> words) {
    String device = words.get(words.indexOf(option) + 1);
    return node.ports.stream().filter(one -> one.name.equals(device)).findFirst().orElseThrow();
  }

  private Outcome ask(Port port, String output) {
    port.askedAt = node.cell.minute;
    ProgramFailure failure = port.hung ? ProgramFailure.HANGS : node.programFailure;
    node.tell("a program asks about %s%s", port.name, failure == null ? "" : ", in vain");
    return failure == null ? new Outcome.Exited(0, output, "") : failure.outcome();
  }

  /** As {@code perfquery -R -C DEVICE -P PORT LID PORT MASK}. */
  private Outcome reset(Port port, List<String> words) {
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
