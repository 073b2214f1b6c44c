package io.bhealth.config;

import io.bhealth.model.LinkGeneration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A link's rate as people write it: {@code 400}, {@code 400G}, {@code NDR} or {@code HDR100}. */
final class LinkRates {
  private static final String DESCRIPTION =
      "a rate in Gb/s, such as 400 or 400G, or a name such as NDR or HDR100";
  private static final int USUAL_LANES = 4;

  /** ibstatus adds the lanes and the generation in brackets. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(\\d{0,18}\\.?\\d{1,18})\\s*(?:G(?:BE|(?:B|BITS?)(?:/S|/SEC|PS)?)?)?(?: \\(\\d+X \\w+\\))?");

  private static final Pattern NAME =
      Pattern.compile("(?:(1|2|4|8|12)X ?)?(FDR10|[A-Z]DR)[ -]?(\\d{1,4})?");

  private LinkRates() {}

  /**
   * In Gb/s. A generation's name alone stands for as many lanes as the width says, or else four.
   */
  static @Nullable Double read(Value value, @Nullable Integer width) {
    String text = value.text(DESCRIPTION);
    if (text == null) {
      return null;
    }
    double rate = gbps(text.toUpperCase(Locale.ROOT), width == null ? USUAL_LANES : width);
    if (rate > 0) {
      return rate;
    }
    value.expected(DESCRIPTION);
    return null;
  }

  /** 0 if the text is no rate. */
  private static double gbps(String text, int lanes) {
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      return Double.parseDouble(number.group(1));
    }
    Matcher name = NAME.matcher(text);
    LinkGeneration generation = name.matches() ? LinkGeneration.named(name.group(2)) : null;
    if (generation == null) {
      return 0;
    }
    if (name.group(3) == null) {
      return generation.gbps(name.group(1) == null ? lanes : Integer.parseInt(name.group(1)));
    }
    double stated = Double.parseDouble(name.group(3));
    for (int possible : LinksSection.LINK_LANES) {
      if (generation.gbps(possible) == stated) {
        return stated;
      }
    }
    return 0;
  }
}
