package io.bhealth.web;

import io.bhealth.config.Config;
import io.bhealth.report.json.JsonOutput;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.StringWriter;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/** The web pages and the JSON API. They only read the store, on a connection of their own. */
public final class Pages {
  static final String API = "/api/v1";

  private final Config config;
  private final Store store;
  private final Clock clock;

  public Pages(Config config, Store store, Clock clock) {
    this.config = config;
    this.store = store;
    this.clock = clock;
  }

  void register(RoutesConfig routes) {
    routes.get("/assets/{name}", Assets::serve);
    routes.exception(Refusal.class, this::refuse);
  }

  Config config() {
    return config;
  }

  Instant now() {
    return clock.instant();
  }

  <T> T read(Function<Tables, T> query) {
    return store.read(query);
  }

  void html(Context request, String template, Map<String, ?> parameters) {
    Frame frame = new Frame(clock.getZone(), now(), false);
    request
        .contentType("text/html; charset=utf-8")
        .result(Templates.render(template, frame, parameters));
  }

  void json(Context request, Object json) {
    StringWriter text = new StringWriter();
    JsonOutput.writeLine(json, text);
    request.contentType("application/json").result(text.toString());
  }

  private void refuse(Refusal refusal, Context request) {
    String reason = String.valueOf(refusal.getMessage());
    request.status(refusal.status());
    if (request.path().startsWith("/api/")) {
      json(request, Map.of("error", reason));
    } else {
      html(request, "refusal.jte", Map.of("status", refusal.status(), "reason", reason));
    }
  }
}
