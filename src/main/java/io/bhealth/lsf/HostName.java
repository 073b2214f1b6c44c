package io.bhealth.lsf;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps from LSF the words that it would take for more than one host, or for a flag. */
final class HostName {
  private static final Pattern FORM = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,254}");
  private static final Set<String> RESERVED =
      Set.of("all", "others", "allremote", "lost_and_found");

  private HostName() {}

  static boolean isPlain(String name) {
    return FORM.matcher(name).matches() && !RESERVED.contains(name.toLowerCase(Locale.ROOT));
  }

  static String require(String name) throws LsfException {
    if (!isPlain(name)) {
      throw new LsfException("\"" + name + "\" is not the name of one host");
    }
    return name;
  }
}
