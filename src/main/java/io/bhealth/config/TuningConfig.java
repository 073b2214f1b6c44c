package io.bhealth.config;

import io.bhealth.congestion.tuning.Setting;
import io.bhealth.congestion.tuning.TuningPolicy;
import io.bhealth.model.Internal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code congestion} that tuning reads.
 *
 * @param reloadCommand has OpenSM reread its file; never empty if {@code apply} is set
 * @param strict null unless the site gives it
 */
public record TuningConfig(
    boolean apply,
    Path opensmConf,
    List<String> reloadCommand,
    Duration reloadTimeout,
    Setting firm,
    Setting gentle,
    TuningPolicy policy,
    @Nullable Setting strict) {
  public TuningConfig(
      boolean apply,
      Path opensmConf,
      List<String> reloadCommand,
      Duration reloadTimeout,
      Setting firm,
      Setting gentle,
      TuningPolicy policy) {
    this(apply, opensmConf, reloadCommand, reloadTimeout, firm, gentle, policy, null);
  }

  /** Why {@code reloadCommand} must never run. It is no mistake, which would stop the poller. */
  @Internal
  public Optional<String> reloadHazard() {
    String command = String.join(" ", reloadCommand);
    if (command.matches(systemctl("kill", "opensm(\\.service)?"))) {
      return Optional.of(
          "congestion.reload_command signals the opensm unit, which ends the subnet manager on Red Hat and does nothing on Debian");
    }
    // With its directory, since an ssh key may well be named after the helper.
    if (reloadCommand.subList(0, Math.max(0, reloadCommand.size() - 1)).stream()
        .anyMatch(word -> word.endsWith("/libexec/bhealth-opensm"))) {
      return Optional.of(
          "congestion.reload_command must end with bhealth-opensm, which is given congestion.opensm_conf");
    }
    String stops = "(stop|(try-|cond)?(reload-or-)?restart|force-reload)";
    return command.matches(systemctl(stops, "opensmd?(@[\\w.-]+|\\.service)?"))
            || command.matches("(?s).*(\\bservice\\s+|/init\\.d/)opensmd?\\s+" + stops + "\\b.*")
        ? Optional.of(
            "congestion.reload_command stops or restarts OpenSM, which leaves the fabric without its subnet manager")
        : Optional.empty();
  }

  private static String systemctl(String verb, String unit) {
    return "(?s).*\\bsystemctl\\b[^;&|]*\\s"
        + verb
        + "\\b[^;&|]*\\s['\"]?"
        + unit
        + "(?![\\w@.-]).*";
  }

  static TuningConfig read(Section congestion) {
    Value apply = congestion.get("apply");
    Setting strict = setting(congestion.section("strict"), Setting.STRICT);
    TuningConfig config =
        new TuningConfig(
            apply.flag(false),
            congestion.get("opensm_conf").path("/etc/opensm/opensm.conf"),
            NotifySection.command(congestion.get("reload_command")),
            congestion.get("reload_timeout").duration("30s", "100ms", "10m"),
            setting(congestion.section("firm"), Setting.FIRM),
            setting(congestion.section("gentle"), Setting.GENTLE),
            new TuningPolicy(
                congestion.get("firm_after").integer(2, 1, 24),
                congestion.get("gentle_after").integer(4, 1, 24),
                congestion.get("min_interval").duration("15m", "1s", "7d"),
                congestion.get("hold").duration("1h", "1s", "7d"),
                congestion.get("max_age").duration("30m", "1s", "7d")),
            congestion.get("strict").isGiven() ? strict : null);
    if (config.apply && config.reloadCommand.isEmpty()) {
      apply.mistake("needs congestion.reload_command, which has OpenSM reread its file");
    }
    // A record's first equals costs a hook about 12 ms, and the defaults differ.
    if ((congestion.get("firm").isGiven() || congestion.get("gentle").isGiven())
        && config.firm.equals(config.gentle)) {
      congestion.get("gentle").mistake("is the same as congestion.firm");
    }
    if (config.strict != null && (strict.equals(config.firm) || strict.equals(config.gentle))) {
      congestion.get("strict").mistake("is the same as congestion.firm or congestion.gentle");
    }
    return config;
  }

  private static Setting setting(Section keys, Setting usual) {
    return new Setting(
        keys.get("threshold").integer(usual.threshold(), 1, Setting.MOST_THRESHOLD),
        keys.get("marking_rate").integer(usual.markingRate(), 0, Setting.MOST_MARKING_RATE),
        keys.get("ccti_increase").integer(usual.cctiIncrease(), 1, Setting.MOST_INCREASE),
        keys.get("ccti_timer").integer(usual.cctiTimer(), 1, Setting.MOST_TIMER));
  }
}
