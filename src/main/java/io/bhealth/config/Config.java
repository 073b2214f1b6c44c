package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfMetricsConfig;
import io.bhealth.model.NamesConfig;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.PostingConfig;
import io.bhealth.model.RetentionPolicy;
import io.bhealth.model.dump.IbdiagnetConfig;
import io.bhealth.model.fabric.SweepConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The whole configuration, with defaults filled in and paths made absolute. */
public record Config(
    Path keyFile,
    Path spoolDir,
    String store,
    HostConfig host,
    LinkPolicy links,
    Limits limits,
    int gateExitCode,
    Duration verifyMinDuration,
    ClosingPolicy closing,
    NotifyConfig notifications,
    LsfConfig lsf,
    LsfMetricsConfig lsfMetrics,
    PostingConfig posting,
    DiagsConfig diags,
    MetricsConfig metrics,
    WebConfig web,
    IbdiagnetConfig ibdiagnet,
    TuningConfig tuning,
    SweepConfig sweep,
    RetentionPolicy retention,
    double verifyMinLoad,
    @Internal NamesConfig names,
    @Internal DeliveryConfig delivery,
    @Internal @Nullable Path inventoryFile) {

  static final double DEFAULT_MIN_LOAD = 0.2;

  /** With the default {@code verify.min_load}, and no names. */
  public Config(
      Path keyFile,
      Path spoolDir,
      String store,
      HostConfig host,
      LinkPolicy links,
      Limits limits,
      int gateExitCode,
      Duration verifyMinDuration,
      ClosingPolicy closing,
      NotifyConfig notifications,
      LsfConfig lsf,
      LsfMetricsConfig lsfMetrics,
      PostingConfig posting,
      DiagsConfig diags,
      MetricsConfig metrics,
      WebConfig web,
      IbdiagnetConfig ibdiagnet,
      TuningConfig tuning,
      SweepConfig sweep,
      RetentionPolicy retention) {
    this(
        keyFile,
        spoolDir,
        store,
        host,
        links,
        limits,
        gateExitCode,
        verifyMinDuration,
        closing,
        notifications,
        lsf,
        lsfMetrics,
        posting,
        diags,
        metrics,
        web,
        ibdiagnet,
        tuning,
        sweep,
        retention,
        DEFAULT_MIN_LOAD,
        NamesConfig.NONE,
        DeliveryConfig.SPOOL_ALONE,
        null);
  }

  Config withRules(LinkPolicy newLinks, Limits newLimits, ClosingPolicy newClosing) {
    return new Config(
        keyFile,
        spoolDir,
        store,
        host,
        newLinks,
        newLimits,
        gateExitCode,
        verifyMinDuration,
        newClosing,
        notifications,
        lsf,
        lsfMetrics,
        posting,
        diags,
        metrics,
        web,
        ibdiagnet,
        tuning,
        sweep,
        retention,
        verifyMinLoad,
        names,
        delivery,
        inventoryFile);
  }

  /** Empty for {@code spool_dir: off}. */
  @Internal
  public Optional<Path> spool() {
    return delivery.spool() ? Optional.of(spoolDir) : Optional.empty();
  }

  /** A login node has the login key, and no site key. */
  @Internal
  public boolean isLoginNode() {
    return Files.notExists(keyFile) && Files.exists(delivery.loginKeyFile());
  }
}
