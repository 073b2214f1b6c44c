package io.bhealth.report;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Verdict;
import io.bhealth.store.Facts;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What needs attention now.
 *
 * @param caveats why the picture may be out of date or incomplete
 * @param hosts has every group
 * @param lastSweep null if the poller has examined none
 * @param linkFaults those between switches, worst first
 * @param jobs the latest that met a fault or congestion within {@link #JOB_WINDOW}
 * @param lastHour how many jobs ended with each verdict
 * @param running how many that still run have each verdict so far
 */
public record Overview(
    @Nullable String cluster,
    boolean enforcing,
    List<String> caveats,
    Map<HostGroup, List<HostSummary>> hosts,
    @Nullable Instant lastSweep,
    List<Finding> linkFaults,
    List<JobSummary> jobs,
    Map<Verdict, Long> lastHour,
    @Internal Map<Verdict, Long> running) {
  public static final Duration JOB_WINDOW = Duration.ofHours(24);
  public static final int SHOWN = 10;
  private static final Set<Verdict> TROUBLE =
      Set.of(Verdict.DEGRADED, Verdict.ERRORS, Verdict.CONGESTED);

  /** With no job running. */
  public Overview(
      @Nullable String cluster,
      boolean enforcing,
      List<String> caveats,
      Map<HostGroup, List<HostSummary>> hosts,
      @Nullable Instant lastSweep,
      List<Finding> linkFaults,
      List<JobSummary> jobs,
      Map<Verdict, Long> lastHour) {
    this(cluster, enforcing, caveats, hosts, lastSweep, linkFaults, jobs, lastHour, Map.of());
  }

  public static Overview of(Tables tables, Config config, FabricState fabric, Instant now) {
    HostQuery query =
        new HostQuery(tables, Judges.ofHosts(StoredMembers.widen(tables, config)), now);
    Map<HostGroup, List<HostSummary>> hosts = new EnumMap<>(HostGroup.class);
    for (HostGroup group : HostGroup.values()) {
      hosts.put(group, new ArrayList<>());
    }
    hosts.putAll(query.list(name -> true).stream().collect(Collectors.groupingBy(HostGroup::of)));
    return new Overview(
        tables.facts().find(Facts.Fact.CLUSTER).orElse(null),
        config.closing().enforcesAnywhere(),
        Stream.concat(query.caveats().stream(), fabric.caveats(config.sweep(), now).stream())
            .toList(),
        hosts,
        fabric.sweep() == null ? null : fabric.sweep().row().time(),
        fabric.betweenSwitches(),
        tables
            .jobSummaries()
            .list(new JobFilter(now.minus(JOB_WINDOW), null, null, TROUBLE, SHOWN, 0)),
        new TreeMap<>(tables.jobSummaries().listedSince(now.minus(Duration.ofHours(1)))),
        tables.runningJobs().byVerdict());
  }

  /** The jobs that a list of the last hour holds: those that ended in it, and those that run. */
  @Internal
  public Map<Verdict, Long> ranInLastHour() {
    Map<Verdict, Long> both = new TreeMap<>(lastHour);
    running.forEach((verdict, count) -> both.merge(verdict, count, Long::sum));
    return both;
  }

  public List<HostSummary> in(HostGroup group) {
    return hosts.getOrDefault(group, List.of());
  }

  public int hostCount() {
    return hosts.values().stream().mapToInt(List::size).sum();
  }
}
