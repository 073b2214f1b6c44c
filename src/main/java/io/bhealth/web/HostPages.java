package io.bhealth.web;

import io.bhealth.config.Judges;
import io.bhealth.config.TimeRange;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.HostGlob;
import io.bhealth.report.HostGroup;
import io.bhealth.report.HostPeriod;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSummary;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.PortTrace;
import io.bhealth.report.json.HostJson;
import io.bhealth.store.Tables;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** The list of hosts, and one host. */
final class HostPages {
  private static final int HISTORY_ROWS = 15;
  private static final Duration CHARTED = Duration.ofDays(30);

  private final Pages pages;

  HostPages(Pages pages) {
    this.pages = pages;
  }

  Answer list(Context request) {
    Parameters parameters = new Parameters(request);
    Set<HostGroup> groups = parameters.choices("group", HostGroup.class);
    String name = Objects.toString(parameters.text("name"), "");
    return pages.read(
        tables -> {
          HostQuery query = query(tables);
          List<String> caveats = query.caveats();
          Slice<HostSummary> hosts =
              parameters.slice(
                  "page",
                  Parameters.ROWS,
                  query.list(holdingOrMatching(name)).stream()
                      .filter(host -> groups.isEmpty() || groups.contains(HostGroup.of(host)))
                      .toList());
          return new Answer(
              "hosts.jte",
              Map.of("hosts", hosts, "groups", groups, "name", name, "caveats", caveats),
              () -> {
                Map<String, Object> json = hosts.json(HostJson::write);
                json.put("caveats", caveats);
                return json;
              });
        });
  }

  private static Predicate<String> holdingOrMatching(String typed) {
    String part = typed.toLowerCase(Locale.ROOT);
    Predicate<String> holding = host -> host.toLowerCase(Locale.ROOT).contains(part);
    try {
      return holding.or(HostGlob.of(typed)::matches);
    } catch (IllegalArgumentException noPattern) {
      return holding;
    }
  }

  Answer one(Context request) {
    Parameters parameters = new Parameters(request);
    TimeRange range = parameters.range(pages.clock());
    HostReport report =
        pages.read(
            tables ->
                HostPeriod.report(
                    tables,
                    query(tables),
                    known(tables, request.pathParam("name")),
                    range,
                    pages.now()));
    Map<String, Object> parts =
        new HashMap<>(
            Map.of(
                "report",
                report,
                "charts",
                charts(report.summary(), range),
                "events",
                latestFirst(parameters, "kernel_events", report.sources().events()),
                "decisions",
                latestFirst(parameters, "decisions", report.decisions()),
                "attempts",
                latestFirst(parameters, "verifications", report.repairs().attempts()),
                "jobs",
                latestFirst(parameters, "jobs", report.jobs()),
                "rises",
                latestFirst(parameters, "rises", report.rises()),
                "switchRises",
                latestFirst(parameters, "switch_rises", report.cabling().rises()),
                "changes",
                latestFirst(parameters, "link_changes", report.linkChanges()),
                "hostChanges",
                latestFirst(parameters, "changes", report.changes())));
    parts.put("range", range);
    return new Answer("host.jte", parts, () -> HostJson.write(report));
  }

  private List<Chart> charts(HostSummary host, TimeRange range) {
    Instant now = pages.now();
    // The host's clock may be ahead.
    Instant to =
        range.end(Collections.max(List.of(now, Objects.requireNonNullElse(host.sampled(), now))));
    Instant from = range.start(CHARTED, now);
    return Chart.of(
        pages.read(
            tables ->
                PortTrace.of(
                    tables,
                    host.name(),
                    StoredMembers.widen(tables, pages.config()).limits(),
                    from)),
        to,
        pages.config().host().sources().interval(),
        pages.zone());
  }

  private HostQuery query(Tables tables) {
    return new HostQuery(
        tables, Judges.ofHosts(StoredMembers.widen(tables, pages.config())), pages.now());
  }

  private static String known(Tables tables, String name) {
    return KnownHosts.find(tables, name)
        .orElseThrow(
            () -> Refusal.notFound("no known host is named '" + name + "', or several are"));
  }

  private static <T> Slice<T> latestFirst(Parameters parameters, String key, List<T> oldestFirst) {
    List<T> items = new ArrayList<>(oldestFirst);
    Collections.reverse(items);
    return parameters.slice(key, HISTORY_ROWS, items);
  }
}
