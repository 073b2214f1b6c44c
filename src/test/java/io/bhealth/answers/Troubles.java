package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.sim.Counters;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;

/** Strikes a site at random with faults, and with what is no fault of the network. */
final class Troubles {
  private static final long FULL_WAIT = 1L << 32;

  private static final int ROUNDS = 120 * Agenda.MINUTE;

  private final Site site;
  private final Agenda agenda;

  Troubles(Site site) {
    this.site = site;
    this.agenda = site.agenda;
  }

  void schedule(Dice dice) {
    for (Link link : site.links()) {
      if (dice.chance(0.25)) {
        link.count(Counters.SYMBOL, Math.round(dice.logUniform(1, 2e5)));
        link.count(Counters.DOWNED, dice.between(0, 5));
      }
    }
    recur(8, dice.fork(), this::fault);
    recur(300, dice.fork(), own -> new Fault(Fault.Kind.LEAF_RESTART, anyLink(own), own).strike());
    recur(40, dice.fork(), this::crash);
    recur(
        120,
        dice.fork(),
        own -> own.oneOf(site.hosts).reporter.silence(own.between(10, 60) * Agenda.MINUTE));
    recur(5, dice.fork(), this::strayErrors);
    recur(60, dice.fork(), own -> wear(anyLink(own), own.logUniform(1e-15, 1e-14), 120, own));
    recur(20, dice.fork(), this::congestion);
    recur(30, dice.fork(), this::foreignReset);
    FalseAlarms alarms = new FalseAlarms(site);
    alarms.logOldFaults(dice.fork());
    recur(5, dice.fork(), alarms::onOneHost);
    recur(240, dice.fork(), alarms::sharedCommandTimeout);
    recur(60, dice.fork(), alarms::pauses);
    agenda.every(ROUNDS, ROUNDS, this::openSoundHosts);
  }

  /** Or else hosts whose fault has passed would stay closed, and the widest jobs never start. */
  private void openSoundHosts() {
    for (Host host : site.hosts) {
      if (host.closure != null && host.closure.byBhealth() && !host.broken) {
        host.setClosure(null, "tested", false);
      }
    }
  }

  /** Each time has dice of its own, so that what bhealth does changes no later trouble. */
  private void recur(int meanMinutes, Dice dice, Consumer<Dice> trouble) {
    agenda.after(
        dice.gap(meanMinutes * Agenda.MINUTE),
        () -> {
          Dice own = dice.fork();
          if (agenda.now() >= Site.SETTLING) {
            trouble.accept(own);
          }
          recur(meanMinutes, dice, trouble);
        });
  }

  /** Hosts are drawn evenly, so that those with ten links do not have most of the faults. */
  private Link anyLink(Dice dice) {
    return dice.oneOf(dice.oneOf(site.hosts).links);
  }

  private void fault(Dice dice) {
    Link link = anyLink(dice);
    Fault.Kind kind =
        dice.oneOf(List.copyOf(EnumSet.complementOf(EnumSet.of(Fault.Kind.LEAF_RESTART))));
    if (!link.host.broken && link.host.isOn()) {
      new Fault(kind, link, dice).strike();
    }
  }

  private void crash(Dice dice) {
    Host host = dice.oneOf(site.hosts);
    if (host.isOn()) {
      host.crash(dice.between(3, 15) * Agenda.MINUTE);
    }
  }

  private void strayErrors(Dice dice) {
    noise(anyLink(dice), dice.between(1, 3));
  }

  /** A cable a hundred to a thousand times better than the specification asks. */
  private void wear(Link link, double bitErrorRate, int minutes, Dice dice) {
    noise(link, dice.poisson(bitErrorRate * link.fullGbps * 1e9 * Agenda.MINUTE));
    if (minutes > 0) {
      agenda.after(Agenda.MINUTE, () -> wear(link, bitErrorRate, minutes - 1, dice));
    }
  }

  private static void noise(Link link, long errors) {
    if (errors > 0 && link.isUp()) {
      link.raise(Counters.SYMBOL, errors);
      link.host.tell(errors + " stray on " + link.name());
    }
  }

  /** For a few minutes, a busy link waits for credit, up to a full register in each. */
  private void congestion(Dice dice) {
    Link link = anyLink(dice);
    long wait = Math.round(dice.logUniform(1e7, FULL_WAIT));
    for (int minute = dice.between(0, 9); minute >= 0; minute--) {
      agenda.after(
          minute * Agenda.MINUTE,
          () -> {
            if (link.isUp() && link.load() > 0 && !link.isRoce()) {
              link.raise(Counters.WAIT, wait);
              link.host.runs.forEach(run -> run.mishaps.add(Run.Mishap.CONGESTION));
            }
          });
    }
  }

  /** Another monitor clears a host's counters. */
  private void foreignReset(Dice dice) {
    Host host = dice.oneOf(site.hosts);
    host.willChange();
    host.links.forEach(link -> link.port.foreignReset());
    host.tell("counters cleared on " + host.name);
  }
}
