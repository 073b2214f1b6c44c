package io.bhealth.config;

import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * Reads the site's YAML file. Every mistake is reported at once, and relative paths are relative to
 * the file. Each section has its own reader, which holds its keys and their defaults.
 */
public final class ConfigFile {
  public static final Path DEFAULT_PATH = Path.of("/etc/bhealth/bhealth.yaml");

  private ConfigFile() {}

  public static Config read(Path file) throws ConfigException {
    Reading reading = new Reading(file);
    Config config = bind(reading, YamlDocument.read(file));
    reading.noteUnknownKeysAsMistakes();
    reading.failOnMistakes();
    return config;
  }

  /** Only warns of unknown keys, so that hosts not yet upgraded can share a newer file. */
  public static Config readLeniently(Path file, Consumer<String> warnings) throws ConfigException {
    Reading reading = new Reading(file);
    Config config = bind(reading, YamlDocument.read(file));
    reading.unknownKeys().forEach(warnings);
    reading.failOnMistakes();
    return config;
  }

  /** The store that a file names, whatever mistakes its other keys have. */
  @Internal
  public static String storeOf(Path file) throws ConfigException {
    return bind(new Reading(file), YamlDocument.read(file)).store();
  }

  /** What an empty file at the default path gives. */
  public static Config defaults() {
    return bind(new Reading(DEFAULT_PATH), null);
  }

  private static Config bind(Reading reading, @Nullable Node document) {
    Section top = new Value(reading, "", document).section();
    Section host = top.section("host");
    Section lsf = top.section("lsf");
    Section diags = top.section("infiniband_diags");
    Section congestion = top.section("congestion");
    HostConfig hostConfig = HostSection.read(host);
    Section verify = top.section("verify");
    GroupsSection groups =
        GroupsSection.read(
            top.get("groups"),
            hostConfig,
            LimitsSection.read(top.section("limits"), hostConfig, Limits.defaults()),
            ClosingSection.read(top.section("closing"), top.get("mode")));
    return new Config(
        top.get("key_file").path("bhealth.key"),
        top.get("spool_dir").path("/shared/bhealth/spool"),
        StoreKey.read(top.get("store")),
        hostConfig,
        LinksSection.read(top.get("links"), host.get("exclude_devices")),
        groups.limits(),
        GateSection.read(top.section("gate")),
        verify.get("min_duration").duration("5m", "1s", "1d"),
        groups.closing(),
        NotifySection.read(top.section("notify")),
        LsfSection.read(lsf),
        LsfMetricsSection.read(lsf),
        LsfSection.readPosting(lsf),
        new DiagsConfig(diags.get("bin_dir").path("/usr/sbin"), diags.get("sudo").flag(false)),
        MetricsConfig.read(top.section("metrics"), host.get("exclude_status_counters")),
        WebConfig.read(top.section("web")),
        IbdiagnetSection.read(top.section("ibdiagnet")),
        TuningConfig.read(congestion),
        SweepSection.read(top.section("sweep")),
        RetentionSection.read(top.section("retention")),
        verify.get("min_load").share(Config.DEFAULT_MIN_LOAD),
        NamesSection.read(lsf),
        DeliveryConfig.read(top.section("delivery"), top.get("spool_dir")),
        top.get("inventory_file").optionalPath());
  }
}
