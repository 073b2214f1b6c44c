package io.bhealth.faults;

import io.bhealth.closing.Decider;
import io.bhealth.model.Decision;
import io.bhealth.sim.SimLsf;
import io.bhealth.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * What befalls one host, a step at a time, and what LSF must show once the poller has had its say.
 */
final class Story {
  private static final String THEIRS = "disk swap";

  private enum Step {
    ERRORS,
    LINK_DOWN,
    LINK_BACK,
    THEY_CLOSE,
    THEY_OPEN
  }

  /** Steps in one inner list happen together. */
  private static final List<List<List<Step>>> PLOTS =
      List.of(
          List.of(List.of(Step.ERRORS), List.of(Step.THEY_OPEN)),
          List.of(List.of(Step.LINK_DOWN), List.of(Step.LINK_BACK)),
          List.of(
              List.of(Step.LINK_DOWN),
              List.of(Step.THEY_CLOSE, Step.LINK_BACK),
              List.of(Step.THEY_OPEN)),
          List.of(
              List.of(Step.THEY_CLOSE, Step.LINK_DOWN),
              List.of(Step.LINK_BACK),
              List.of(Step.THEY_OPEN)));

  private final HostKiller killer;
  private final SimLsf lsf;
  private final String name;
  private final Deque<List<Step>> ahead = new ArrayDeque<>();
  private final List<String> expected = new ArrayList<>();
  private int plot;
  private boolean theirs;

  Story(HostKiller killer, SimLsf lsf, int firstPlot) {
    this.killer = killer;
    this.lsf = lsf;
    this.name = killer.host.name();
    this.plot = firstPlot;
  }

  void advance() {
    if (ahead.isEmpty()) {
      ahead.addAll(PLOTS.get(plot++ % PLOTS.size()));
      killer.setFaulty(true);
    }
    killer.host.advance(Duration.ofMinutes(10), 0.4);
    ahead.remove().forEach(this::take);
    killer.sample();
  }

  private void take(Step step) {
    switch (step) {
      case ERRORS -> {
        killer.ledger.raise(1, "symbol_error", 500);
        expected.add("we closed");
      }
      case LINK_DOWN -> {
        killer.host.port(1).down();
        if (!theirs) {
          expected.add("we closed");
        }
      }
      case LINK_BACK -> {
        killer.host.port(1).link(400, 4);
        killer.sample();
        killer.host.advance(Decider.SETTLING, 0.4);
        // Makes the next sample news, whatever the heartbeat.
        killer.ledger.raise(0, "local_ack_timeout_err", 1);
        killer.setFaulty(false);
        if (!theirs) {
          expected.add("we opened");
        }
      }
      case THEY_CLOSE -> {
        synchronized (lsf) {
          lsf.closeByAdministrator(name, THEIRS);
        }
        theirs = true;
        expected.add("they closed");
      }
      case THEY_OPEN -> {
        synchronized (lsf) {
          lsf.openByAdministrator(name);
        }
        theirs = false;
        killer.setFaulty(false);
        expected.add("they opened");
      }
    }
  }

  /** LSF's own log must hold these closes and opens, in order, and no other. */
  void check(Score score) {
    List<String> happened =
        lsf.events(name).stream()
            .map(
                event -> (event.comment().startsWith("bhealth") ? "we " : "they ") + event.action())
            .toList();
    score.expectEqual(name + " in LSF's log", happened, expected);
  }

  /** Every close and open of ours must be on record once. */
  void audit(Store store, Score score) {
    List<Decision> decisions =
        store.read(tables -> tables.decisions().since(Instant.EPOCH, name, Integer.MAX_VALUE));
    score.expectEqual(
        name + "'s closes on record",
        decisions.stream().filter(made -> made.action() == Decision.Action.CLOSE).count(),
        times("we closed"));
    score.expectEqual(
        name + "'s opens on record",
        decisions.stream().filter(made -> made.reason().startsWith("links as expected")).count(),
        times("we opened"));
    score.add("closes by bhealth", times("we closed"));
    score.add("opens by bhealth", times("we opened"));
    score.add("closes by administrators", times("they closed"));
  }

  private long times(String event) {
    return expected.stream().filter(event::equals).count();
  }
}
