package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.sim.Counters;
import io.bhealth.sim.Decay;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.SimCable;
import java.util.function.IntSupplier;

/** Something wrong with a link. It knows nothing of any limit. */
final class Fault {
  /** The InfiniBand specification's worst allowed bit error rate. */
  private static final double SPECIFIED_BER = 1e-12;

  private static final double WORST_BER = 1e-8;
  private static final int TICK = 10;

  enum Kind {
    STEADY_ERRORS,
    BURSTS_OF_ERRORS,
    ONE_BURST,
    ONE_DROP,
    FLAPS,
    LOST_LANES,
    LOWER_SPEED,
    DEAD_LINK,
    HUNG_ADAPTER,
    DECAY,
    LEAF_RESTART
  }

  final Kind kind;
  final int onset;

  private final Link link;
  private final Agenda agenda;
  private final Dice dice;
  private final double meanGap;
  private double bitErrorRate;
  private int hungInBoot = -1;
  private boolean mended;

  Fault(Kind kind, Link link, Dice dice) {
    this.kind = kind;
    this.link = link;
    this.dice = dice;
    this.agenda = link.host.site.agenda;
    this.onset = agenda.now();
    this.bitErrorRate = dice.logUniform(SPECIFIED_BER, WORST_BER);
    this.meanGap = dice.logUniform(2, 30) * Agenda.MINUTE;
  }

  void strike() {
    int harmless = kind == Kind.DECAY ? dice.between(30, 120) : 0;
    switch (kind) {
      case STEADY_ERRORS -> corrupt(Integer.MAX_VALUE);
      case BURSTS_OF_ERRORS -> repeat(this::burst);
      case ONE_BURST -> burst();
      case ONE_DROP -> flap();
      case FLAPS -> repeat(this::flap);
      case LOST_LANES -> retrain(dice.between(1, 2), 1);
      case LOWER_SPEED -> retrain(4, 2);
      case DEAD_LINK -> link.fall(this, dice);
      case HUNG_ADAPTER -> hang(dice.chance(0.5));
      case DECAY ->
          decay(
              new Decay(
                  SimCable.HEALTHY_BER,
                  dice.logUniform(Decay.LEAST_KNEE, Decay.MOST_KNEE),
                  harmless),
              0);
      case LEAF_RESTART -> restartLeaf();
    }
    if (kind != Kind.ONE_BURST && kind != Kind.ONE_DROP && kind != Kind.LEAF_RESTART) {
      link.host.broken = true;
      agenda.after((harmless + dice.between(20, 90)) * Agenda.MINUTE, this::repair);
    }
  }

  private void repeat(IntSupplier episode) {
    if (!mended) {
      agenda.after(episode.getAsInt() + dice.gap(meanGap), () -> repeat(episode));
    }
  }

  /** It says so in each boot, and later commands may time out. */
  private void hang(boolean saysItOnce) {
    if (mended) {
      return;
    }
    Host host = link.host;
    String device = link.port.pciAddress();
    if (host.isOn() && hungInBoot != host.boots) {
      hungInBoot = host.boots;
      link.hang(this);
      host.log(dice.oneOf(KernelSays.hangs(device)));
    } else if (!saysItOnce && dice.chance(0.1)) {
      host.log(KernelSays.commandTimeout(device));
    }
    agenda.after(Agenda.MINUTE, () -> hang(saysItOnce));
  }

  /** It loses nothing until correction gives out. */
  private void decay(Decay decay, int minute) {
    if (mended) {
      return;
    }
    boolean losing = minute >= decay.minutes();
    bitErrorRate = losing ? Math.min(WORST_BER, SPECIFIED_BER * decay.losses(minute)) : 0;
    link.port.cable().ber(decay.rawBer(minute), bitErrorRate);
    if (losing) {
      corrupt(agenda.now() + Agenda.MINUTE);
    }
    agenda.after(Agenda.MINUTE, () -> decay(decay, minute + 1));
  }

  private int burst() {
    int seconds = dice.between(TICK, 5 * Agenda.MINUTE);
    corrupt(agenda.now() + seconds);
    return seconds;
  }

  private int flap() {
    return drop(link, dice.between(5, 90));
  }

  private int drop(Link dropped, int seconds) {
    dropped.fall(this, dice);
    agenda.after(seconds, () -> dropped.recover(this));
    return seconds;
  }

  private void retrain(int lanes, int slower) {
    drop(link, dice.between(3, 15));
    link.slowDown(this, link.fullGbps * lanes / 4 / slower, lanes);
  }

  /** Its links do not all return at once. */
  private void restartLeaf() {
    int seconds = dice.between(2, 8) * Agenda.MINUTE;
    link.host.site.links().stream()
        .filter(other -> other.leaf == link.leaf)
        .forEach(other -> drop(other, seconds + dice.between(0, Agenda.MINUTE)));
  }

  /** An idle link still signals, but has no packets to spoil. */
  private void corrupt(int until) {
    if (mended || agenda.now() >= until) {
      return;
    }
    double mean = bitErrorRate * link.fullGbps * 1e9 * TICK;
    long errors = dice.poisson(mean);
    if (errors > 0 && link.isUp()) {
      link.raise(Counters.SYMBOL, errors);
      long spoilt = dice.poisson(errors * link.load());
      link.raise(Counters.RECEIVE, spoilt);
      link.raise("out_of_sequence", spoilt);
      link.raise(Counters.RECOVERY, dice.poisson(mean / 1e4));
      link.host.runs.forEach(run -> run.meet(this, link, errors));
    }
    agenda.after(TICK, () -> corrupt(until));
  }

  /** The administrator closes the host, lets its jobs end, and changes the cable. */
  private void repair() {
    Host host = link.host;
    if (host.closure == null || host.closure.byBhealth()) {
      host.setClosure(new Host.Closure("new cable", false), "new cable", false);
    }
    if (!host.runs.isEmpty() || !host.isOn()) {
      agenda.after(Agenda.MINUTE, this::repair);
      return;
    }
    mended = true;
    int seconds = dice.between(2, 5) * Agenda.MINUTE;
    drop(link, seconds);
    agenda.after(seconds, () -> link.mend(this));
    agenda.after(
        seconds + dice.between(1, 5) * Agenda.MINUTE,
        () -> {
          host.broken = false;
          host.setClosure(null, "repaired", false);
        });
  }
}
