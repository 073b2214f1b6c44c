package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Attribution;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.OtherCause;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Words;
import io.bhealth.report.Advice;
import io.bhealth.report.Answers;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobRun;
import io.bhealth.report.NamedPeers;
import io.bhealth.store.JobSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report on one job: the answer, the evidence, then what was done and what to do. */
public final class JobText {
  private final Style style;
  private final Folding folding;
  private final Page page;
  private final JobAnswer.Single job;
  private final JobRun run;
  private final Dispatch dispatch;

  private JobText(JobAnswer.Single job, Style style, boolean all) {
    this.style = style;
    this.folding = new Folding(all);
    this.page = new Page(style);
    this.job = job;
    this.run = job.latest();
    this.dispatch = run.dispatch();
  }

  /** With {@code all}, nothing is folded and every port is listed. */
  public static String of(JobAnswer.Single job, Style style, boolean all) {
    return of(job, style, all, NamedPeers.NONE);
  }

  /** The same, for a reader who could read the job's output. */
  @Internal
  public static String of(JobAnswer.Single job, Style style, boolean all, NamedPeers peers) {
    return new JobText(job, style, all).write(peers);
  }

  public static JobWords words(JobAnswer.Single job, Style style) {
    JobText text = new JobText(job, style, true);
    return new JobWords(
        JobWords.fields(text::when),
        text.findings(),
        JobWords.fields(text::links),
        JobWords.fields(text::outcome));
  }

  /** {@code user user1, queue normal}. */
  static String describe(JobSummary job) {
    return job.user() == null
        ? "no details from LSF"
        : "user " + job.user() + (job.queue() == null ? "" : ", queue " + job.queue());
  }

  static List<String> steps(List<Advice> advice) {
    return advice.stream().map(step -> area(step.area()) + ": " + step.text()).toList();
  }

  private static String area(Advice.Area area) {
    return switch (area) {
      case HARDWARE -> "Hardware";
      case TOPOLOGY -> "Topology";
      case MEASUREMENT -> "Measurement";
      case NOTHING -> "Nothing to mend";
    };
  }

  private String write(NamedPeers peers) {
    page.headline(Answers.of(job, style.zone()));
    page.gap();
    identity();
    when(page);
    page.field(
        "Verdict",
        JobSummary.of(dispatch).outcome()
            + (dispatch.isRunning() ? " so far" : "")
            + (run.equals(job.mostTelling()) ? "" : ", in its latest run"));
    page.field("Peers", PeersText.lines(peers, style, folding.all()));
    FindingsText.write(page, style, folding, findings());
    links(page);
    if (run.seen().siteSweeps()) {
      page.field("Routes", run.seen().routesInWords());
      page.field("Seen", run.seen().cableEnds());
    }
    page.gap();
    outcome(page);
    page.gap();
    page.field(
        "Earlier",
        folding.first(IntStream.rangeClosed(2, job.runs().size()).boxed().toList(), this::earlier));
    if (folding.all() && !run.links().isEmpty()) {
      page.gap();
      page.table(LinksText.table(run));
    }
    return page.text();
  }

  private void links(Sheet sheet) {
    new LinksText(run, folding).write(sheet);
    sheet.field("Sampled", sampled());
    NoticesText.write(sheet, run.notices(), style, folding);
    if (run.setAside() > 0) {
      sheet.field(
          "Set aside",
          Words.count(run.setAside(), "run")
              + " opened by a user who does not own this job, and is not in lsf.hook_users");
    }
  }

  private void outcome(Sheet sheet) {
    sheet.field(
        "Rebooted",
        folding.first(
            dispatch.reboots(),
            cause -> cause.host() + " came up again at " + style.time(cause.time())));
    sheet.field("Logged", folding.first(logged(), line -> line));
    sheet.field("Trees", CongestionText.ofJob(run.seen().congestion(), style, folding));
    new DoneText(run.decisions(), job.failingHosts(), style, folding).write(sheet);
    sheet.field("Next", steps(Advice.on(job)));
  }

  /** What else the hosts' kernels logged, and where their logs have gaps. */
  private List<String> logged() {
    return Stream.concat(
            dispatch.otherCauses().stream()
                .filter(cause -> cause.kind() != OtherCause.Kind.REBOOT)
                .map(cause -> style.time(cause.time()) + ": " + cause.message()),
            dispatch.runs().stream()
                .flatMap(
                    host ->
                        host.events(Catalogue.KERNEL_LOG_GAP).stream()
                            .map(
                                gap ->
                                    style.time(gap.at().time())
                                        + ": "
                                        + host.host()
                                        + " has "
                                        + gap.label())))
        .toList();
  }

  /** Which hosts no hook measured, and how far their samples reach beyond the job. */
  private List<String> sampled() {
    List<HostRun> sampled = dispatch.runs().stream().filter(HostRun::isSampled).toList();
    List<RunWindow> windows = sampled.stream().map(host -> requireNonNull(host.window())).toList();
    return sampled.isEmpty()
        ? List.of()
        : List.of(
            folding.hosts(sampled.stream().map(HostRun::host).toList())
                + ": hooks did not record the whole run, so this goes by samples from "
                + style.span(
                    Collections.min(windows.stream().map(window -> window.start().time()).toList()),
                    Collections.max(windows.stream().map(window -> window.end().time()).toList()))
                + ". Traffic is for all that time; errors are for the job's time, to the nearest sample");
  }

  private void identity() {
    JobSummary summary = JobSummary.of(dispatch);
    page.field(
        "Job",
        dispatch.id()
            + ", "
            + describe(summary)
            + (summary.status() == null ? "" : ", " + summary.status())
            + (summary.name() == null ? "" : ", named \"" + summary.name() + "\""));
  }

  private void when(Sheet sheet) {
    String hosts = " on " + Words.count(dispatch.hostCount(), "host");
    String length = Words.duration(run.length());
    if (!run.refusals().isEmpty()) {
      sheet.field("Tried", style.time(dispatch.start()) + hosts);
    } else if (dispatch.isRunning()) {
      sheet.field(
          "Running",
          "since "
              + style.time(dispatch.start())
              + hosts
              + ", with "
              + length
              + " measured so far");
    } else if (dispatch.runs().stream().noneMatch(host -> host.state() == HostRun.State.ENDED)) {
      sheet.field(
          "Ran",
          "at "
              + style.time(dispatch.start())
              + hosts
              + ", for "
              + (run.length().isZero() ? "an unknown time" : "at least " + length));
    } else {
      sheet.field(
          "Ran", style.span(dispatch.start(), dispatch.end()) + " (" + length + ")" + hosts);
    }
  }

  private List<JobWords.Remarked> findings() {
    Map<String, HostRun> runs = new HashMap<>();
    dispatch.runs().forEach(host -> runs.put(host.host(), host));
    List<JobWords.Remarked> entries = new ArrayList<>();
    for (Finding finding : dispatch.findings()) {
      List<String> remarks = new ArrayList<>();
      HostRun host = runs.get(finding.host());
      if (host != null && finding.attribution() == Attribution.SHARED) {
        remarks.add(
            "The host was shared with "
                + LinksText.jobs(host.sharedWith(), folding)
                + ", so the rise is not this job's alone.");
      } else if (finding.attribution() == Attribution.EXCLUSIVE) {
        remarks.add("The job had the host to itself then.");
      }
      remarks.addAll(FindingsText.history(finding));
      entries.add(new JobWords.Remarked(finding, remarks));
    }
    return entries;
  }

  private String earlier(int number) {
    JobRun earlier = job.runs().get(number - 1);
    JobSummary summary = JobSummary.of(earlier.dispatch());
    List<HostRun> refusals = earlier.refusals();
    String outcome =
        refusals.isEmpty()
            ? Labels.of(summary.verdict())
                + " in "
                + Words.duration(earlier.length())
                + " on "
                + Words.count(summary.hostCount(), "host")
                + (summary.headline() == null ? "" : ": " + summary.headline())
            : "refused on "
                + folding.hosts(refusals.stream().map(HostRun::host).toList())
                + ": "
                + refusals.get(0).refusal();
    return "--run "
        + number
        + ": "
        + style.time(summary.start())
        + (earlier.earlierUse() ? ", an earlier use of the id, " : " ")
        + outcome;
  }
}
