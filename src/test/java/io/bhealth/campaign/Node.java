package io.bhealth.campaign;

import io.bhealth.model.Labels;
import io.bhealth.sim.ProgramFailure;
import io.bhealth.sim.SimKernelLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A host, as it truly is. */
final class Node {
  final Cell cell;
  final String name;
  final List<Port> ports = new ArrayList<>();
  final List<Job> jobs = new ArrayList<>();

  /** The InfiniBand ports with cables, which its jobs need. */
  final List<Port> cables = new ArrayList<>();

  /** Those, and its RoCE port. */
  final List<Port> needed = new ArrayList<>();

  /** What has been logged since the sampler last ran. */
  final List<Logged> logged = new ArrayList<>();

  boolean hasMlxlink;

  /** Null while {@code mlxlink} and {@code ethtool} work. */
  ProgramFailure programFailure;

  String kernelName;
  String lsfName;
  int slots = 1;

  /** Whether a transport counter rises whenever it is busy. */
  boolean resends;

  boolean inCluster = true;
  Fault fault;
  Desk.Closure closure;
  int boots;

  /** What has been done to {@code state_dir} since the sampler last ran. */
  final List<StateDirAct> stateDirActs = new ArrayList<>();

  /** Each is the first minute in which the condition is over. */
  int offUntil;

  int watchedUntil;
  int followedUntil;
  int shortJobsUntil;

  /** Whether either end's counters have changed since a checker last looked there. */
  boolean hostChanged;

  boolean switchChanged;

  private final TreeMap<Integer, String> lookAlikes = new TreeMap<>();

  /** A record of the kernel log, after so many that were overwritten. */
  record Logged(int minute, int priority, String line, long lost) {}

  enum StateDirAct {
    SNAPSHOT,
    RESTORE,
    WIPE
  }

  Node(Cell cell, String name) {
    this.cell = cell;
    this.name = name;
    this.kernelName = name;
    this.lsfName = name;
  }

  Node with(Port.Kind kind, Leaf leaf) {
    String address = "0000:%02x:00.0".formatted(0x18 + 0x10 * ports.size());
    String device = kind == Port.Kind.IWARP ? "irdma0" : "mlx5_" + ports.size();
    Port port = new Port(this, kind, device, address, leaf);
    ports.add(port);
    if (leaf != null && kind != Port.Kind.SPARE) {
      cables.add(port);
    }
    if (cables.contains(port) || kind == Port.Kind.ROCE) {
      needed.add(port);
    }
    return this;
  }

  Optional<Port> port(Port.Kind kind) {
    return ports.stream().filter(port -> port.kind == kind).findFirst();
  }

  boolean isOn() {
    return cell.minute >= offUntil;
  }

  boolean isWatched() {
    return cell.minute < watchedUntil;
  }

  boolean anyLinkIs(Port.State state) {
    for (Port port : needed) {
      if (port.state() == state) {
        return true;
      }
    }
    return false;
  }

  boolean linksAreActive() {
    return !anyLinkIs(Port.State.DOWN)
        && !anyLinkIs(Port.State.INIT)
        && !anyLinkIs(Port.State.ABSENT);
  }

  /** Healthy, and with working links. */
  boolean isSound() {
    return fault == null && linksAreActive();
  }

  /** Differs whenever a link does. */
  long links() {
    long hash = 0;
    for (Port port : ports) {
      hash =
          hash * 97 + port.state().name().hashCode() * 16L + port.lanes * 2L + (port.slow ? 1 : 0);
    }
    return hash;
  }

  void carry(int minutes) {
    if (jobs.isEmpty()) {
      return;
    }
    double load = load();
    for (Port port : ports) {
      port.carry(minutes, load);
    }
  }

  double load() {
    double load = 0;
    for (Job job : jobs) {
      load += job.load;
    }
    return Math.min(1, load);
  }

  /** Its jobs die, with no post-exec here. */
  void powerOff(int until, Dice dice) {
    tell("off until minute %d", until);
    for (Port port : ports) {
      if (port.leaf != null) {
        port.fall(dice, false, port.isTrained());
        port.stayDown(until);
      }
      port.countNoise();
      port.host.powerOn();
      port.words = 0;
      port.cable().clear();
    }
    logged.clear();
    boots++;
    offUntil = Math.max(offUntil, until);
    List.copyOf(jobs).forEach(cell.scheduler::end);
  }

  void log(List<String> lines) {
    lines.forEach(line -> log(new Logged(cell.minute, SimKernelLog.KERNEL, line, 0)));
  }

  void log(Logged record) {
    if (isOn()) {
      logged.add(record);
      hostChanged = true;
      tell("logs: %s", record.line());
    }
  }

  void clearBothEnds() {
    tell("counters cleared at both ends");
    for (Port port : cables) {
      port.host.clear();
      port.atSwitch.clear();
    }
    hostChanged = true;
    switchChanged = true;
  }

  /** Time is not skipped here until then. */
  void watch(int until) {
    watchedUntil = Math.max(watchedUntil, until);
    cell.playUntil(until);
  }

  /** Its timer's samples are all taken for so many minutes, this one included. */
  void followClosely(int minutes) {
    followedUntil = Math.max(followedUntil, cell.minute + minutes);
    watch(cell.minute + minutes);
  }

  void undergoes(String lookAlike) {
    lookAlikes.merge(cell.minute, lookAlike, (one, other) -> one + " + " + other);
    tell("LOOK-ALIKE: %s", lookAlike);
  }

  /** Its fault's kind, or else its latest look-alike. */
  String trouble() {
    if (fault != null) {
      return Labels.of(fault.kind);
    }
    return lookAlikes.isEmpty() ? "nothing" : lookAlikes.lastEntry().getValue();
  }

  /** The look-alikes of the last six hours, each with its minute. */
  Map<Integer, String> lately() {
    return lookAlikes.tailMap(cell.minute - 6 * 60);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency.
  void tell(String format, Object... arguments) {
    if (name.equals(cell.plan.storyOf())) {
      System.out.println("minute " + cell.minute + ": " + format.formatted(arguments));
    }
  }
}
