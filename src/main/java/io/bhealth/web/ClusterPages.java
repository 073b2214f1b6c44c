package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricState;
import io.bhealth.report.HostEnds;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostSummary;
import io.bhealth.report.Overview;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentCongestion;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.bhealth.report.json.FabricJson;
import io.bhealth.report.json.OverviewJson;
import io.bhealth.store.Tables;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The overview, the fabric, and its congestion. */
final class ClusterPages {
  /** What the fabric's findings can be narrowed to. */
  private enum Links {
    BETWEEN_SWITCHES
  }

  private static final int FINDING_ROWS = 20;

  private final Pages pages;
  private final Supplier<FabricQuery> fabric;

  ClusterPages(Pages pages) {
    this.pages = pages;
    this.fabric = pages.live().derive(config -> new FabricQuery(config.limits()));
  }

  Answer overview() {
    return pages.read(
        tables -> {
          FabricState state = fabric.get().state(tables);
          Overview overview = Overview.of(tables, pages.config(), state, pages.now());
          RecentCongestion congestion = RecentCongestion.of(tables, pages.now());
          return new Answer(
              "overview.jte",
              Map.of("overview", overview, "fabric", state, "congestion", congestion),
              () -> with(congestion, OverviewJson.write(overview, state)));
        });
  }

  Answer fabric(Context request) {
    Parameters parameters = new Parameters(request);
    String wanted = parameters.text("switch");
    boolean betweenSwitches = !parameters.choices("links", Links.class).isEmpty();
    FabricState state = pages.read(this::withHosts);
    RecentCongestion congestion = pages.read(tables -> RecentCongestion.of(tables, pages.now()));
    List<String> caveats = state.caveats(pages.config().sweep(), pages.now());
    Map<String, Object> json = FabricJson.sweeps(state);
    json.put("caveats", caveats);
    if (wanted == null) {
      Slice<Finding> findings =
          parameters.slice(
              "findings",
              FINDING_ROWS,
              betweenSwitches ? state.betweenSwitches() : state.findings());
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
              "betweenSwitches",
              betweenSwitches,
              "congestion",
              congestion),
          () -> with(congestion, json));
    }
    FabricState.Judged one = find(state, wanted);
    Slice<Finding> findings = parameters.slice("findings", FINDING_ROWS, one.findings());
    json.put("findings", findings.json(FindingJson::write));
    json.put("switch", FabricJson.withPorts(one));
    return new Answer(
        "switch.jte",
        Map.of("fabric", state, "caveats", caveats, "findings", findings, "judged", one),
        () -> with(congestion, json));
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

  private FabricState withHosts(Tables tables) {
    HostJudge judge = Judges.ofHosts(StoredMembers.widen(tables, pages.config()));
    List<HostSummary> hosts = new HostQuery(tables, judge, pages.now()).list(name -> true);
    return fabric.get().state(tables).withErrorsOf(hosts).plus(HostEnds.of(tables, hosts));
  }

  private static Map<String, Object> with(RecentCongestion recent, Map<String, Object> json) {
    json.put("congestion", Json.list(recent.roots(), CongestionJson::write));
    json.put("congestion_measured", Labels.of(recent.extent()));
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
