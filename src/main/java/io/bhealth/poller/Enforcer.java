package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Decision;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out decisions. A close or open is checked against the host's state at that moment, stored
 * as an intent, run on that one host, and then confirmed. A crash at any point is settled by the
 * next round.
 */
final class Enforcer {
  private static final Logger LOG = LoggerFactory.getLogger(Enforcer.class);

  private final Lsf lsf;
  private final Store store;
  private final ClosureTracker tracker;
  private boolean denied;

  Enforcer(Lsf lsf, Store store, ClosureTracker tracker) {
    this.lsf = lsf;
    this.store = store;
    this.tracker = tracker;
  }

  /** False from when LSF refuses this account until it accepts it. */
  boolean isPermitted() {
    return !denied;
  }

  /**
   * Acts on each decision.
   *
   * @throws LsfException the last failure, once the rest have been tried
   */
  void carryOut(List<Decision> decisions, Roster roster) throws LsfException {
    Map<String, String> commanded = new HashMap<>();
    LsfException failure = null;
    int failures = 0;
    for (Decision decision : decisions) {
      if (decision.action() == Decision.Action.HOLD
          || decision.action() == Decision.Action.WOULD_CLOSE) {
        note(decision);
        continue;
      }
      // One host may refuse; when several do, LSF is down and each would wait out its timeout.
      if (failures >= 3) {
        continue;
      }
      String lsfName = requireNonNull(roster.joined().get(decision.host())).name();
      try {
        if (command(decision, lsfName)) {
          commanded.put(decision.host(), lsfName);
        }
      } catch (LsfException e) {
        failure = e;
        failures++;
      }
    }
    tracker.inspect(commanded);
    if (failure != null) {
      throw failure;
    }
  }

  private void note(Decision decision) {
    LOG.info(
        "{} {}: {}",
        Labels.of(decision.action()),
        decision.host(),
        Words.printable(decision.reason()));
    store.update(
        tables -> {
          tables.decisions().add(decision);
          tables.hosts().changeStanding(decision.host(), standing -> standing.after(decision));
        });
  }

  private boolean command(Decision decision, String lsfName) throws LsfException {
    boolean closing = decision.action() == Decision.Action.CLOSE;
    if (!closing && tracker.lastEvent(lsfName).filter(event -> !event.ours()).isPresent()) {
      // Someone has closed it too, behind our comment. It is theirs to open.
      store.update(
          tables ->
              tables
                  .hosts()
                  .changeStanding(
                      decision.host(), standing -> standing.with(Closure.SOMEONE_ELSES)));
      return false;
    }
    HostDetail detail = lsf.details(List.of(lsfName)).get(lsfName);
    if (detail == null
        || !(closing ? detail.host().isOpen() : detail.ours() && !detail.alsoOthers())) {
      return false;
    }
    store.update(
        tables -> {
          tables.decisions().intend(decision);
          tables.hosts().changeStanding(decision.host(), standing -> standing.after(decision));
        });
    try {
      if (closing) {
        lsf.close(lsfName, decision.reason());
      } else {
        lsf.open(lsfName, decision.reason());
      }
      denied = false;
      return true;
    } catch (LsfException e) {
      if (e.isPermissionDenied()) {
        denied = true;
        store.update(
            tables -> {
              tables.decisions().dropIntent(decision.host());
              tables
                  .hosts()
                  .changeStanding(
                      decision.host(),
                      standing -> standing.with(closing ? Closure.NONE : Closure.OURS));
            });
      }
      throw e;
    }
  }
}
