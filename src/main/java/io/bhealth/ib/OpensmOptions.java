package io.bhealth.ib;

import io.bhealth.congestion.tuning.Setting;
import io.bhealth.model.Internal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The text of an opensm.conf, read as OpenSM reads it: a {@code name value} on each line, the last
 * of which wins. The file holds the fabric's keys, so no message ever quotes from it.
 */
public final class OpensmOptions {
  private static final String THRESHOLD = "cc_sw_cong_setting_threshold";
  private static final String MARKING_RATE = "cc_sw_cong_setting_marking_rate";
  private static final String INCREASE = "cc_ca_cong_setting_ccti_increase";
  private static final String TIMER = "cc_ca_cong_setting_ccti_timer";
  private static final String SWITCH_MAP = "cc_sw_cong_setting_control_map";
  private static final String LEVEL_MAP = "cc_ca_cong_setting_control_map";
  private static final String VICTIM_MASK = "cc_sw_cong_setting_victim_mask";
  private static final String TABLE = "cc_cct";
  private static final String ENABLED = "congestion_control";
  private static final Map<String, Integer> MOST =
      Map.of(
          THRESHOLD, Setting.MOST_THRESHOLD,
          MARKING_RATE, Setting.MOST_MARKING_RATE,
          INCREASE, Setting.MOST_INCREASE,
          TIMER, Setting.MOST_TIMER,
          SWITCH_MAP, Integer.MAX_VALUE,
          LEVEL_MAP, 0xffff);
  private static final List<String> NVIDIA =
      List.of(
          "mlnx_congestion_control",
          "congestion_control_policy_file",
          "ppcc_algo_dir",
          "cc_key_enable");

  /** The bits of the switches' control map under which threshold and marking rate apply. */
  private static final int MARKING_BITS = 0x14;

  private static final int VICTIM_MASK_BIT = 0x01;
  private static final Pattern MASK = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1,64})\\p{XDigit}*");
  private static final int LEVELS = 16;
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  private static final Pattern WORD = Pattern.compile("[^\\s#]+|#");

  /** Where an option's value stands. */
  private record Place(String option, int line, int start, int end, String value) {}

  private final String text;
  private final List<String> lines;
  private final List<Place> places = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private @Nullable String nvidiaOption;

  /** Takes the file as Latin-1, so that every byte survives. */
  public OpensmOptions(String text) {
    this.text = text;
    this.lines = List.of(text.split("(?<=\n)"));
    for (int line = 0; line < lines.size(); line++) {
      read(line);
    }
  }

  public String text() {
    return text;
  }

  /** Why new values would be unsafe here, or would do nothing. */
  public Optional<String> obstacle() {
    if (nvidiaOption != null) {
      return Optional.of(
          "it has "
              + nvidiaOption
              + ", so this is NVIDIA's subnet manager, whose congestion control does not use upstream OpenSM's tables");
    }
    if (!faults.isEmpty()) {
      return Optional.of(faults.get(0));
    }
    if (!word(ENABLED, "").equals("TRUE")) {
      return Optional.of("congestion control is off: congestion_control is not TRUE, in capitals");
    }
    if ((value(SWITCH_MAP) & MARKING_BITS) != MARKING_BITS) {
      return Optional.of(
          "congestion control is off at the switches: " + SWITCH_MAP + " lacks bit 2 or 4 (0x14)");
    }
    if (value(LEVEL_MAP) == 0) {
      return Optional.of(
          "congestion control is off at the adapters: " + LEVEL_MAP + " names no service level");
    }
    return word(TABLE, "(null)").equals("(null)")
        ? Optional.of("congestion control is off at the adapters: " + TABLE + " has no delays")
        : Optional.empty();
  }

  /**
   * Whether switches mark packets at this port while it waits for credit, as one that faces a slow
   * receiver does. OpenSM ignores a mask that is not hexadecimal, and digits past the 64th.
   */
  @Internal
  public boolean marksWhileWaiting(int port) {
    Matcher mask = MASK.matcher(word(VICTIM_MASK, "0"));
    return appliesVictimMask() && mask.matches() && new BigInteger(mask.group(1), 16).testBit(port);
  }

  /** Whether the switches' control map has the bit under which the mask counts. */
  @Internal
  public boolean appliesVictimMask() {
    return (value(SWITCH_MAP) & VICTIM_MASK_BIT) != 0;
  }

  /** What tuning reads, on the same lines. Keys, comments and all other options are left out. */
  String congestionLines() {
    StringBuilder kept = new StringBuilder();
    for (String line : lines) {
      List<String> words = wordsOf(line).stream().map(MatchResult::group).toList();
      String name = words.isEmpty() ? "" : nameOf(words.get(0));
      if (NVIDIA.contains(name)) {
        kept.append(name);
      } else if (isRead(name)) {
        kept.append(String.join(" ", words));
      }
      kept.append('\n');
    }
    return kept.toString();
  }

  /** A setting as options, for each service level that has congestion control. */
  public Map<String, Integer> optionsFor(Setting setting) {
    return optionsFor(setting, value(LEVEL_MAP));
  }

  /** The same, with bit n of the map for service level n. */
  @Internal
  public static Map<String, Integer> optionsFor(Setting setting, int levelMap) {
    Map<String, Integer> options = new LinkedHashMap<>();
    options.put(THRESHOLD, setting.threshold());
    options.put(MARKING_RATE, setting.markingRate());
    for (int level = 0; level < LEVELS; level++) {
      if ((levelMap >> level & 1) == 1) {
        options.put(INCREASE + " " + level, setting.cctiIncrease());
        options.put(TIMER + " " + level, setting.cctiTimer());
      }
    }
    return options;
  }

  /** An option with no line has OpenSM's default, 0. */
  public Map<String, Integer> valuesOf(Collection<String> options) {
    Map<String, Integer> values = new LinkedHashMap<>();
    options.forEach(option -> values.put(option, value(option)));
    return values;
  }

  public boolean has(Map<String, Integer> values) {
    return valuesOf(values.keySet()).equals(values);
  }

  /** In words, where it does not have these values. */
  String differences(Map<String, Integer> expected) {
    return expected.entrySet().stream()
        .filter(one -> value(one.getKey()) != one.getValue())
        .map(one -> one.getKey() + " is " + value(one.getKey()) + ", not " + one.getValue())
        .collect(Collectors.joining("; "));
  }

  /**
   * Changes the values alone. A line is added where needed, and never removed: OpenSM would keep
   * its value.
   */
  public OpensmOptions with(Map<String, Integer> values) {
    values.forEach(OpensmOptions::validate);
    List<String> edited = new ArrayList<>(lines);
    Map<String, Integer> missing = new LinkedHashMap<>(values);
    for (Place place : places) {
      Integer value = values.get(place.option);
      missing.remove(place.option);
      if (value != null && value != number(place.value)) {
        String line = lines.get(place.line);
        String written =
            place.value.startsWith("0x")
                ? String.format("0x%0" + (place.value.length() - 2) + "x", value)
                : value.toString();
        edited.set(
            place.line, line.substring(0, place.start) + written + line.substring(place.end));
      }
    }
    String ending = text.contains("\r\n") ? "\r\n" : "\n";
    if (!missing.isEmpty() && !text.endsWith("\n")) {
      edited.add(ending);
    }
    missing.forEach((option, value) -> edited.add(option + " " + value + ending));
    return new OpensmOptions(String.join("", edited));
  }

  static void validate(String option, int value) {
    String name = option.replaceFirst(" .*", "");
    String level = option.substring(name.length()).strip();
    boolean perLevel = name.equals(INCREASE) || name.equals(TIMER);
    int most = MOST.getOrDefault(name, 0);
    if (!perLevel && !name.equals(THRESHOLD) && !name.equals(MARKING_RATE)) {
      throw new IllegalArgumentException("tuning may not set " + name);
    }
    if (perLevel == level.isEmpty()) {
      throw new IllegalArgumentException(
          name + " takes " + (perLevel ? "a" : "no") + " service level before its numbers");
    }
    if (perLevel && !level.matches("\\d|1[0-5]")) {
      throw new IllegalArgumentException(
          "there is no service level " + level + ": they are 0 to 15");
    }
    if (value < 0 || value > most) {
      throw new IllegalArgumentException(name + " must be from 0 to " + most + ", not " + value);
    }
  }

  private void read(int line) {
    List<MatchResult> words = wordsOf(lines.get(line));
    if (words.isEmpty()) {
      return;
    }
    String written = words.get(0).group();
    String name = nameOf(written);
    if (NVIDIA.contains(name) && nvidiaOption == null) {
      nvidiaOption = name;
    }
    if (!isRead(name)) {
      return;
    }
    Integer most = MOST.get(name);
    String where = "line " + (line + 1) + ": ";
    if (!written.equals(name)) {
      faults.add(
          where
              + "OpenSM ignores "
              + name
              + (written.startsWith(BYTE_ORDER_MARK)
                  ? " after a byte-order mark"
                  : " unless it is in lower case"));
      return;
    }
    boolean perLevel = name.equals(INCREASE) || name.equals(TIMER);
    int at = perLevel ? 2 : 1;
    int level = perLevel && words.size() > 1 ? number(words.get(1).group()) : 0;
    int value = words.size() == at + 1 ? number(words.get(at).group()) : -1;
    if (most != null && (level < 0 || level >= LEVELS || value < 0 || value > most)) {
      faults.add(
          where
              + name
              + " needs "
              + (perLevel ? "a service level from 0 to 15 and " : "")
              + "a number from 0 to "
              + most);
    } else if (words.size() > at) {
      var word = words.get(at);
      places.add(
          new Place(
              perLevel ? name + " " + level : name, line, word.start(), word.end(), word.group()));
    }
  }

  private static List<MatchResult> wordsOf(String line) {
    return WORD.matcher(line).results().takeWhile(word -> !word.group().equals("#")).toList();
  }

  private static String nameOf(String written) {
    return written.replace(BYTE_ORDER_MARK, "").toLowerCase(Locale.ROOT);
  }

  private static boolean isRead(String name) {
    return MOST.containsKey(name) || List.of(ENABLED, TABLE, VICTIM_MASK).contains(name);
  }

  private String word(String option, String otherwise) {
    return places.stream()
        .filter(place -> place.option.equals(option))
        .map(Place::value)
        .reduce(otherwise, (earlier, later) -> later);
  }

  private int value(String option) {
    return number(word(option, "0"));
  }

  /** Hexadecimal, octal or decimal, as in C; negative if it is none. */
  private static int number(String word) {
    try {
      return Integer.decode(word);
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
