package io.bhealth.config;

import io.bhealth.model.dump.IbdiagnetConfig;
import java.util.regex.Pattern;

/** The keys under {@code ibdiagnet}. */
final class IbdiagnetSection {
  private IbdiagnetSection() {}

  static IbdiagnetConfig read(Section ibdiagnet) {
    return new IbdiagnetConfig(
        SweepSection.interval(ibdiagnet.get("interval")),
        ibdiagnet.get("timeout").duration("10m", "100ms", "2h"),
        ibdiagnet.get("program").path("/usr/bin/ibdiagnet"),
        ibdiagnet.get("arguments").words(Pattern.compile("\\S+"), "one argument"));
  }
}
