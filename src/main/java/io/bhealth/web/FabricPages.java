package io.bhealth.web;

import io.bhealth.model.Finding;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.NamedPort;
import io.bhealth.report.NotFoundException;
import io.bhealth.report.congestion.RecentCongestion;
import io.bhealth.report.json.FabricJson;
import io.bhealth.report.ticket.Inventory;
import io.bhealth.report.ticket.TicketQuery;
import io.bhealth.store.Tables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fabric, its switches, and the tickets for its cables. */
final class FabricPages {
  /** What the fabric's findings can be narrowed to. */
  private enum Links {
    BETWEEN_SWITCHES
  }

  private static final int FINDING_ROWS = 20;

  private final Pages pages;
  private final Inventory inventory = new Inventory();

  FabricPages(Pages pages) {
    this.pages = pages;
  }

  void register(RoutesConfig routes) {
    pages.both(routes, "/fabric", "/fabric", this::fabric);
    pages.both(
        routes,
        "/hosts/{name}/ticket",
        "/hosts/{name}/ticket",
        request -> ticket(request.pathParam("name")));
    pages.both(
        routes,
        "/fabric/ticket",
        "/fabric/ticket",
        request -> ticket(new Parameters(request).text("link")));
  }

  private Answer ticket(@Nullable String subject) {
    if (subject == null) {
      throw Refusal.badRequest("link must name a switch and its port, such as leaf01/7");
    }
    TicketQuery query = new TicketQuery(pages.config(), pages.fabric(), inventory, pages.now());
    return found(tables -> TicketPage.answer(query.find(tables, subject)));
  }

  private Answer found(Function<Tables, Answer> query) {
    try {
      return pages.read(query);
    } catch (NotFoundException e) {
      throw Refusal.notFound(String.valueOf(e.getMessage()));
    }
  }

  private Answer fabric(Context request) {
    Parameters parameters = new Parameters(request);
    return found(
        tables -> {
          FabricReport report =
              FabricReport.of(tables, pages.fabric(), pages.config(), pages.now());
          String wanted = parameters.text("switch");
          return wanted == null
              ? whole(tables, report, parameters)
              : oneSwitch(
                  tables, report, NamedPort.ofSwitch(tables, report.state(), wanted), parameters);
        });
  }

  private static Answer whole(Tables tables, FabricReport report, Parameters parameters) {
    boolean betweenSwitches = !parameters.choices("links", Links.class).isEmpty();
    Slice<BadLink> links =
        links(
            tables,
            report,
            betweenSwitches ? report.state().betweenSwitches() : report.onCables(),
            parameters);
    Slice<FabricState.Judged> switches =
        parameters.slice("page", Parameters.ROWS, report.state().judged());
    RecentCongestion congestion = RecentCongestion.of(tables, report.now());
    return new Answer(
        "fabric.jte",
        Map.of(
            "report",
            report,
            "links",
            links,
            "switches",
            switches,
            "betweenSwitches",
            betweenSwitches,
            "congestion",
            congestion),
        () -> {
          Map<String, Object> json = json(report, links);
          json.put("switches", switches.json(one -> FabricJson.summary(one, report.tiers())));
          return ClusterPages.with(congestion, json);
        });
  }

  private static Answer oneSwitch(
      Tables tables, FabricReport report, FabricState.Judged one, Parameters parameters) {
    Slice<BadLink> links = links(tables, report, one.findings(), parameters);
    RecentCongestion congestion = RecentCongestion.of(tables, report.now());
    return new Answer(
        "switch.jte",
        Map.of("report", report, "links", links, "judged", one),
        () -> {
          Map<String, Object> json = json(report, links);
          json.put("switch", FabricJson.withPorts(one));
          return ClusterPages.with(congestion, json);
        });
  }

  private static Slice<BadLink> links(
      Tables tables, FabricReport report, List<Finding> findings, Parameters parameters) {
    return parameters.slice(
        "findings",
        FINDING_ROWS,
        findings.size(),
        (offset, limit) ->
            report.follow(tables, findings.stream().skip(offset).limit(limit).toList()));
  }

  private static Map<String, Object> json(FabricReport report, Slice<BadLink> links) {
    Map<String, Object> json = FabricJson.heading(report);
    json.put("findings", links.json(FabricJson::link));
    return json;
  }
}
