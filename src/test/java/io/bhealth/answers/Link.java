package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.sim.Counters;
import io.bhealth.sim.SimCable;
import io.bhealth.sim.SimPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A host's InfiniBand port and its cable, as they truly are. The stand-in sysfs follows. */
final class Link {
  /** The counters that something here moves. */
  private static final List<String> MOVING =
      List.of(
          Counters.SYMBOL,
          Counters.RECEIVE,
          Counters.RECOVERY,
          Counters.DOWNED,
          Counters.WAIT,
          "port_xmit_data",
          "port_rcv_data",
          "packet_seq_err",
          "out_of_sequence",
          "local_ack_timeout_err",
          "req_transport_retries_exceeded");

  /** The others would stay 0, and reading them would take most of the campaign's time. */
  static final String EXCLUDED =
      "exclude_counters: %s, exclude_hw_counters: %s".formatted(still(false), still(true));

  private static final double WAIT_PER_BUSY_SECOND = 3_000;

  /** A file system's pings, which go on with no job. */
  private static final int PING_WORDS_PER_SECOND = 500;

  final Host host;
  final int index;
  final int fullGbps;
  final int leaf;
  final SimPort port;

  /** The faults that hold it down. */
  private final List<Fault> outages = new ArrayList<>();

  /** The fault for which it runs under its rate, or null. */
  private Fault slowedBy;

  /** The fault for which it is active and carries nothing, or null. */
  private Fault hungBy;

  /** The second in which a program last asked about it. */
  int askedAt;

  private int gbps;
  private int lanes = 4;
  private long words;
  private long shownWords;
  private double busySeconds;

  Link(Host host, int index, int gbps, int leaf) {
    this.host = host;
    this.index = index;
    this.fullGbps = gbps;
    this.gbps = gbps;
    this.leaf = leaf;
    this.port = host.sim.port(index).link(gbps, lanes);
  }

  private static List<String> still(boolean hardware) {
    return Counters.names()
        .filter(name -> Counters.wraps(name) == hardware && !MOVING.contains(name))
        .toList();
  }

  String name() {
    return host.name + " mlx5_" + index;
  }

  /** Whether it can carry anything. */
  boolean isUp() {
    return isTrained() && !isHung();
  }

  boolean isTrained() {
    return outages.isEmpty();
  }

  boolean isHung() {
    return hungBy != null;
  }

  boolean isRoce() {
    return host.kind == Host.Kind.ROCE;
  }

  /** The faults that a job meets on it without anything more happening. */
  List<Fault> standingFaults() {
    return Stream.concat(outages.stream(), Stream.of(slowedBy, hungBy).filter(Objects::nonNull))
        .toList();
  }

  double load() {
    return Math.min(1, host.runs.stream().mapToDouble(run -> run.loadOn(this)).sum());
  }

  void carry(int seconds) {
    if (isUp()) {
      double load = load();
      words += (long) (gbps * 1e9 / 32 * load * seconds);
      words += host.storage().contains(this) ? (long) PING_WORDS_PER_SECOND * seconds : 0;
      busySeconds += load * seconds;
    }
  }

  /** With the noise that the traffic has made: wait, and on some hosts resends. */
  void showTraffic() {
    if (words != shownWords) {
      shownWords = words;
      port.set("port_xmit_data", words).set("port_rcv_data", words);
    }
    if (busySeconds > 0) {
      port.raise(Counters.WAIT, isRoce() ? 0 : (long) (busySeconds * WAIT_PER_BUSY_SECOND));
      if (host.resends) {
        port.raise("packet_seq_err", (long) Math.ceil(busySeconds / Agenda.MINUTE));
      }
      busySeconds = 0;
    }
  }

  void powerOn() {
    words = 0;
    shownWords = 0;
    busySeconds = 0;
  }

  void raise(String counter, long amount) {
    if (amount > 0 && host.isOn()) {
      host.willChange();
      count(counter, amount);
    }
  }

  /** A RoCE port shows its cable's counters to ethtool alone. */
  void count(String counter, long amount) {
    if (!isRoce() || Counters.wraps(counter)) {
      port.raise(counter, amount);
    } else if (SimCable.ON_ETHERNET.containsKey(counter)) {
      port.cable().raise(SimCable.ON_ETHERNET.get(counter), amount);
    }
  }

  /** For a change that only the programs can see. */
  SimCable cable() {
    host.willChange();
    return port.cable();
  }

  /** Half of the times, the port counts errors as the signal fades. */
  void fall(Fault fault, Dice dice) {
    host.willChange();
    if (isUp()) {
      raise(Counters.DOWNED, 1);
      raise(Counters.SYMBOL, dice.chance(0.5) ? 0 : Math.round(dice.logUniform(1, 1e5)));
    }
    outages.add(fault);
    port.down();
    cutOff(fault);
  }

  void hang(Fault fault) {
    host.willChange();
    hungBy = fault;
    cutOff(fault);
  }

  private void cutOff(Fault fault) {
    List.copyOf(host.runs).forEach(run -> run.meet(fault, this, 0));
    host.site.batch.linkFell(this);
  }

  void recover(Fault fault) {
    host.willChange();
    outages.remove(fault);
    show();
  }

  void slowDown(Fault fault, int newGbps, int newLanes) {
    host.willChange();
    slowedBy = fault;
    gbps = newGbps;
    lanes = newLanes;
    show();
  }

  void mend(Fault fault) {
    slowDown(null, fullGbps, 4);
    hungBy = null;
    port.cable().serial("SN" + host.site.agenda.now()).ber(SimCable.HEALTHY_BER, 0);
    port.foreignReset();
    recover(fault);
  }

  private void show() {
    if (isTrained()) {
      port.link(gbps, lanes);
    }
  }
}
