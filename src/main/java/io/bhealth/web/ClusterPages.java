package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricState;
import io.bhealth.report.HostQuery;
import io.bhealth.report.Overview;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.bhealth.report.json.FabricJson;
import io.bhealth.report.json.OverviewJson;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The overview, the fabric, and its congestion. */
final class ClusterPages {
  private static final int FINDING_ROWS = 20;

  private final Pages pages;
  private final Supplier<FabricQuery> fabric;

  ClusterPages(Pages pages) {
    this.pages = pages;
    this.fabric = pages.live().derive(config -> new FabricQuery(config.limits()));
  }

  Answer overview() {
    Overview overview =
        pages.read(
            tables -> Overview.of(tables, pages.config(), fabric.get().state(tables), pages.now()));
    List<RecentRoot> roots = roots();
    return new Answer(
        "overview.jte",
        Map.of("overview", overview, "roots", roots),
        () -> with(roots, OverviewJson.write(overview)));
  }

  Answer fabric(Context request) {
    Parameters parameters = new Parameters(request);
    String wanted = parameters.text("switch");
    FabricState state =
        pages.read(
            tables ->
                fabric
                    .get()
                    .state(tables)
                    .withErrorsOf(
                        new HostQuery(
                                tables,
                                Judges.ofHosts(StoredMembers.widen(tables, pages.config())),
                                pages.now())
                            .list(name -> true)));
    List<RecentRoot> roots = roots();
    List<String> caveats = state.caveats(pages.config().sweep(), pages.now());
    Map<String, Object> json = FabricJson.sweeps(state);
    json.put("caveats", caveats);
    if (wanted == null) {
      Slice<Finding> findings = parameters.slice("findings", FINDING_ROWS, state.findings());
      Slice<FabricState.Judged> switches =
          parameters.slice("page", Parameters.ROWS, state.judged());
      json.put("findings", findings.json(FindingJson::write));
      json.put("switches", switches.json(FabricJson::summary));
      return new Answer(
          "fabric.jte",
          Map.of(
              "fabric",
              state,
              "caveats",
              caveats,
              "findings",
              findings,
              "switches",
              switches,
              "roots",
              roots),
          () -> with(roots, json));
    }
    FabricState.Judged one = find(state, wanted);
    Slice<Finding> findings = parameters.slice("findings", FINDING_ROWS, one.findings());
    json.put("findings", findings.json(FindingJson::write));
    json.put("switch", FabricJson.withPorts(one));
    return new Answer(
        "switch.jte",
        Map.of("fabric", state, "caveats", caveats, "findings", findings, "judged", one),
        () -> with(roots, json));
  }

  /** The trees of a period, with their victims and jobs. */
  Answer congestion(Context request) {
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

  private List<RecentRoot> roots() {
    return pages.read(tables -> RecentRoot.list(tables, pages.now()));
  }

  private static Map<String, Object> with(List<RecentRoot> roots, Map<String, Object> json) {
    json.put("congestion", Json.list(roots, CongestionJson::write));
    return json;
  }

  private static FabricState.Judged find(FabricState state, String wanted) {
    List<FabricState.Judged> found =
        state.judged().stream()
            .filter(
                one ->
                    wanted.equalsIgnoreCase(one.node().guid())
                        || wanted.equalsIgnoreCase(one.node().name()))
            .toList();
    if (found.size() != 1) {
      throw Refusal.notFound(
          "the last sweep has no switch '" + wanted + "', or several; give its GUID");
    }
    return found.get(0);
  }
}
