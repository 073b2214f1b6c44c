package io.bhealth.campaign;

import io.bhealth.model.Labels;
import io.bhealth.sim.Counters;
import io.bhealth.sim.Decay;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.SimCable;

/** Broken hardware on one port. It lasts until it is repaired, and knows nothing of any limit. */
final class Fault {
  /** The InfiniBand specification's worst allowed bit error rate. */
  private static final double SPECIFIED_BER = 1e-12;

  private static final double WORST_BER = 1e-8;
  private static final int READINGS_OF_A_DECAY = 8;

  enum Kind {
    STEADY,
    BURSTY,
    RECEIVING_ONLY,
    SENDING_ONLY,
    FLAPS,
    LOST_LANES,
    LOWER_SPEED,
    DEAD_LINK,
    LOST_ADAPTER,
    HUNG_ADAPTER,
    DECAY,
    ROCE_ERRORS,
    ROCE_DROPS;

    boolean canStrike(Port port) {
      return switch (this) {
        case HUNG_ADAPTER -> true;
        case DECAY -> port.leaf != null && port.node.hasMlxlink;
        case ROCE_ERRORS, ROCE_DROPS -> port.kind == Port.Kind.ROCE;
        default -> port.leaf != null;
      };
    }
  }

  final Kind kind;
  final Port port;
  final int onset;
  final double errorsPerMinute;

  private final Dice dice;
  private final double meanGap;
  private final Decay decay;
  private final boolean saysItOnce;
  private int hungInBoot = -1;
  private int next;
  private int burstUntil;
  private boolean broken;
  private boolean visible;

  Fault(Kind kind, Port port, int onset, Dice dice) {
    this.kind = kind;
    this.port = port;
    this.onset = onset;
    this.dice = dice;
    this.errorsPerMinute = errorsAt(dice.logUniform(SPECIFIED_BER, WORST_BER));
    this.meanGap = dice.logUniform(5, 240);
    this.next = onset;
    this.decay =
        new Decay(
            SimCable.HEALTHY_BER,
            dice.logUniform(Decay.LEAST_KNEE, Decay.MOST_KNEE),
            dice.between(6 * 60, 40 * 60));
    this.saysItOnce = dice.chance(0.5);
  }

  /** A cable decays for long before its onset. So far it loses nothing, and its host is healthy. */
  void foreshadow() {
    for (int step = 0; kind == Kind.DECAY && step < READINGS_OF_A_DECAY; step++) {
      int age = (int) (decay.minutes() * step / READINGS_OF_A_DECAY);
      port.node.cell.at(
          onset - (int) decay.minutes() + age,
          () -> {
            port.cable().ber(decay.rawBer(age), 0);
            port.node.followClosely(1);
          });
    }
  }

  /** Whether it has shown at the host, or at a switch that is swept. */
  boolean isVisible() {
    return visible;
  }

  String describe() {
    return Labels.of(kind) + (visible ? "" : ", not visible");
  }

  /** The minute at which an administrator finds it unaided. */
  int deadline() {
    return onset + Cell.DAY;
  }

  void act() {
    Cell cell = port.node.cell;
    cell.playUntil(cell.minute + 2);
    switch (kind) {
      case STEADY -> corruptBothWays(errorsPerMinute);
      case RECEIVING_ONLY, ROCE_ERRORS -> corrupt(false, errorsPerMinute);
      case SENDING_ONLY -> corrupt(true, errorsPerMinute);
      case BURSTY -> burst(cell.minute);
      case FLAPS, ROCE_DROPS -> flap(cell.minute);
      case LOST_LANES -> breakOnce(true, () -> port.lanes = dice.between(1, 2));
      case LOWER_SPEED -> breakOnce(true, () -> port.slow = true);
      case DEAD_LINK -> breakOnce(true, () -> port.dead = true);
      case LOST_ADAPTER -> breakOnce(false, () -> port.present = false);
      case HUNG_ADAPTER -> hang(cell.minute);
      case DECAY -> decay(decay.minutes() + cell.minute - onset);
    }
  }

  void repair() {
    port.lanes = 4;
    port.slow = false;
    port.dead = false;
    port.present = true;
    port.hung = false;
    port.cable().serial("SN" + port.node.cell.nextSerial()).ber(SimCable.HEALTHY_BER, 0);
    port.node.fault = null;
  }

  /** A boot revives it for some minutes. While it hangs, later commands may time out. */
  private void hang(int minute) {
    Node node = port.node;
    if (!node.isOn()) {
      port.hung = false;
      next = node.offUntil + dice.between(1, 30);
    } else if (minute >= next && (hungInBoot != node.boots || !saysItOnce)) {
      node.log(
          port.hung
              ? KernelSays.commandTimeout(port.address)
              : dice.oneOf(KernelSays.hangs(port.address)));
      port.hung = true;
      hungInBoot = node.boots;
      next = minute + dice.gap(10);
      show();
    }
  }

  private void decay(double age) {
    double left = Math.min(WORST_BER, SPECIFIED_BER * decay.losses(age));
    port.cable().ber(decay.rawBer(age), left);
    corrupt(false, errorsAt(left));
  }

  private double errorsAt(double bitErrorRate) {
    return bitErrorRate * port.kind.gbps * 1e9 * 60;
  }

  private void burst(int minute) {
    if (minute >= next) {
      burstUntil = minute + dice.between(1, 5);
      comeAgainAfter(burstUntil);
    }
    if (minute < burstUntil) {
      corruptBothWays(errorsPerMinute * (meanGap + 3) / 3);
    }
  }

  /** Down for 5 to 90 s, so that a look once a minute may miss it. Any look misses RoCE's. */
  private void flap(int minute) {
    if (minute >= next && port.isTrained()) {
      port.fall(dice, true, true);
      port.stayDown(
          minute
              + (kind == Kind.ROCE_DROPS ? 0 : (dice.between(5, 90) + dice.between(0, 59)) / 60));
      show();
      comeAgainAfter(port.downUntil);
    }
  }

  private void comeAgainAfter(int minute) {
    next = minute + dice.gap(meanGap);
    if (next > minute + 1) {
      port.node.cell.expect(port.node, next, 0);
    }
  }

  /** On a link that is down already, it shows only in how the link comes back, or does not. */
  private void breakOnce(boolean hostCounts, Runnable damage) {
    if (!broken) {
      broken = true;
      if (port.isTrained()) {
        port.fall(dice, hostCounts, true);
      }
      damage.run();
    }
    if (port.node.isOn()) {
      show();
    }
  }

  private void corruptBothWays(double mean) {
    corrupt(false, mean);
    corrupt(true, mean);
  }

  /** Only the receiver counts. An idle link still signals, but has no packets to spoil. */
  private void corrupt(boolean switchEnd, double mean) {
    if (!port.isTrained()) {
      return;
    }
    boolean moved = port.raise(switchEnd, Counters.SYMBOL, dice.poisson(mean));
    moved |= port.raise(switchEnd, Counters.RECEIVE, dice.poisson(mean * port.node.load()));
    moved |= port.raise(switchEnd, Counters.RECOVERY, dice.poisson(mean / 1e4));
    if (moved && (!switchEnd || port.node.cell.plan.sweeps())) {
      show();
    }
  }

  private void show() {
    visible = true;
    port.node.watch(port.node.cell.minute + Cell.AFTERMATH);
  }
}
