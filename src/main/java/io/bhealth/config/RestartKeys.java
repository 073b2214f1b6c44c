package io.bhealth.config;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys that a running poller cannot take up: its files, its way to LSF, and its outputs. */
final class RestartKeys {
  private record Key(String name, Function<Config, @Nullable Object> value) {}

  private static final List<Key> KEYS =
      List.of(
          new Key("key_file", Config::keyFile),
          new Key("spool_dir", Config::spool),
          new Key("delivery.listen", config -> config.delivery().listen()),
          new Key(
              "delivery.certificate or delivery.private_key", config -> config.delivery().tls()),
          new Key("web.url", config -> config.web().url()),
          new Key("web.certificate or web.private_key", config -> config.web().tls()),
          new Key("store", Config::store),
          new Key("lsf.bin_dir", config -> config.lsf().binDir()),
          new Key("lsf.profile", config -> config.lsf().profile()),
          new Key("lsf.timeout", config -> config.lsf().timeout()),
          new Key("lsf.hosts_interval", config -> config.lsf().hostsInterval()),
          new Key("lsf.jobs_interval", config -> config.lsf().jobsInterval()),
          new Key("lsf.lock_id", config -> config.lsf().lockId()),
          new Key("lsf.cluster_name", config -> config.lsfMetrics().clusterName()),
          new Key(
              "lsf.metric_sources or lsf.metric_intervals",
              config -> config.lsfMetrics().intervals()),
          new Key("lsf.metric_max_jobs", config -> config.lsfMetrics().maxJobs()),
          new Key("lsf.badmin_perfmon_auto", config -> config.lsfMetrics().perfmonAuto()),
          new Key("metrics.dogstatsd", config -> config.metrics().dogstatsd()),
          new Key("metrics.interval", config -> config.metrics().interval()),
          new Key("metrics.tags", config -> config.metrics().tags()),
          new Key("metrics.dogstatsd_values", config -> config.metrics().sent().values()),
          new Key("metrics.dogstatsd_exclude", config -> config.metrics().sent().excluded()),
          new Key("web.listen", config -> config.web().listen()),
          new Key("web.token_file", config -> config.web().tokenFile()));

  private RestartKeys() {}

  static List<String> changed(Config running, Config next) {
    return KEYS.stream()
        .filter(key -> !Objects.equals(key.value().apply(running), key.value().apply(next)))
        .map(Key::name)
        .toList();
  }

  /** The next configuration, with these keys as they are in the running one. */
  static Config keep(Config running, Config next) {
    return new Config(
        running.keyFile(),
        running.spoolDir(),
        running.store(),
        next.host(),
        next.links(),
        next.limits(),
        next.gateExitCode(),
        next.verifyMinDuration(),
        next.closing(),
        next.notifications(),
        running.lsf(),
        running.lsfMetrics(),
        next.posting(),
        next.diags(),
        running.metrics(),
        running.web(),
        next.ibdiagnet(),
        next.tuning(),
        next.sweep(),
        next.retention(),
        next.verifyMinLoad(),
        next.names(),
        next.delivery().listeningAs(running.delivery()),
        next.inventoryFile());
  }
}
