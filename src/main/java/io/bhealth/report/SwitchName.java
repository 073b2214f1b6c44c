package io.bhealth.report;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people write a switch. */
@Internal
public final class SwitchName {
  /** How a managed switch describes itself, with the module if it is part of a director. */
  private static final Pattern MANAGED = Pattern.compile("MF0;([^:]+):[^/]*(/[LS]\\d+)?/U\\d+");

  private static final Pattern WITH_PORT = Pattern.compile("(.+)/(\\d{1,3})");

  private SwitchName() {}

  /** A switch as it was typed, and the number of one of its ports. */
  public record WithPort(String name, int port) {
    /** From {@code leaf01/7}. */
    public static Optional<WithPort> parse(String text) {
      Matcher form = WITH_PORT.matcher(text);
      return form.matches()
          ? Optional.of(new WithPort(form.group(1), Integer.parseInt(form.group(2))))
          : Optional.empty();
    }
  }

  /** {@code leaf01} for {@code MF0;leaf01:MQM8700/U1}; any other name as it prints. */
  public static String brief(String name) {
    Matcher managed = MANAGED.matcher(asPrinted(name));
    return managed.matches()
        ? managed.group(1) + Objects.toString(managed.group(2), "")
        : asPrinted(name);
  }

  /** Whether some text is a switch's name, brief name or GUID, in any letter case. */
  public static boolean matches(String text, String name, String guid) {
    String typed = asPrinted(text);
    return typed.equalsIgnoreCase(asPrinted(name))
        || typed.equalsIgnoreCase(brief(name))
        || TypedGuid.parse(typed).filter(guid::equals).isPresent();
  }

  private static String asPrinted(String name) {
    return Words.printable(name).strip();
  }
}
