package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.Endpoint;
import io.bhealth.config.PollerConfig;
import io.bhealth.metrics.DogStatsd;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.metrics.PrometheusText;
import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.model.metric.Point;
import io.bhealth.poller.Task;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a service does whether it leads or stands by: watching its configuration, and collecting,
 * serving and sending metrics. Each has a thread of its own and is tried again when it fails, so
 * none can stop or delay the leader's tasks.
 */
final class PollerOutputs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PollerOutputs.class);
  private static final Duration LISTEN_AGAIN = Duration.ofSeconds(5);
  private static final Duration LSF_TICK = Duration.ofSeconds(1);

  private final PollerConfig live;
  private final OwnMetrics own;
  private final Pages pages;
  private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(0);
  private volatile @Nullable WebServer server;

  /** Null on a standby. */
  private volatile @Nullable LsfMetrics lsf;

  PollerOutputs(PollerConfig live, OwnMetrics own, Pages pages) {
    this.pages = pages;
    this.live = live;
    this.own = own;
  }

  void lead(LsfMetrics ofLeader) {
    lsf = ofLeader;
  }

  /** A standby serves the pages, but leaves the metrics to the leader so that none counts twice. */
  void standBy() {
    lsf = null;
  }

  /** With no output, LSF is not asked for metrics either. */
  void start() {
    Config config = live.get();
    Endpoint address = config.web().listen();
    Endpoint target = config.metrics().dogstatsd();
    List<Task> tasks = new ArrayList<>();
    tasks.add(new Task("watching the configuration", PollerConfig.PAUSE, live::look));
    if (address != null || target != null) {
      tasks.add(new Task("collecting LSF's metrics", LSF_TICK, this::refreshLsf));
    }
    if (address != null) {
      tasks.add(new Task("serving metrics", LISTEN_AGAIN, () -> listen(address)));
    }
    if (target != null) {
      DogStatsd sender = new DogStatsd(target, config.metrics().tags());
      tasks.add(
          new Task("sending metrics", config.metrics().interval(), () -> sender.send(points())));
    }
    threads.setCorePoolSize(tasks.size());
    var unused = Task.repeat(tasks, threads);
  }

  @Override
  public void close() {
    threads.shutdown();
    WebServer running = server;
    if (running != null) {
      running.close();
    }
  }

  private void refreshLsf() {
    LsfMetrics leading = lsf;
    if (leading != null) {
      leading.refresh();
    }
  }

  private void listen(Endpoint address) throws IOException {
    if (server == null) {
      WebServer started =
          WebServer.start(address, live.get().web().tokenFile(), this::scrape, pages);
      server = started;
      Endpoint bound = new Endpoint(address.host(), started.port());
      LOG.info("serving http://{}/metrics, and the pages at http://{}/", bound, bound);
    }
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
    LsfMetrics leading = lsf;
    if (leading == null) {
      return OwnMetrics.ofStandby();
    }
    List<Point> points = new ArrayList<>(own.collect());
    points.addAll(leading.latest());
    return points;
  }
}
