package io.bhealth.metrics;

import io.bhealth.host.Observer;
import io.bhealth.ib.PortAttributes.Attribute;
import io.bhealth.model.LinkState;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What names and describes a port, spelt as Datadog's check spells it. */
final class PortTags {
  /** A number and its word, such as {@code 5: LinkUp}. */
  record Numbered(int number, String word) {}

  private static final Pattern NUMBERED = Pattern.compile("(\\d{1,2}): *(.*)");
  private static final Pattern NOT_IN_A_TAG = Pattern.compile("[^a-z0-9_.-]+");
  private static final Pattern OUTER_UNDERSCORES = Pattern.compile("^_+|_+$");

  private PortTags() {}

  /** With the first GID's interface and type. */
  static Map<String, String> describing(Observer.Port port) {
    Map<String, String> tags = new TreeMap<>(HostMetrics.labels(port.status().name()));
    port.attributes()
        .forEach(
            (attribute, text) -> {
              if (attribute != Attribute.PHYS_STATE) {
                Numbered numbered = numbered(text);
                tags.put(
                    attribute.name().toLowerCase(Locale.ROOT),
                    spelt(numbered == null ? text : numbered.word()));
              }
            });
    return tags;
  }

  static @Nullable Numbered state(Observer.Port port) {
    LinkState state = port.status().link().state();
    int number = LinkState.BY_NUMBER.indexOf(state);
    return number < 0 ? null : new Numbered(number, state.name());
  }

  static @Nullable Numbered physicalState(Observer.Port port) {
    return numbered(port.attributes().getOrDefault(Attribute.PHYS_STATE, ""));
  }

  /** {@code IB/RoCE v1} is {@code ib_roce_v1}. */
  static String spelt(String text) {
    String tag = NOT_IN_A_TAG.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("_");
    return OUTER_UNDERSCORES.matcher(tag).replaceAll("");
  }

  static Map<String, String> with(Map<String, String> tags, String name, @Nullable String value) {
    Map<String, String> more = new TreeMap<>(tags);
    if (value != null) {
      more.put(name, value);
    }
    return more;
  }

  private static @Nullable Numbered numbered(String text) {
    Matcher numbered = NUMBERED.matcher(text);
    return numbered.matches()
        ? new Numbered(Integer.parseInt(numbered.group(1)), numbered.group(2))
        : null;
  }
}
