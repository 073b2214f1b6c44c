package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.config.TimeRange;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.report.ClusterStatus;
import io.bhealth.report.FabricState;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentCongestion;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.bhealth.report.json.OverviewJson;
import io.javalin.http.Context;
import java.util.Map;

/** The overview, and congestion. */
final class ClusterPages {
  private final Pages pages;

  ClusterPages(Pages pages) {
    this.pages = pages;
  }

  Answer overview() {
    return pages.read(
        tables -> {
          ClusterStatus status =
              ClusterStatus.of(tables, pages.config(), pages.fabric(), pages.now());
          FabricState state = status.fabric();
          RecentCongestion congestion = RecentCongestion.of(tables, pages.now());
          return new Answer(
              "overview.jte",
              Map.of("status", status, "fabric", state, "congestion", congestion),
              () -> with(congestion, OverviewJson.write(status.overview(), state)));
        });
  }

  ClusterStatus status() {
    return pages.read(
        tables -> ClusterStatus.of(tables, pages.config(), pages.fabric(), pages.now()));
  }

  /** The trees of a period, with their victims and jobs. */
  Answer congestion(Context request) {
    TimeRange range = new Parameters(request).range(pages.clock());
    JobJudge judge = Judges.ofJobs(pages.config());
    CongestionReport report =
        pages.read(
            tables ->
                CongestionReport.of(
                    tables,
                    judge,
                    range.start(RecentRoot.PERIOD, pages.now()),
                    range.end(),
                    CongestionReport.Bounds.PAGE));
    return new Answer(
        "congestion.jte", Map.of("report", report), () -> CongestionJson.write(report));
  }

  static Map<String, Object> with(RecentCongestion recent, Map<String, Object> json) {
    json.put("congestion", Json.list(recent.roots(), CongestionJson::write));
    json.put("congestion_measured", Labels.of(recent.extent()));
    return json;
  }
}
