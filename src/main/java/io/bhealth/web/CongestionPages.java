package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.json.Json;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The congestion trees of a period, with their victims and jobs. */
final class CongestionPages {
  private final Pages pages;

  CongestionPages(Pages pages) {
    this.pages = pages;
  }

  Answer list(Context request) {
    Instant since =
        Objects.requireNonNullElse(
            new Parameters(request).since(pages.now()), pages.now().minus(RecentRoot.PERIOD));
    JobJudge judge = Judges.ofJobs(pages.config());
    CongestionReport report =
        pages.read(
            tables -> CongestionReport.of(tables, judge, since, CongestionReport.Bounds.PAGE));
    return new Answer(
        "congestion.jte", Map.of("report", report), () -> CongestionJson.write(report));
  }

  /** Another page's answer, with the last hour's roots added. */
  Answer withRoots(Answer answer) {
    List<RecentRoot> roots = pages.read(tables -> RecentRoot.list(tables, pages.now()));
    Map<String, Object> parameters = new HashMap<>(answer.parameters());
    parameters.put("roots", roots);
    return new Answer(
        answer.template(),
        parameters,
        () -> {
          Map<Object, Object> json = new LinkedHashMap<>((Map<?, ?>) answer.json().get());
          json.put("congestion", Json.list(roots, CongestionJson::write));
          return json;
        });
  }
}
