package io.bhealth.ib;

import static java.util.Objects.requireNonNull;

import io.bhealth.exec.Background;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.ResetScope;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One reading of the fabric, held open so that the counters that it read can then be cleared. */
public final class FabricVisit implements AutoCloseable {
  private final Clock clock;
  private final Path scratch = Files.createTempDirectory("bhealth-sweep");
  private final List<Subnet> subnets = new ArrayList<>();
  private final Map<FabricEnd, FabricPort> ports = new TreeMap<>();
  private final Map<FabricEnd, Map<String, Long>> values = new HashMap<>();
  private final Set<FabricEnd> wide = new HashSet<>();
  private final Map<String, byte[]> tables = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();
  private Instant time = Instant.EPOCH;

  FabricVisit(Clock clock) throws IOException {
    this.clock = clock;
  }

  void read(List<Diags> ways, Map<String, String> names, boolean routes) {
    for (Diags diags : ways) {
      // The tables need nothing from the discovery. A later port may be a spare, so it waits.
      var early = routes && subnets.isEmpty() ? forwardingOf(diags) : null;
      try {
        // Root must not read or write a file that this account chooses.
        Path cache = diags.sudo() ? null : scratch.resolve("discovery" + ways.indexOf(diags));
        Subnet subnet = new Subnet(diags, cache, names);
        // Two local ports on one subnet: the second is a spare.
        if (Collections.disjoint(ports.keySet(), subnet.ports().keySet())) {
          read(subnet, early == null && routes ? forwardingOf(diags) : early);
        }
      } catch (FabricException e) {
        problems.add(Subnet.label(diags, String.valueOf(e.getMessage())));
      } finally {
        Stream.ofNullable(early).forEach(Background::await);
      }
    }
    if (subnets.isEmpty()) {
      throw new FabricException(String.join("; ", problems));
    }
  }

  private static Background<Forwarding> forwardingOf(Diags diags) {
    return Background.start(() -> DumpFts.parse(diags.succeed(DumpFts.TOOL, DumpFts.arguments())));
  }

  /** Errors and traffic are read side by side, so that a rise and its load share a window. */
  private void read(Subnet subnet, @Nullable Background<Forwarding> forwarding) {
    Instant start = clock.instant();
    var traffic = Background.start(() -> subnet.query(Ibqueryerrors.Mode.TRAFFIC));

    try {
      take(subnet, subnet.query(Ibqueryerrors.Mode.ERRORS));
    } finally {
      // No tool may outlive the sweep.
      Stream.of(traffic, forwarding).filter(Objects::nonNull).forEach(Background::await);
    }
    time = subnets.isEmpty() ? start : time;
    subnets.add(subnet);
    ports.putAll(subnet.ports());
    subnet.problems().forEach(problem -> note(subnet, problem));
    attempt(subnet, () -> take(subnet, traffic.result()));
    if (forwarding != null) {
      attempt(subnet, () -> take(subnet, forwarding.result()));
    }
  }

  public FabricReading reading() {
    return new FabricReading(
        time, List.copyOf(ports.values()), new HashMap<>(values), List.copyOf(problems));
  }

  public Forwarding forwarding() {
    return new Forwarding(tables);
  }

  /** Whether a port's error counters have 64 bits. They never fill, and perfquery leaves them. */
  public boolean hasWideCounters(FabricEnd end) {
    return wide.contains(end);
  }

  /**
   * Clears errors and wait on every port. The reading then has the values that each port held just
   * before.
   *
   * @return the ports that are known to have been cleared
   */
  public Set<FabricEnd> clearAll() {
    Set<FabricEnd> cleared = new HashSet<>();
    for (Subnet subnet : subnets) {
      attempt(
          subnet,
          () -> {
            take(subnet, subnet.query(Ibqueryerrors.Mode.CLEAR));
            confirm(subnet, subnet.ports().values(), end -> ResetScope.ERRORS_AND_WAIT, cleared);
          });
    }
    return cleared;
  }

  /**
   * Clears errors and wait on some ports, in order, for no longer than {@code allowed}.
   *
   * @return the ports that are known to have been cleared
   */
  public Set<FabricEnd> clear(List<FabricEnd> ends, Duration allowed) {
    Map<FabricEnd, ResetScope> scopes = new LinkedHashMap<>();
    ends.forEach(end -> scopes.put(end, ResetScope.ERRORS_AND_WAIT));
    return clear(scopes, allowed);
  }

  /** The same, with what to clear on each. */
  @Internal
  public Set<FabricEnd> clear(Map<FabricEnd, ResetScope> ends, Duration allowed) {
    Function<FabricEnd, ResetScope> scopes = end -> requireNonNull(ends.get(end));
    Instant until = clock.instant().plus(allowed);
    Set<FabricEnd> cleared = new HashSet<>();
    for (Subnet subnet : subnets) {
      List<FabricPort> tried = new ArrayList<>();
      for (FabricEnd end : ends.keySet()) {
        FabricPort port = subnet.ports().get(end);
        if (port != null && clock.instant().isBefore(until)) {
          tried.add(port);
          attempt(subnet, () -> subnet.clear(port, scopes.apply(end)));
        }
      }
      if (!tried.isEmpty()) {
        attempt(subnet, () -> confirm(subnet, tried, scopes, cleared));
      }
    }
    return cleared;
  }

  /** A counter wrongly taken for cleared would show its whole total as the next rise. */
  private void confirm(
      Subnet subnet,
      Collection<FabricPort> tried,
      Function<FabricEnd, ResetScope> scopes,
      Set<FabricEnd> cleared) {
    Map<FabricEnd, Map<String, Long>> after = subnet.query(Ibqueryerrors.Mode.ERRORS).values();
    List<FabricPort> stuck = new ArrayList<>();
    for (FabricPort port : tried) {
      Map<String, Long> before = values.getOrDefault(port.end(), Map.of());
      Map<String, Long> now = after.getOrDefault(port.end(), Map.of());
      List<String> standing =
          now.keySet().stream()
              .filter(scopes.apply(port.end())::covers)
              .filter(name -> !fell(before.get(name), now.get(name)))
              .toList();
      if (!now.isEmpty() && standing.isEmpty()) {
        cleared.add(port.end());
      } else if (now.isEmpty()
          || standing.stream().anyMatch(name -> Counter.roleOf(name).isError())) {
        // On a busy link, wait can be back where it was by now.
        stuck.add(port);
      }
    }
    if (!stuck.isEmpty()) {
      note(subnet, "the counters were not seen to clear on " + PortList.of(stuck));
    }
  }

  private static boolean fell(@Nullable Long before, @Nullable Long now) {
    return before != null && now != null && (before == 0 || Long.compareUnsigned(now, before) < 0);
  }

  private void take(Subnet subnet, Ibqueryerrors.Counts counts) {
    counts.values().forEach((end, read) -> values.merge(end, read, FabricVisit::union));
    wide.addAll(counts.wide());
    counts.problems().forEach(problem -> note(subnet, problem));
  }

  private static Map<String, Long> union(Map<String, Long> earlier, Map<String, Long> later) {
    Map<String, Long> both = new HashMap<>(earlier);
    both.putAll(later);
    return both;
  }

  private void take(Subnet subnet, Forwarding forwarding) {
    tables.putAll(forwarding.tables());
    List<String> missing = subnet.switchesMissingFrom(forwarding);
    if (!missing.isEmpty()) {
      String others = missing.size() == 1 ? "" : " and " + (missing.size() - 1) + " more";
      note(subnet, "no forwarding table from " + missing.get(0) + others);
    }
  }

  private void attempt(Subnet subnet, Runnable step) {
    try {
      step.run();
    } catch (FabricException e) {
      note(subnet, String.valueOf(e.getMessage()));
    }
  }

  private void note(Subnet subnet, String problem) {
    if (!problems.contains(subnet.label(problem))) {
      problems.add(subnet.label(problem));
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> caches = Files.list(scratch)) {
      for (Path cache : caches.toList()) {
        Files.delete(cache);
      }
    }
    Files.delete(scratch);
  }
}
