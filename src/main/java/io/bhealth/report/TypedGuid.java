package io.bhealth.report;

import io.bhealth.model.Internal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A GUID as any of the tools print it, in any letter case. */
@Internal
public final class TypedGuid {
  private static final int DIGITS = 16;

  /**
   * With 0x; bare, perhaps without its leading zeros or after ibnetdiscover's H- or S-; in groups
   * of four or of two; or as the end of a GID.
   */
  private static final Pattern FORM =
      Pattern.compile(
          "0x(\\p{XDigit}{1,16})|(?:[hs]-)?(\\p{XDigit}{12,16})"
              + "|(?:0x|fe80::|(?:\\p{XDigit}{4}:){4})?(\\p{XDigit}{1,4}(?:[:-]\\p{XDigit}{1,4}){3})"
              + "|(?:0x)?(\\p{XDigit}{2}(?:[:-]\\p{XDigit}{2}){7})");

  private TypedGuid() {}

  /** As it is stored: {@code 0x} and 16 lower-case digits. */
  public static Optional<String> parse(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!form.matches()) {
      return Optional.empty();
    }
    int matched = 1;
    while (form.group(matched) == null) {
      matched++;
    }
    String[] groups = form.group(matched).split("[:-]", -1);
    int width = DIGITS / groups.length;
    return Optional.of(
        Stream.of(groups)
            .map(group -> "0".repeat(width - group.length()) + group)
            .collect(Collectors.joining("", "0x", "")));
  }
}
