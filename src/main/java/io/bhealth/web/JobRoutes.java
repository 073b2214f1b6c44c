package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.JobId;
import io.bhealth.model.Words;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.report.json.JobJson;
import io.bhealth.report.json.TimelineJson;
import io.bhealth.report.text.ExpiredJobText;
import io.bhealth.report.text.Style;
import io.bhealth.report.timeline.TimelineQuery;
import io.bhealth.store.Tables;
import io.bhealth.web.job.JobPage;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.ZoneId;

/**
 * One job's page and JSON. They never quote its output: the poller's rights are not the reader's.
 */
final class JobRoutes {
  private static final int ROWS = 50;

  private final Pages pages;
  private final ZoneId zone;

  JobRoutes(Pages pages, ZoneId zone) {
    this.pages = pages;
    this.zone = zone;
  }

  void register(RoutesConfig routes) {
    routes.get("/jobs/{id}", this::page);
    routes.get(Pages.API + "/jobs/{id}", this::report);
    routes.get(Pages.API + "/jobs/{id}/timeline", this::timeline);
  }

  private void page(Context request) {
    Parameters parameters = new Parameters(request);
    JobPage page =
        pages.read(
            tables -> {
              JobAnswer answer = findWithDetail(tables, request);
              if (answer instanceof JobAnswer.Single job) {
                return JobPage.of(
                    tables,
                    job,
                    run(request, job),
                    zone,
                    rows -> parameters.slice("page", ROWS, rows));
              }
              return JobPage.of(
                  (JobAnswer.Array) answer, rows -> parameters.slice("page", ROWS, rows));
            });
    pages.html(request, page.template(), page.parameters());
  }

  private void report(Context request) {
    JobAnswer answer = pages.read(tables -> find(tables, request));
    pages.json(
        request,
        answer instanceof JobAnswer.Single job
            ? JobJson.write(job)
            : answer instanceof JobAnswer.Expired expired
                ? JobJson.write(expired)
                : JobJson.write((JobAnswer.Array) answer));
  }

  private void timeline(Context request) {
    pages.json(
        request,
        TimelineJson.write(
            pages.read(
                tables -> {
                  if (findWithDetail(tables, request) instanceof JobAnswer.Single job) {
                    return TimelineQuery.of(
                        tables, job.runs().get(run(request, job) - 1).dispatch());
                  }
                  throw Refusal.badRequest("an array has no timeline; ask for one of its elements");
                })));
  }

  private JobAnswer findWithDetail(Tables tables, Context request) {
    JobAnswer answer = find(tables, request);
    if (answer instanceof JobAnswer.Expired expired) {
      throw new Refusal(
          410,
          String.join(" — ", ExpiredJobText.of(expired, new Style(zone, false)).lines().toList()));
    }
    return answer;
  }

  private JobAnswer find(Tables tables, Context request) {
    JobId id =
        JobId.parse(request.pathParam("id").strip())
            .orElseThrow(
                () ->
                    Refusal.badRequest("that is not a job id; write one such as 4711 or 4800[3]"));
    JobAnswer answer = query(pages, tables).find(id);
    if (answer instanceof JobAnswer.None none) {
      throw Refusal.notFound(none.reason());
    }
    return answer;
  }

  /** Jobs as the poller's live configuration judges them. */
  static JobQuery query(Pages pages, Tables tables) {
    return new JobQuery(
        tables, Judges.ofJobs(StoredMembers.widen(tables, pages.config())), pages.now());
  }

  private static int run(Context request, JobAnswer.Single job) {
    int run = new Parameters(request).number("run", 1, Integer.MAX_VALUE);
    if (run > job.runs().size()) {
      throw Refusal.notFound("the job has only " + Words.count(job.runs().size(), "run"));
    }
    return run;
  }
}
