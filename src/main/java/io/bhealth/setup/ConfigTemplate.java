package io.bhealth.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The shipped, commented configuration, with a site's own values put in. */
final class ConfigTemplate {
  private ConfigTemplate() {}

  static String fill(Path home, Layout layout, Ways ways, SweepProspect.Way sweeps)
      throws IOException {
    String text = Files.readString(home.resolve("config/bhealth.yaml"));
    text = set(text, "mode", "observe");
    text = set(text, "spool_dir", ways.spool() ? layout.spool() : "off");
    text = setIn(text, "delivery", "  listen", ways.listen());
    text =
        text.replace(
            "  urls: []",
            "  urls: ["
                + ways.urls().stream().map(url -> '"' + url + '"').collect(Collectors.joining(", "))
                + "]");
    text = set(text, "store", layout.store());
    text = set(text, "  state_dir", layout.stateDir());
    text = set(text, "  run_dir", layout.trial() ? layout.directory().resolve("run") : null);
    text =
        setIn(
            text,
            "sweep",
            "  interval",
            sweeps == SweepProspect.Way.NONE ? null : SweepProspect.INTERVAL);
    text =
        setIn(text, "infiniband_diags", "  sudo", sweeps == SweepProspect.Way.SUDO ? true : null);
    text = set(text, "  dogstatsd_values", "datadog");
    // The first bin_dir is that of lsf.
    text = set(text, "  bin_dir", layout.lsf().binDir());
    return set(text, "  profile", layout.lsf().profile());
  }

  private static String setIn(String text, String section, String key, @Nullable Object value) {
    int start = text.indexOf("\n" + section + ":");
    return text.substring(0, start) + set(text.substring(start), key, value);
  }

  private static String set(String text, String key, @Nullable Object value) {
    if (value == null) {
      return text;
    }
    String plain = value.toString();
    String scalar = plain.matches("[\\w./-]+") ? plain : "'" + plain.replace("'", "''") + "'";
    return text.replaceFirst("(?m)^" + key + ":.*$", Matcher.quoteReplacement(key + ": " + scalar));
  }
}
