package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import io.bhealth.sim.SimCable;
import java.time.Duration;
import java.util.List;

/** An adapter with one port, and its cable, as they truly are. */
final class Port {
  enum Kind {
    COMPUTE(400, "NDR"),
    STORAGE(200, "HDR"),
    /** A second storage port, which no job needs. */
    SPARE(200, "HDR"),
    OLD(40, "FDR10"),
    /** Ethernet that carries RDMA. */
    ROCE(100, "EDR"),
    /** Ethernet that carries TCP alone. */
    ETHERNET(100, "EDR"),
    /** On the board, and with no counters to read. */
    IWARP(10, "SDR"),
    VIRTUAL(400, "NDR");

    final int gbps;
    final String speed;

    Kind(int gbps, String speed) {
      this.gbps = gbps;
      this.speed = speed;
    }

    boolean isEthernet() {
      return this == ROCE || this == ETHERNET || this == IWARP;
    }
  }

  enum State {
    ABSENT,
    DOWN,
    INIT,
    ACTIVE
  }

  final Node node;
  final Kind kind;
  final String address;
  final int lid;
  final Counters host = new Counters();
  final Counters atSwitch = new Counters();

  /** Null unless it has an InfiniBand cable of its own. */
  final Leaf leaf;

  int leafPort;
  String name;
  String guid;
  boolean present = true;
  int lanes = 4;

  /** Whether it has trained a generation below its own. */
  boolean slow;

  boolean dead;

  /** Whether its firmware has stopped. It stays active, and carries nothing. */
  boolean hung;

  /** The minute in which a program last asked about it. */
  int askedAt = Integer.MIN_VALUE / 2;

  /** Whether the kernel calls 4X EDR 2X HDR. */
  boolean relabelled;

  int wildRateAt = -1;
  long words;
  long switchWords;

  /** Each is the first minute in which the condition is over. */
  int downUntil;

  int initUntil;

  private double busyMinutes;
  private final SimCable cable;
  private int cableAt;

  Port(Node node, Kind kind, String name, String address, Leaf leaf) {
    this.node = node;
    this.kind = kind;
    this.name = name;
    this.address = address;
    this.leaf = leaf;
    this.lid = node.cell.nextSerial();
    this.guid = node.cell.newGuid();
    this.cable = new SimCable("SN" + lid);
    // It has been at work in the days before the first.
    this.words = kind == Kind.ROCE ? 1L << 40 : 0;
    if (leaf != null) {
      leaf.plug(this);
    }
  }

  State state() {
    int minute = node.cell.minute;
    if (!present) {
      return State.ABSENT;
    }
    if (kind == Kind.VIRTUAL) {
      return node.ports.get(0).state();
    }
    if (dead || minute < downUntil || !node.isOn()) {
      return State.DOWN;
    }
    return minute < initUntil ? State.INIT : State.ACTIVE;
  }

  boolean isTrained() {
    return state() == State.ACTIVE || state() == State.INIT;
  }

  int gbps() {
    return kind.gbps * lanes / 4 / (slow && kind != Kind.OLD ? 2 : 1);
  }

  String speed() {
    return !slow
        ? kind.speed
        : switch (kind) {
          case OLD -> "QDR";
          case STORAGE, SPARE -> "EDR";
          default -> "HDR";
        };
  }

  /** With the bit errors of the time since anyone last looked. */
  SimCable cable() {
    cable.pass(Duration.ofMinutes(node.cell.minute - cableAt), gbps());
    cableAt = node.cell.minute;
    return cable;
  }

  void carry(int minutes, double load) {
    if (kind != Kind.ETHERNET && kind != Kind.IWARP && !hung && state() == State.ACTIVE) {
      long carried = (long) (gbps() * 1e9 * 60 / 32 * load * minutes);
      words += carried;
      switchWords += carried;
      busyMinutes += load * minutes;
    }
  }

  /** Counts what traffic has caused since anyone last looked: wait, and on some hosts resends. */
  void countNoise() {
    long wait = (long) (busyMinutes * 2e5);
    if (leaf != null) {
      count(false, Counters.WAIT, wait);
      count(true, Counters.WAIT, wait);
    }
    count(false, "packet_seq_err", node.resends ? (long) Math.ceil(busyMinutes) : 0);
    busyMinutes = 0;
  }

  /** Says whether the counter moved. */
  boolean raise(boolean switchEnd, String counter, long amount) {
    if (kind == Kind.ROCE) {
      return !switchEnd && raiseInEthtool(SimCable.ON_ETHERNET.get(counter), amount);
    }
    boolean moved = count(switchEnd, counter, amount);
    if (moved) {
      node.switchChanged |= switchEnd;
      node.hostChanged |= !switchEnd;
      node.tell("%s %s +%d%s", name, counter, amount, switchEnd ? " at the switch" : "");
    }
    return moved;
  }

  /** Sysfs shows nothing of it, and no sweep reads an Ethernet switch. */
  boolean raiseInEthtool(String statistic, long amount) {
    if (statistic == null || amount == 0) {
      return false;
    }
    noteRise(false, statistic, amount);
    cable().raise(statistic, amount);
    node.tell("%s %s +%d", name, statistic, amount);
    return true;
  }

  /** The link goes down, untidily: an end that has power may count errors as the signal fades. */
  void fall(Dice dice, boolean hostCounts, boolean switchCounts) {
    for (boolean switchEnd : List.of(false, true)) {
      long noise = dice.chance(0.5) ? 0 : Math.round(dice.logUniform(1, 1e5));
      if (switchEnd ? switchCounts : hostCounts) {
        raise(switchEnd, Counters.DOWNED, 1);
        raise(switchEnd, Counters.SYMBOL, noise);
      }
    }
    node.followClosely(hostCounts ? 1 : 0);
  }

  /** It trains at that minute, and is active once a subnet manager has seen it. */
  void stayDown(int until) {
    downUntil = Math.max(downUntil, until);
    initUntil =
        Math.max(initUntil, kind.isEthernet() ? downUntil : node.cell.managerUpAt(downUntil));
    node.watch(initUntil + Cell.AFTERMATH);
  }

  private boolean count(boolean switchEnd, String counter, long amount) {
    if (amount == 0) {
      return false;
    }
    noteRise(switchEnd, counter, amount);
    return (switchEnd ? atSwitch : host).raise(counter, amount);
  }

  private void noteRise(boolean switchEnd, String counter, long amount) {
    if (node.jobs.size() == 1) {
      node.jobs.get(0).roseAlone.merge(new Job.Place(guid, switchEnd, counter), amount, Long::sum);
    }
  }
}
