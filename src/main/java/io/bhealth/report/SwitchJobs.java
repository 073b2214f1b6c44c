package io.bhealth.report;

import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds the jobs that a switch, or one of its links, touched: their hosts hang on it or their
 * routes cross it.
 */
public final class SwitchJobs {
  private static final int PAGE = 500;

  private final Tables tables;
  private final JobJudge judge;

  public SwitchJobs(Tables tables, JobJudge judge) {
    this.tables = tables;
    this.judge = judge;
  }

  /**
   * The ports in the last sweep that a switch's name or GUID stands for, or with {@code /7} one.
   */
  public Set<FabricEnd> ports(String place) {
    return tables.sweeps().latest(1).stream()
        .flatMap(row -> ports(tables.sweeps().topology(row), place).stream())
        .collect(Collectors.toSet());
  }

  static Set<FabricEnd> ports(Sweep sweep, String place) {
    List<FabricPort> ports =
        sweep.ports().values().stream().map(SweptPort::port).filter(FabricPort::onSwitch).toList();
    // A description may itself end in a slash and a number.
    List<FabricPort> found = ports.stream().filter(port -> isNamed(port, place)).toList();
    SwitchName.WithPort one = SwitchName.WithPort.parse(place).orElse(null);
    if (found.isEmpty() && one != null) {
      found =
          ports.stream()
              .filter(port -> port.end().port() == one.port() && isNamed(port, one.name()))
              .toList();
    }
    return found.stream().map(FabricPort::end).collect(Collectors.toSet());
  }

  /** The first of the filter's jobs of which any dispatch can have used one of the ports. */
  public List<JobSummary> touching(Set<FabricEnd> ports, JobFilter filter) {
    return first(filter, job -> touches(job, ports));
  }

  private List<JobSummary> first(JobFilter filter, Predicate<JobSummary> wanted) {
    List<JobSummary> found = new ArrayList<>();
    List<JobSummary> page;
    int offset = 0;
    do {
      page = tables.jobSummaries().list(filter.part(PAGE, offset));
      page.stream().filter(wanted).limit((long) filter.limit() - found.size()).forEach(found::add);
      offset += PAGE;
    } while (page.size() == PAGE && found.size() < filter.limit());
    return found;
  }

  private boolean touches(JobSummary job, Set<FabricEnd> ports) {
    return tables.jobs().uses(job.id()).stream()
        .filter(
            use -> !job.start().isBefore(use.firstTime()) && !job.start().isAfter(use.lastTime()))
        .flatMap(use -> JobFindings.read(tables, use, judge).dispatches().stream())
        .anyMatch(
            dispatch -> !Collections.disjoint(tables.jobFabric().pathOf(dispatch).ends(), ports));
  }

  private static boolean isNamed(FabricPort port, String name) {
    return SwitchName.matches(name, port.nodeName(), port.end().node());
  }
}
