package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureEvent;
import io.bhealth.closing.ClosureMachine;
import io.bhealth.closing.Standing;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Labels;
import io.bhealth.model.Moment;
import io.bhealth.model.Words;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hosts as one round knows them, and the only executor of the {@link ClosureMachine}. An event
 * that changes nothing costs no visit to the store.
 */
final class Standings {
  private static final Logger LOG = LoggerFactory.getLogger(Standings.class);

  private final Store store;
  private final Map<String, HostRow> rows = new LinkedHashMap<>();

  Standings(Store store) {
    this.store = store;
    reload();
  }

  /** For when hosts have been merged. */
  void reload() {
    rows.clear();
    store.read(tables -> tables.hosts().all()).forEach(row -> rows.put(row.name(), row));
  }

  List<HostRow> all() {
    return List.copyOf(rows.values());
  }

  boolean knows(String host) {
    return rows.containsKey(host);
  }

  HostRow row(String host) {
    return requireNonNull(rows.get(host));
  }

  Closure closureOf(String host) {
    return row(host).standing().closure();
  }

  void apply(String host, ClosureEvent event) {
    apply(Map.of(host, event));
  }

  /** Applies an event to each of some hosts, in one transaction. */
  void apply(Map<String, ClosureEvent> events) {
    change(
        events.keySet().stream()
            .filter(host -> matters(row(host).standing(), requireNonNull(events.get(host))))
            .toList(),
        (tables, host) -> execute(tables, host, requireNonNull(events.get(host))));
  }

  /** Changes some hosts' rows in one transaction. */
  void change(List<String> hosts, BiConsumer<Tables, String> change) {
    if (!hosts.isEmpty()) {
      store.update(
          tables -> {
            hosts.forEach(host -> change.accept(tables, host));
            tables.hosts().findAll(hosts).forEach(row -> rows.put(row.name(), row));
          });
    }
  }

  /** Spends the rises of hosts whose exemption has ended, and returns the exemptions in force. */
  static List<Exemption> windUpExemptions(Tables tables, Instant now) {
    for (Exemption ended : tables.exemptions().windUp(now)) {
      for (HostRow host : tables.hosts().all()) {
        if (ended.hosts().matches(host.name())) {
          momentOn(tables, host.name(), ended.until())
              .map(end -> new ClosureEvent.ExemptionEnded(ended.until(), end))
              .ifPresent(event -> execute(tables, host.name(), event));
        }
      }
    }
    return tables.exemptions().inForce(now);
  }

  /** Empty if the host's newest sample is damaged, which must hold up no other host. */
  static Optional<Moment> momentOn(Tables tables, String host, Instant time) {
    HostRow row = tables.hosts().find(host).orElseThrow();
    try {
      return Optional.of(row.momentAt(time, tables.samples().get(row.newest()).at()));
    } catch (RuntimeException e) {
      LOG.warn("{}'s earlier errors still count: its newest sample cannot be read", host);
      LOG.debug("where", e);
      return Optional.empty();
    }
  }

  private static boolean matters(Standing standing, ClosureEvent event) {
    ClosureMachine.Transition next = ClosureMachine.next(standing, event);
    return !next.effects().isEmpty() || !next.standing().equals(standing);
  }

  static void execute(Tables tables, String host, ClosureEvent event) {
    Standing standing = tables.hosts().find(host).orElseThrow().standing();
    ClosureMachine.Transition next = ClosureMachine.next(standing, event);
    if (!next.standing().spent().equals(standing.spent())) {
      tables.incidents().spend(host);
    }
    for (ClosureMachine.Effect effect : next.effects()) {
      if (effect instanceof ClosureMachine.Add add) {
        log(add.decision());
        tables.decisions().add(add.decision());
      } else if (effect instanceof ClosureMachine.Intend intend) {
        tables.decisions().intend(intend.decision());
      } else if (effect == ClosureMachine.Settle.CONFIRM) {
        tables.decisions().intent(host).ifPresent(Standings::log);
        tables.decisions().confirmIntent(host);
      } else {
        tables.decisions().dropIntent(host);
      }
    }
    tables.hosts().changeStanding(host, before -> next.standing());
  }

  private static void log(Decision decision) {
    String reason = Words.printable(decision.reason());
    switch (decision.action()) {
      case CLOSE -> LOG.info("closed {}: {}", decision.host(), reason);
      case OPEN -> LOG.info("{} is open again: {}", decision.host(), reason);
      case HOLD, WOULD_CLOSE ->
          LOG.info("{} {}: {}", Labels.of(decision.action()), decision.host(), reason);
    }
  }
}
