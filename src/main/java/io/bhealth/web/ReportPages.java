package io.bhealth.web;

import io.bhealth.config.Config;
import io.bhealth.config.TimeRange;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.report.Notes;
import io.bhealth.report.SuspectReport;
import io.bhealth.report.SuspectsQuery;
import io.bhealth.report.json.IncidentJson;
import io.bhealth.report.json.PeriodJson;
import io.bhealth.report.json.SuspectJson;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodQuery;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.text.Style;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The pages that look back: a period's report, the suspects and the incidents. */
final class ReportPages {
  private static final Duration REPORT_KEPT = Duration.ofMinutes(1);

  /** Their evidence comes by the day. */
  private static final Duration SUSPECTS_KEPT = Duration.ofMinutes(10);

  private static final Duration PAGE_WAITS = Duration.ofMillis(150);
  private static final Duration API_WAITS = Duration.ofSeconds(25);
  private static final String SECONDS_TO_RELOAD = "2";
  private static final int MOST_SUSPECTS = 1000;
  private static final int INCIDENT_ROWS = 10;

  private record Suspects(Instant from, Instant to, List<SuspectReport> ranked) {}

  /** Empty while there is no result yet. */
  private interface Slow {
    Optional<SlowQuery.Latest<Answer>> ask(Context request, Duration patience);
  }

  private final Pages pages;
  private final SlowQuery<PeriodReport> reports;
  private final SlowQuery<Suspects> suspects;

  ReportPages(Pages pages) {
    this.pages = pages;
    this.reports = new SlowQuery<>(pages::now, REPORT_KEPT);
    this.suspects = new SlowQuery<>(pages::now, SUSPECTS_KEPT);
  }

  void register(RoutesConfig routes) {
    slow(routes, "/report", "Report", this::report);
    slow(routes, "/suspects", "Suspects", this::suspects);
    pages.both(routes, "/incidents", "/incidents", this::incidents);
  }

  /** A page answers at once and reloads itself. A script gets a fresh result or none. */
  private void slow(RoutesConfig routes, String path, String title, Slow query) {
    routes.get(
        path,
        request -> {
          Optional<SlowQuery.Latest<Answer>> latest = query.ask(request, PAGE_WAITS);
          if (latest.map(SlowQuery.Latest::working).orElse(true)) {
            request.header("Refresh", SECONDS_TO_RELOAD);
          }
          pages.html(
              request,
              latest
                  .map(ReportPages::withItsAge)
                  .orElseGet(
                      () -> new Answer("period/counting.jte", Map.of("title", title), Map::of)));
        });
    routes.get(
        Pages.API + path,
        request -> {
          Answer answer =
              query
                  .ask(request, API_WAITS)
                  .filter(latest -> !latest.working())
                  .map(SlowQuery.Latest::value)
                  .orElseThrow(() -> new Refusal(503, "still counting; ask again in a moment"));
          pages.json(request, answer.json().get());
        });
  }

  private static Answer withItsAge(SlowQuery.Latest<Answer> latest) {
    Map<String, Object> parameters = new HashMap<>(latest.value().parameters());
    parameters.put("time", latest.time());
    parameters.put("working", latest.working());
    return new Answer(latest.value().template(), parameters, latest.value().json());
  }

  private Optional<SlowQuery.Latest<Answer>> report(Context request, Duration patience) {
    Parameters parameters = new Parameters(request);
    Clock clock = Clock.fixed(pages.now(), pages.zone());
    Period period =
        Period.asked(parameters.range(clock), clock.instant())
            .orElseThrow(() -> Refusal.badRequest("since must be in the past"));
    String since = parameters.typed("since");
    String until = parameters.typed("until");
    Config config = pages.config();
    Supplier<PeriodReport> query =
        () ->
            pages.read(
                tables ->
                    new PeriodQuery(
                            tables,
                            StoredMembers.widen(tables, config),
                            clock.instant(),
                            clock.getZone())
                        .of(period));
    return reports
        .get(List.of(since, until, config), query, patience)
        .map(
            latest ->
                latest.map(
                    report ->
                        new Answer(
                            PeriodPage.TEMPLATE,
                            Map.of("report", report, "since", since, "until", until),
                            () -> PeriodJson.write(report, new Style(clock.getZone(), false)))));
  }

  private Optional<SlowQuery.Latest<Answer>> suspects(Context request, Duration patience) {
    Parameters parameters = new Parameters(request);
    Instant now = pages.now();
    TimeRange range = parameters.range(Clock.fixed(now, pages.zone()));
    Instant from = range.start(SuspectsQuery.USUAL_WINDOW, now);
    Config config = pages.config();
    Supplier<Suspects> query =
        () ->
            pages.read(
                tables ->
                    new Suspects(
                        from,
                        range.end(now),
                        new SuspectsQuery(
                                tables,
                                StoredMembers.widen(tables, config).limits(),
                                from,
                                range.end(),
                                now)
                            .list(MOST_SUSPECTS)));
    return suspects
        .get(List.of(parameters.typed("since"), parameters.typed("until"), config), query, patience)
        .map(
            latest ->
                latest.map(
                    found -> {
                      Slice<SuspectReport> slice =
                          parameters.slice("page", Parameters.ROWS, found.ranked());
                      // The ranking is kept for minutes, and a note has to show at once.
                      Notes notes = pages.read(Notes::read);
                      Map<String, Object> json =
                          slice.json(suspect -> SuspectJson.write(suspect, notes));
                      json.put("counted", latest.time().truncatedTo(ChronoUnit.SECONDS).toString());
                      return new Answer(
                          "suspects.jte",
                          Map.of(
                              "suspects",
                              slice,
                              "notes",
                              notes,
                              "from",
                              found.from(),
                              "to",
                              found.to(),
                              "caveats",
                              SuspectsQuery.caveat(found.from(), found.to()).stream().toList()),
                          () -> json);
                    }));
  }

  /** Latest first. */
  private Answer incidents(Context request) {
    Parameters parameters = new Parameters(request);
    TimeRange range = parameters.range(pages.clock());
    Slice<IncidentSummary> incidents =
        pages.read(
            tables -> {
              List<Long> ids =
                  tables.incidents().between(range.start(), range.end(), Integer.MAX_VALUE);
              Slice<Long> shown =
                  parameters.slice(
                      "page",
                      INCIDENT_ROWS,
                      ids.stream().sorted(Comparator.reverseOrder()).toList());
              return new Slice<>(
                  shown.items().stream()
                      .flatMap(id -> IncidentSummary.read(tables, id).stream())
                      .toList(),
                  shown.offset(),
                  shown.total(),
                  shown.previous(),
                  shown.next());
            });
    return new Answer(
        "incidents.jte",
        Map.of(
            "incidents",
            incidents,
            "narrowed",
            !(parameters.typed("since") + parameters.typed("until")).isEmpty()),
        () -> incidents.json(IncidentJson::write));
  }
}
