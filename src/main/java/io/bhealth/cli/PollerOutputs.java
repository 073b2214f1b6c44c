package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.Endpoint;
import io.bhealth.config.PollerConfig;
import io.bhealth.config.TlsFiles;
import io.bhealth.config.WebConfig;
import io.bhealth.metrics.DogStatsd;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.metrics.PrometheusText;
import io.bhealth.model.metric.Point;
import io.bhealth.poller.Task;
import io.bhealth.spool.SiteKey;
import io.bhealth.web.DeliveryListener;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a service does whether it leads or stands by: watching its configuration, listening to hosts
 * and users, and collecting, serving and sending metrics. Each has a thread of its own and is tried
 * again when it fails, so none can stop or delay the leader's tasks.
 */
final class PollerOutputs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PollerOutputs.class);
  private static final Duration LISTEN_AGAIN = Duration.ofSeconds(5);
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final PollerConfig live;
  private final OwnMetrics own;
  private final Pages pages;
  private final SiteKey key;
  private final Answerer answerer;
  private final Clock clock;
  private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(0);
  private volatile @Nullable WebServer server;

  private volatile @Nullable DeliveryListener listener;

  /** Null on a standby. */
  private volatile @Nullable Leadership leadership;

  PollerOutputs(
      PollerConfig live, SiteKey key, OwnMetrics own, Pages pages, Answerer answerer, Clock clock) {
    this.pages = pages;
    this.live = live;
    this.key = key;
    this.own = own;
    this.answerer = answerer;
    this.clock = clock;
  }

  void lead(Leadership spell) {
    leadership = spell;
  }

  /**
   * A standby serves pages and questions, but leaves the metrics to the leader so that none counts
   * twice.
   */
  void standBy() {
    leadership = null;
  }

  /** With no output, LSF is not asked for metrics either. */
  void start() {
    Config config = live.get();
    Endpoint address = config.web().listen();
    Endpoint target = config.metrics().dogstatsd();
    List<Task> tasks = new ArrayList<>();
    tasks.add(new Task("watching the configuration", PollerConfig.PAUSE, live::look));
    if (address != null || target != null) {
      tasks.add(new Task("collecting LSF's metrics", SECOND, this::refreshLsf));
    }
    if (address != null) {
      tasks.add(new Task("serving metrics", LISTEN_AGAIN, () -> listen(address)));
    }
    Endpoint forHosts = config.delivery().listen();
    if (forHosts != null) {
      tasks.add(new Task("listening for hosts", SECOND, () -> listenForHosts(forHosts)));
    }
    if (target != null) {
      DogStatsd sender = new DogStatsd(target, config.metrics());
      tasks.add(
          new Task("sending metrics", config.metrics().interval(), () -> sender.send(points())));
    }
    threads.setCorePoolSize(tasks.size());
    var unused = Task.repeat(tasks, threads);
  }

  @Override
  public void close() {
    threads.shutdown();
    Optional.ofNullable(listener).ifPresent(DeliveryListener::close);
    answerer.close();
    WebServer running = server;
    if (running != null) {
      running.close();
    }
  }

  private void refreshLsf() {
    Leadership leading = leadership;
    if (leading != null) {
      leading.lsfMetrics().refresh();
    }
  }

  private void listen(Endpoint address) throws IOException {
    if (server == null) {
      WebConfig web = live.get().web();
      WebServer started = WebServer.start(address, web, this::scrape, pages, key);
      server = started;
      String bound = url(web.tls(), address, started.port());
      LOG.info("serving {}/metrics, and the pages at {}/", bound, bound);
    }
  }

  private void listenForHosts(Endpoint address) throws IOException {
    if (listener == null) {
      TlsFiles tls = live.get().delivery().tls();
      DeliveryListener started =
          new DeliveryListener(
              address,
              tls,
              key,
              () -> Optional.ofNullable(leadership).flatMap(Leadership::inbox),
              answerer,
              clock);
      listener = started;
      LOG.info("listening for hosts at {}", url(tls, address, started.port()));
    }
  }

  private static String url(@Nullable TlsFiles tls, Endpoint address, int port) {
    return (tls == null ? "http://" : "https://") + new Endpoint(address.host(), port);
  }

  private byte[] scrape() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusText.write(points(), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  private List<Point> points() {
    Leadership leading = leadership;
    if (leading == null) {
      return OwnMetrics.ofStandby();
    }
    List<Point> points = new ArrayList<>(own.collect());
    points.addAll(leading.lsfMetrics().latest());
    return points;
  }
}
