package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.json.FindingJson;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricState;
import io.bhealth.report.HostEnds;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostSummary;
import io.bhealth.report.congestion.RecentCongestion;
import io.bhealth.report.json.FabricJson;
import io.bhealth.store.Tables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The fabric and its switches. */
final class FabricPages {
  /** What the fabric's findings can be narrowed to. */
  private enum Links {
    BETWEEN_SWITCHES
  }

  private static final int FINDING_ROWS = 20;

  private final Pages pages;
  private final Supplier<FabricQuery> fabric;

  FabricPages(Pages pages) {
    this.pages = pages;
    this.fabric = pages.live().derive(config -> new FabricQuery(config.limits()));
  }

  void register(RoutesConfig routes) {
    pages.both(routes, "/fabric", "/fabric", this::fabric);
  }

  private Answer fabric(Context request) {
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
          () -> ClusterPages.with(congestion, json));
    }
    FabricState.Judged one = find(state, wanted);
    Slice<Finding> findings = parameters.slice("findings", FINDING_ROWS, one.findings());
    json.put("findings", findings.json(FindingJson::write));
    json.put("switch", FabricJson.withPorts(one));
    return new Answer(
        "switch.jte",
        Map.of("fabric", state, "caveats", caveats, "findings", findings, "judged", one),
        () -> ClusterPages.with(congestion, json));
  }

  private FabricState withHosts(Tables tables) {
    HostJudge judge = Judges.ofHosts(StoredMembers.widen(tables, pages.config()));
    List<HostSummary> hosts = new HostQuery(tables, judge, pages.now()).list(name -> true);
    return fabric.get().state(tables).withErrorsOf(hosts).plus(HostEnds.of(tables, hosts));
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
