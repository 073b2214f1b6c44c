package io.bhealth.store;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.TrafficWindow;
import io.bhealth.congestion.TreeFinder;
import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.window.CableSteps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The congestion trees and the throughput of each window between consecutive sweeps. */
public final class CongestionWindows {
  /**
   * How many roots and victims {@link #withTrees} reads, so that a long job's report stays quick.
   */
  private static final int MOST_LINKS = 10_000;

  /**
   * Stored windows that have trees, latest first.
   *
   * @param cut whether earlier ones were left out
   */
  public record Troubled(List<Congestion> windows, boolean cut) {}

  private record Size(long sweep, int links) {}

  private final Sql sql;
  private final Sweeps sweeps;

  CongestionWindows(Sql sql) {
    this.sql = sql;
    this.sweeps = new Sweeps(sql, false);
  }

  /** Stores the window that ends at a sweep. */
  public void add(SweepRow end, Congestion window) {
    sql.execute(
        "INSERT INTO congestion_window VALUES (?, ?, ?, ?, ?) ON CONFLICT (sweep) DO NOTHING",
        end.id(),
        window.from(),
        window.to(),
        window.trees().stream().mapToInt(tree -> 1 + tree.victims().size()).sum(),
        Columns.deflated(CongestionCodec.write(window)));
  }

  /** The sweeps that bound the windows which end after a time, oldest first. */
  public List<SweepRow> sweepsSince(Instant since) {
    return sweepsBetween(since, Span.OPEN);
  }

  /** The same for the windows that end by some later time. */
  @Internal
  public List<SweepRow> sweepsBetween(Instant since, Instant until) {
    List<SweepRow> live = bounding(sweeps, since, until);
    // Dumps serve where no two live sweeps do.
    return live.size() > 1 ? live : bounding(new Sweeps(sql, true), since, until);
  }

  private static List<SweepRow> bounding(Sweeps series, Instant since, Instant until) {
    return series.around(since, until).stream().filter(row -> !row.time().isAfter(until)).toList();
  }

  /** The latest windows, oldest first. Never of dumps, whose time and origin cannot be checked. */
  public List<Congestion> latestLive(int count) {
    List<SweepRow> rows = new ArrayList<>(sweeps.latest(count + 1));
    Collections.reverse(rows);
    return between(rows);
  }

  /** The windows between consecutive sweeps, whether or not a poller has examined them. */
  public List<Congestion> between(List<SweepRow> rows) {
    List<Congestion> windows = new ArrayList<>();
    Sweep loaded = null;
    for (int end = 1; end < rows.size(); end++) {
      Optional<Congestion> stored = endingAt(rows.get(end).id());
      if (stored.isPresent()) {
        windows.add(stored.get());
        loaded = null;
      } else {
        Sweep earlier = loaded != null ? loaded : sweeps.load(rows.get(end - 1));
        loaded = sweeps.load(rows.get(end));
        List<CableStep> steps = CableSteps.between(earlier, loaded, adapter -> Optional.empty());
        windows.add(
            TreeFinder.find(
                TrafficWindow.of(earlier, loaded, steps, sweeps.forwarding(rows.get(end)))));
      }
    }
    return windows;
  }

  /** The stored windows that overlap a span and have trees. It reads no sweep. */
  public Troubled withTrees(Span span) {
    List<Size> sizes =
        sql.list(
            "SELECT sweep, links FROM congestion_window WHERE to_time > ? AND from_time < ? AND links > 0 ORDER BY to_time DESC",
            row -> new Size(row.getLong("sweep"), row.getInt("links")),
            span.start(),
            span.end());
    List<Congestion> windows = new ArrayList<>();
    for (int links = 0; windows.size() < sizes.size() && links < MOST_LINKS; ) {
      Size next = sizes.get(windows.size());
      windows.add(endingAt(next.sweep()).orElseThrow());
      links += next.links();
    }
    return new Troubled(windows, windows.size() < sizes.size());
  }

  /** The latest stored windows that end after a time and have no tree, oldest first. */
  @Internal
  public List<Congestion> calmSince(Instant since, int most) {
    List<Congestion> windows =
        new ArrayList<>(
            sql.list(
                "SELECT body FROM congestion_window WHERE to_time > ? AND links = 0 ORDER BY to_time DESC LIMIT ?",
                row -> CongestionCodec.read(Columns.inflated(row.getBytes(1))),
                since,
                most));
    Collections.reverse(windows);
    return windows;
  }

  /** Whether the adapter on a switch's port is in a host that sends records. */
  public boolean leadsToJobHost(FabricEnd switchPort) {
    Hosts hosts = new Hosts(sql);
    return sql
        .list(
            "SELECT host FROM host_cable WHERE switch_guid = ? AND switch_port = ?",
            Sql.TEXT,
            switchPort.node(),
            switchPort.port())
        .stream()
        .anyMatch(host -> hosts.find(host).filter(HostRow::isHeard).isPresent());
  }

  private Optional<Congestion> endingAt(long sweep) {
    return sql.find("SELECT body FROM congestion_window WHERE sweep = ?", Sql.BYTES, sweep)
        .map(body -> CongestionCodec.read(Columns.inflated(body)));
  }
}
