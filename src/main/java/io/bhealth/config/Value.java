package io.bhealth.config;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * What a key holds, if anything. A conversion never throws: it notes the mistake and returns the
 * default, so that reading goes on and finds the other mistakes too.
 */
final class Value {
  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?\\d{0,18}\\.?\\d{1,18}(?:[eE][-+]?\\d{1,2})?");
  private static final Pattern DECIMAL = Pattern.compile("\\d{0,18}\\.?\\d{1,18}");

  private static final String URL =
      "(?i)(https?)(://(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?(?:/[\\w.~-]+)*)/*";

  private final Reading reading;
  private final String name;
  private final @Nullable Node node;

  Value(Reading reading, String name, @Nullable Node node) {
    this.reading = reading;
    this.name = name;
    this.node = node;
  }

  /** False for a missing key, and for one with nothing after its colon. */
  boolean isGiven() {
    return node != null && !node.getTag().equals(Tag.NULL);
  }

  void mistake(String text) {
    reading.mistake(node, name.isEmpty() ? text : name + ": " + text);
  }

  /** Notes that the value is not the thing described. */
  void expected(String description) {
    String found =
        node instanceof ScalarNode scalar
            ? (scalar.getValue().isBlank() ? "nothing" : "'" + shown(scalar.getValue()) + "'")
            : node instanceof SequenceNode ? "a list" : "keys";
    mistake("expected " + description + ", found " + found);
  }

  Section section() {
    if (isGiven() && !(node instanceof MappingNode)) {
      expected("lines of 'key: value'");
    }
    Section section =
        new Section(reading, name, node instanceof MappingNode map ? map.getValue() : List.of());
    reading.register(section);
    return section;
  }

  /** A mapping whose keys are the user's own, in lower case. */
  Map<String, Value> entries(String description) {
    Map<String, Value> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode map) {
      for (NodeTuple tuple : map.getValue()) {
        String key = tuple.getKeyNode() instanceof ScalarNode word ? word.getValue().strip() : "";
        Value value = new Value(reading, name + "." + shown(key), tuple.getValueNode());
        if (entries.put(key.toLowerCase(Locale.ROOT), value) != null) {
          value.mistake("the key is given twice");
        }
      }
    } else if (isGiven()) {
      expected(description);
    }
    return entries;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** A list's items. A single value is a list of one. */
  List<Value> items() {
    if (!(node instanceof SequenceNode list)) {
      return isGiven() ? List.of(this) : List.of();
    }
    List<Value> items = new ArrayList<>();
    for (Node item : list.getValue()) {
      items.add(new Value(reading, name, item));
    }
    return items;
  }

  boolean isAbsent() {
    return node == null;
  }

  /** The text exactly as written, even if empty; null if absent, or not a single value. */
  @Nullable String verbatim(String description) {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    if (node != null) {
      expected(description);
    }
    return null;
  }

  /** Null if absent. An empty value is a mistake: the default may not be what was meant. */
  @Nullable String text(String description) {
    String written = verbatim(description);
    if (written == null) {
      return null;
    }
    String text = written.replace(YamlDocument.NO_BREAK_SPACE, ' ').strip();
    if (text.isEmpty() || !isGiven()) {
      expected(description);
      return null;
    }
    return text;
  }

  /** One of the words, of which the first is the default. */
  String oneOf(String... words) {
    String choices = String.join(" or ", words);
    String text = text(choices);
    if (text == null) {
      return words[0];
    }
    for (String word : words) {
      if (Section.fold(word).equals(Section.fold(text))) {
        return word;
      }
    }
    Optional<String> near = Spelling.nearest(text, List.of(words));
    expected(choices + (near.isPresent() ? " (did you mean " + near.get() + "?)" : ""));
    return words[0];
  }

  boolean flag(boolean otherwise) {
    if (is("yes") || is("on")) {
      return true;
    }
    return !is("no") && !is("off") && oneOf("" + otherwise, "" + !otherwise).equals("true");
  }

  /** Whether it is this word, in any letter case. */
  boolean is(String word) {
    return node instanceof ScalarNode scalar && scalar.getValue().strip().equalsIgnoreCase(word);
  }

  /** An editor that knows YAML may have written {@code off} as {@code false} or {@code no}. */
  boolean isOff() {
    return is("off") || is("false") || is("no");
  }

  /** With no final slash. Null if absent. */
  @Nullable URI url(String example) {
    String description = "an http or https address such as " + example;
    String text = text(description);
    if (text == null) {
      return null;
    }
    Matcher parts = Pattern.compile(URL).matcher(text);
    if (!parts.matches() || (parts.group(3) != null && Integer.parseInt(parts.group(3)) > 65_535)) {
      expected(description);
      return null;
    }
    try {
      return new URI(parts.group(1).toLowerCase(Locale.ROOT) + parts.group(2));
    } catch (URISyntaxException e) {
      expected(description);
      return null;
    }
  }

  int integer(int otherwise, int least, int most) {
    return (int) whole(otherwise, least, most, "a whole number from " + least + " to " + most);
  }

  long whole(long otherwise, long least, long most, String description) {
    String text = text(description);
    if (text == null) {
      return otherwise;
    }
    try {
      long number = Long.parseLong(text);
      if (number >= least && number <= most) {
        return number;
      }
      expected(description);
    } catch (NumberFormatException e) {
      expected(description);
    }
    return otherwise;
  }

  double positive(double otherwise) {
    Double number = positiveWithUnit("a number above 0", "");
    return number == null ? otherwise : number;
  }

  /** A number above 0, which the unit may follow. */
  @Nullable Double positiveWithUnit(String description, String unit) {
    String text = text(description);
    if (text == null) {
      return null;
    }
    int end = text.length() - unit.length();
    String digits =
        text.regionMatches(true, end, unit, 0, unit.length())
            ? text.substring(0, end).strip()
            : text;
    if (DECIMAL.matcher(digits).matches() && Double.parseDouble(digits) > 0) {
      return Double.parseDouble(digits);
    }
    expected(description);
    return null;
  }

  /** {@code 10%}, as a fraction. The sign is required: 1 could mean 1% or all. */
  double share(double otherwise) {
    String description = "a percentage above 0% and up to 100%, such as 10%";
    Double percent = positiveWithUnit(description, "%");
    if (percent == null) {
      return otherwise;
    }
    if (percent > 100 || !requireNonNull(text(description)).endsWith("%")) {
      expected(description);
      return otherwise;
    }
    return percent / 100;
  }

  /** All three arguments are written as the file writes them. */
  Duration duration(String otherwise, String least, String most) {
    String description =
        "a duration from " + least + " to " + most + " with its unit, such as " + otherwise;
    String text = text(description);
    if (text != null) {
      try {
        Duration length = Durations.parse(text);
        if (length.compareTo(Durations.parse(least)) >= 0
            && length.compareTo(Durations.parse(most)) <= 0) {
          return length;
        }
        expected(description);
      } catch (IllegalArgumentException e) {
        expected(description);
      }
    }
    return Durations.parse(otherwise);
  }

  Path path(String otherwise) {
    Path path = node == null ? null : toPath();
    return path != null ? path : reading.resolve(otherwise);
  }

  @Nullable Path optionalPath() {
    return isGiven() ? toPath() : null;
  }

  private @Nullable Path toPath() {
    String text = text("a path");
    if (text == null) {
      return null;
    }
    if (text.startsWith("~") || text.startsWith("$") || text.contains("${")) {
      expected("a path written out in full (~ and variables are not expanded)");
      return null;
    }
    try {
      return reading.resolve(text);
    } catch (InvalidPathException e) {
      expected("a path (" + e.getReason() + ")");
      return null;
    }
  }

  /** The items of a list, each of which must match the form. */
  List<String> words(Pattern form, String description) {
    List<String> words = new ArrayList<>();
    for (Value item : items()) {
      String text = item.text(description);
      if (text != null && form.matcher(text).matches()) {
        words.add(text);
      } else if (text != null) {
        item.expected(description + " (write several as [one, two])");
      }
    }
    return List.copyOf(words);
  }

  static String shown(String text) {
    return text.length() > 60 ? text.substring(0, 60) + "..." : text;
  }

  /** A number that may be written as {@code 1e-6}. */
  @Nullable Double scientific(String description, String unit, double least, double most) {
    String text = Objects.requireNonNullElse(text(description), "");
    String digits =
        text.endsWith(unit) ? text.substring(0, text.length() - unit.length()).strip() : text;
    if (SCIENTIFIC.matcher(digits).matches()
        && Double.parseDouble(digits) >= least
        && Double.parseDouble(digits) <= most) {
      return Double.parseDouble(digits);
    }
    expected(description);
    return null;
  }
}
