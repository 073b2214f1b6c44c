package io.bhealth.web;

import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.evaluator.Contained;
import io.bhealth.host.Deadline;
import io.bhealth.model.Internal;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.json.JsonOutput;
import io.bhealth.report.json.StatusJson;
import io.bhealth.spool.PageTicket;
import io.bhealth.spool.SiteKey;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The web pages and the JSON API. They only read the store, on connections of their own. */
public final class Pages {
  static final String API = "/api/v1";

  /** Fewer than the server has threads, so that slow pages leave some for scrapes. */
  private static final int MOST_READERS = 16;

  private static final Duration PLACES_STAND = Duration.ofSeconds(30);

  private volatile Places places = Places.NONE;
  private volatile Deadline placesExpire = Deadline.after(Duration.ZERO);
  private final Semaphore readers = new Semaphore(MOST_READERS);
  private final LiveConfig config;
  private final Supplier<FabricQuery> fabric;
  private final Store store;
  private final Clock clock;

  public Pages(Config config, Store store, Clock clock) {
    this(() -> config, store, clock);
  }

  @Internal
  public Pages(LiveConfig config, Store store, Clock clock) {
    this.config = config;
    this.fabric = config.derive(now -> new FabricQuery(now.limits()));
    this.store = store;
    this.clock = clock;
  }

  void register(RoutesConfig routes, @Nullable SiteKey key) {
    routes.get("/assets/{name}", Assets::serve);
    ClusterPages cluster = new ClusterPages(this);
    HostPages hosts = new HostPages(this);
    SearchPages search = new SearchPages(this);
    both(routes, "/", "/overview", request -> cluster.overview());
    routes.get(API + "/status", request -> json(request, StatusJson.write(cluster.status())));
    both(routes, "/congestion", "/congestion", cluster::congestion);
    both(routes, "/hosts", "/hosts", hosts::list);
    both(routes, "/hosts/{name}", "/hosts/{name}", hosts::one);
    both(routes, "/jobs", "/jobs", search::jobs);
    routes.get("/search", search::page);
    routes.get(API + "/search", search::json);
    new FabricPages(this).register(routes);
    new ReportPages(this).register(routes);
    new JobRoutes(this, clock.getZone()).register(routes);
    if (key != null) {
      routes.get(PageTicket.PATH + "{ticket}", new SharedPage(this, key)::serve);
    }
    routes.exception(Refusal.class, this::refuse);
    routes.exception(
        NotFoundResponse.class,
        (unused, request) -> refuse(Refusal.notFound("there is nothing at this address"), request));
  }

  Config config() {
    return config.get();
  }

  LiveConfig live() {
    return config;
  }

  /** All pages share one decoded sweep. */
  FabricQuery fabric() {
    return fabric.get();
  }

  ZoneId zone() {
    return clock.getZone();
  }

  Clock clock() {
    return clock;
  }

  Instant now() {
    return clock.instant();
  }

  <T> T read(Function<Tables, T> query) {
    if (!readers.tryAcquire()) {
      throw new Refusal(503, "too many requests are waiting; try again in a moment");
    }
    try {
      return store.readAside(query);
    } finally {
      readers.release();
    }
  }

  void html(Context request, String template, Map<String, ?> parameters) {
    html(request, template, parameters, places());
  }

  /** A new host can wait a moment for its links, and a damaged sweep costs only the switches'. */
  private Places places() {
    if (placesExpire.left().isZero()) {
      placesExpire = Deadline.after(PLACES_STAND);
      places =
          read(
              tables ->
                  new Places(
                      KnownHosts.all(tables),
                      Contained.attempt(
                          () -> fabric().state(tables).switches(), damage -> List.of())));
    }
    return places;
  }

  private void html(Context request, String template, Map<String, ?> parameters, Places linked) {
    Frame frame = new Frame(clock.getZone(), now(), false, linked);
    request
        .contentType("text/html; charset=utf-8")
        .result(Prefix.of(request).inPage(Templates.render(template, frame, parameters)));
  }

  void html(Context request, Answer answer) {
    html(request, answer.template(), answer.parameters());
  }

  void json(Context request, Object json) {
    try {
      JsonOutput.writeLine(json, request.contentType("application/json").outputStream());
    } catch (UncheckedIOException e) {
      LoggerFactory.getLogger(Pages.class).debug("the client left before its answer was whole", e);
    }
  }

  void both(RoutesConfig routes, String page, String api, Function<Context, Answer> query) {
    routes.get(page, request -> html(request, query.apply(request)));
    routes.get(API + api, request -> json(request, query.apply(request).json().get()));
  }

  private void refuse(Refusal refusal, Context request) {
    String reason = String.valueOf(refusal.getMessage());
    request.status(refusal.status());
    if (request.path().startsWith("/api/")) {
      json(request, Map.of("error", reason));
    } else {
      html(
          request,
          "refusal.jte",
          Map.of("status", refusal.status(), "reason", reason),
          Places.NONE);
    }
  }
}
