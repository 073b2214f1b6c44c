package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.sim.Counters;
import java.util.function.IntSupplier;

/** Something wrong with a link. It knows nothing of any limit. */
final class Fault {
  /** The InfiniBand specification's worst allowed bit error rate. */
  private static final double SPECIFIED_BER = 1e-12;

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
    LEAF_RESTART
  }

  final Kind kind;
  final int onset;

  private final Link link;
  private final Agenda agenda;
  private final Dice dice;
  private final double errorsPerSecond;
  private final double meanGap;
  private boolean mended;

  Fault(Kind kind, Link link, Dice dice) {
    this.kind = kind;
    this.link = link;
    this.dice = dice;
    this.agenda = link.host.site.agenda;
    this.onset = agenda.now();
    this.errorsPerSecond = dice.logUniform(SPECIFIED_BER, 1e-8) * link.fullGbps * 1e9;
    this.meanGap = dice.logUniform(2, 30) * Agenda.MINUTE;
  }

  void strike() {
    switch (kind) {
      case STEADY_ERRORS -> corrupt(Integer.MAX_VALUE);
      case BURSTS_OF_ERRORS -> repeat(this::burst);
      case ONE_BURST -> burst();
      case ONE_DROP -> flap();
      case FLAPS -> repeat(this::flap);
      case LOST_LANES -> retrain(dice.between(1, 2), 1);
      case LOWER_SPEED -> retrain(4, 2);
      case DEAD_LINK -> link.fall(this, dice);
      case LEAF_RESTART -> restartLeaf();
    }
    if (kind != Kind.ONE_BURST && kind != Kind.ONE_DROP && kind != Kind.LEAF_RESTART) {
      link.host.broken = true;
      agenda.after(dice.between(20, 90) * Agenda.MINUTE, this::repair);
    }
  }

  private void repeat(IntSupplier episode) {
    if (!mended) {
      agenda.after(episode.getAsInt() + dice.gap(meanGap), () -> repeat(episode));
    }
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
    double mean = errorsPerSecond * TICK;
    long errors = dice.poisson(mean);
    if (errors > 0 && link.isUp()) {
      link.raise(Counters.SYMBOL, errors);
      link.raise(Counters.RECEIVE, dice.poisson(errors * link.load()));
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
