package io.bhealth.web;

import io.bhealth.config.Endpoint;
import io.bhealth.config.WebConfig;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.spool.SiteKey;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The poller's HTTP server. It only reads, on threads of its own. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final String POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
  private static final int MOST_THREADS = 32;

  private final Javalin javalin;

  private WebServer(Javalin javalin) {
    this.javalin = javalin;
  }

  /**
   * Starts listening.
   *
   * @param metrics gives Prometheus's text for each scrape
   * @throws IOException with nothing left open, if the address or the token file will not do
   */
  public static WebServer start(
      Endpoint address, @Nullable Path tokenFile, Supplier<byte[]> metrics, Pages pages)
      throws IOException {
    return start(address, new WebConfig(address, tokenFile), metrics, pages, null);
  }

  /** With a key, it also serves the links that {@code job --link} signs with it. */
  @Internal
  public static WebServer start(
      Endpoint address, WebConfig web, Supplier<byte[]> metrics, Pages pages, @Nullable SiteKey key)
      throws IOException {
    Access access = Access.of(web.tokenFile());
    SSLContext tls = Connectors.contextOf(web.tls());
    Prefix prefix = Prefix.of(web.url());
    Javalin javalin =
        Javalin.create(
            config -> {
              configure(config);
              config.jetty.addConnector(
                  (server, http) -> {
                    http.addCustomizer(prefix);
                    return Connectors.of(server, address, tls, new HttpConnectionFactory(http));
                  });
              config.routes.before(prefix::attachTo);
              config.routes.before(WebServer::restrict);
              config.routes.before(access::check);
              config.routes.before(WebServer::requireReading);
              pages.register(config.routes, key);
              config.routes.exception(Exception.class, WebServer::fail);
              config.routes.get(
                  "/metrics",
                  request -> request.contentType(PROMETHEUS_TEXT).result(metrics.get()));
            });
    try {
      return new WebServer(javalin.start());
    } catch (JavalinException e) {
      javalin.stop();
      throw Connectors.cannotListen(address, e);
    }
  }

  public int port() {
    return javalin.port();
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
    threads.setName("web");
    threads.setDaemon(true);
    config.jetty.threadPool = threads;
  }

  private static void restrict(Context request) {
    request
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cache-Control", "no-store");
  }

  private static void requireReading(Context request) {
    if (!Set.of("GET", "HEAD").contains(request.req().getMethod())) {
      request.header("Allow", "GET, HEAD");
      throw new Refusal(405, "this server only reads");
    }
    if (request.req().getContentLengthLong() > 0 || request.header("Transfer-Encoding") != null) {
      throw new Refusal(413, "a request may have no body");
    }
  }

  private static void fail(Exception failure, Context request) {
    LOG.error(
        "answering {} failed: {}",
        Words.printable(request.path()),
        Words.printable(failure.toString()));
    LOG.debug("where", failure);
    request.status(500).contentType("text/plain").result("Failed: see the poller's log.\n");
  }
}
