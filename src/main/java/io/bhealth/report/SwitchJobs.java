package io.bhealth.report;

import io.bhealth.evaluator.JobFindings;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Words;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the jobs that a switch, or one of its links, touched: their hosts hang on it or their
 * routes cross it.
 */
public final class SwitchJobs {
  private static final Pattern WITH_PORT = Pattern.compile("(.+)/(\\d{1,3})");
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
    Matcher form = WITH_PORT.matcher(place);
    if (found.isEmpty() && form.matches()) {
      found =
          ports.stream()
              .filter(
                  port ->
                      isNamed(port, form.group(1))
                          && port.end().port() == Integer.parseInt(form.group(2)))
              .toList();
    }
    return found.stream().map(FabricPort::end).collect(Collectors.toSet());
  }

  /** The first of the filter's jobs of which any dispatch can have used one of the ports. */
  public List<JobSummary> touching(Set<FabricEnd> ports, JobFilter filter) {
    List<JobSummary> found = new ArrayList<>();
    List<JobSummary> page;
    int offset = 0;
    do {
      page = tables.jobSummaries().list(filter.part(PAGE, offset));
      page.stream()
          .filter(job -> touches(job, ports))
          .limit((long) filter.limit() - found.size())
          .forEach(found::add);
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
    return asPrinted(port.nodeName()).equalsIgnoreCase(asPrinted(name))
        || TypedGuid.parse(name).filter(port.end().node()::equals).isPresent();
  }

  private static String asPrinted(String name) {
    return Words.printable(name).strip();
  }
}
