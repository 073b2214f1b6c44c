package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.config.TimeRange;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.report.SwitchJobs;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.json.JobJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "jobs", description = "List jobs with their verdicts, latest first.")
final class JobsCommand extends Subcommand {
  /** The list is made in the poller's memory. */
  private static final int MOST_REMOTELY = 10_000;

  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--user", paramLabel = "USER", description = "Only this user's jobs.")
  @Nullable String user;

  @Option(names = "--queue", paramLabel = "QUEUE", description = "Only jobs in this queue.")
  @Nullable String queue;

  @Option(
      names = "--host",
      paramLabel = "HOSTS",
      description = "Only jobs that ran on any of these hosts.")
  @Nullable String host;

  @Option(
      names = "--verdict",
      paramLabel = "VERDICT",
      split = ",",
      description = "Any of degraded, errors, congested, refused, incomplete, idle and clean.")
  List<JobFilter.Outcome> verdicts = new ArrayList<>();

  @Option(
      names = {"--switch", "--link"},
      paramLabel = "NAME[/PORT]",
      description = "Only jobs whose hosts or routes use this switch, or the link on this port.")
  @Nullable String place;

  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    list.checkedLimit();
    TimeRange range = when.resolve(invocation);
    return invocation.hereOrAtThePoller(() -> list(range));
  }

  private int list(TimeRange range) throws ConfigException, IOException {
    String own = invocation.viewer().user();
    if (own != null && user != null && !user.equals(own)) {
      throw new CommandFailure("only LSF's administrators can list the jobs of another user");
    }
    boolean capped = invocation.isRemote() && list.checkedLimit() > MOST_REMOTELY;
    if (capped) {
      list.limit = MOST_REMOTELY;
    }
    int limit = list.checkedLimit();
    JobJudge judge = Judges.ofJobs(invocation.policy());
    List<JobSummary> jobs =
        invocation.read(
            tables ->
                find(
                    tables,
                    judge,
                    JobFilter.of(
                            range.since(),
                            own == null ? user : own,
                            HostChoice.filter(invocation, tables, host),
                            verdicts,
                            limit + 1,
                            0)
                        .narrowed(range.until(), queue)));
    list.print(
        invocation,
        jobs,
        JobJson::write,
        Csv.JOBS,
        shown -> ListText.jobs(shown, invocation.style()));
    if (jobs.size() > limit && capped) {
      invocation.message("the poller lists at most the latest " + Words.count(limit, "job"));
    } else if (jobs.size() > limit) {
      list.reportCut(invocation, "the latest " + Words.count(limit, "job"));
    }
    return 0;
  }

  private List<JobSummary> find(Tables tables, JobJudge judge, JobFilter filter) {
    if (place == null) {
      return tables.jobSummaries().list(filter);
    }
    SwitchJobs query = new SwitchJobs(tables, judge);
    Set<FabricEnd> ports = query.ports(place.strip());
    if (ports.isEmpty()) {
      throw new CommandFailure(
          "the last sweep has no switch or port '" + place + "'; `bhealth sweep show` lists them");
    }
    return query.touching(ports, filter);
  }
}
