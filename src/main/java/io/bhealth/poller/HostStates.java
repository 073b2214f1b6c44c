package io.bhealth.poller;

import io.bhealth.closing.Standing;
import io.bhealth.model.Decision;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How some hosts stand now, whatever was decided on them before. Those that are gone have no state.
 */
record HostStates(Map<String, State> byHost) {

  /** A sound host has none, nor has one that someone else has closed. */
  enum State {
    CLOSED("closed", Decision.Action.CLOSE),
    CLOSING("being closed", Decision.Action.CLOSE),
    HELD("left open at the cap", Decision.Action.HOLD),
    WOULD_CLOSE("would be closed", Decision.Action.WOULD_CLOSE),
    OUT("open and still failing", null);

    private final String words;
    private final Decision.@Nullable Action cause;

    State(String words, Decision.@Nullable Action cause) {
      this.words = words;
      this.cause = cause;
    }
  }

  /** Those that are {@code out} have links that have not come back. */
  static HostStates read(Tables tables, Collection<String> hosts, Set<String> out) {
    Set<String> gone = gone(tables);
    Map<String, State> states = new TreeMap<>(NaturalOrder::compare);
    for (HostRow host : tables.hosts().findAll(hosts)) {
      State state = stateOf(host.standing(), out.contains(host.name()));
      if (state != null && !gone.contains(host.name())) {
        states.put(host.name(), state);
      }
    }
    return new HostStates(states);
  }

  /** The hosts that have left the cluster or been forgotten. They keep their last standing. */
  static Set<String> gone(Tables tables) {
    return tables.identities().absences().entrySet().stream()
        .filter(host -> host.getValue().isGone())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static @Nullable State stateOf(Standing standing, boolean out) {
    return switch (standing.closure()) {
      case OURS, OPENING -> State.CLOSED;
      case CLOSING -> State.CLOSING;
      case SOMEONE_ELSES -> null;
      case NONE ->
          standing.episode() == Decision.Action.HOLD
              ? State.HELD
              : standing.episode() != null ? State.WOULD_CLOSE : out ? State.OUT : null;
    };
  }

  /** Of decisions in the order that they were made, each host's last, if it still holds. */
  List<Decision> inForce(List<Decision> decisions) {
    Map<String, Decision> last = new LinkedHashMap<>();
    decisions.forEach(decision -> last.put(decision.host(), decision));
    return last.values().stream()
        .filter(
            decision -> {
              State state = byHost.get(decision.host());
              return state != null && state.cause == decision.action();
            })
        .toList();
  }

  List<String> closed() {
    return hostsIn(EnumSet.of(State.CLOSED));
  }

  /** Those on which jobs may still start. */
  List<String> failingOpen() {
    return hostsIn(EnumSet.complementOf(EnumSet.of(State.CLOSED)));
  }

  /** {@code (20 closed, 980 left open at the cap)}, after a space; or nothing. */
  String tally() {
    Map<State, Integer> counts = new EnumMap<>(State.class);
    byHost.values().forEach(state -> counts.merge(state, 1, Integer::sum));
    StringJoiner tally = new StringJoiner(", ", " (", ")").setEmptyValue("");
    counts.forEach((state, hosts) -> tally.add(hosts + " " + state.words));
    return tally.toString();
  }

  private List<String> hostsIn(Set<State> states) {
    return byHost.keySet().stream().filter(host -> states.contains(byHost.get(host))).toList();
  }
}
