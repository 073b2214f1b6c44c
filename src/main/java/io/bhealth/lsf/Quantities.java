package io.bhealth.lsf;

import io.bhealth.model.Internal;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The figures in LSF's cells. Each is null for a cell that holds none, or one of unknown form. */
public final class Quantities {
  private static final String NUMBER = "(\\d{1,18}(?:\\.\\d{1,18})?(?:e[-+]?\\d{1,2})?)";

  // A star marks a load over its threshold, and a last letter what an estimate rests on.
  private static final Pattern PLAIN = Pattern.compile("\\*?" + NUMBER + " ?[%C]?(?: [AELX])?");
  private static final Pattern SIZE =
      Pattern.compile("(?i)\\*?" + NUMBER + " ?(?:([KMGTPE])(?:B|bytes)?)?");
  private static final Pattern CLOCK =
      Pattern.compile("(\\d{1,9}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d+)?))?(?: ?[AELX])?");
  private static final Pattern SPAN =
      Pattern.compile(NUMBER + " ?(day|hour|minute|second)(?:s|\\(s\\))?,? *");
  private static final Map<String, Integer> SECONDS =
      Map.of("day", 86_400, "hour", 3600, "minute", 60, "second", 1);

  private static final Pattern FIGURE = Pattern.compile(NUMBER + "\\D*");

  private Quantities() {}

  /** The cell's one figure, whatever unit follows it: 15 for {@code 15G}. */
  @Internal
  public static @Nullable Double figure(String cell) {
    Matcher figure = FIGURE.matcher(cell);
    return figure.matches() ? Double.valueOf(figure.group(1)) : null;
  }

  /** A count, a percentage or degrees, as written. */
  public static @Nullable Double number(String cell) {
    Matcher plain = PLAIN.matcher(cell);
    return plain.matches() ? Double.valueOf(plain.group(1)) : null;
  }

  /** A percentage, from 0 to 1. */
  public static @Nullable Double share(String cell) {
    Double percent = number(cell);
    return percent == null ? null : percent / 100;
  }

  public static @Nullable Double watts(String milliwatts) {
    Double number = number(milliwatts);
    return number == null ? null : number / 1000;
  }

  /** In units of 2^20 bytes, which a size without a suffix is in already. */
  public static @Nullable Double megabytes(String cell) {
    Matcher size = SIZE.matcher(cell);
    if (!size.matches()) {
      return null;
    }
    String unit = Objects.requireNonNullElse(size.group(2), "M").toUpperCase(Locale.ROOT);
    return Double.parseDouble(size.group(1)) * Math.pow(1024, "KMGTPE".indexOf(unit) - 1);
  }

  /** From {@code 79}, {@code 79 second(s)}, {@code 1 hours 30 minutes}, h:m or h:m:s. */
  public static @Nullable Double seconds(String cell) {
    Matcher clock = CLOCK.matcher(cell);
    if (clock.matches()) {
      return Double.parseDouble(clock.group(1)) * 3600
          + Double.parseDouble(clock.group(2)) * 60
          + (clock.group(3) == null ? 0 : Double.parseDouble(clock.group(3)));
    }
    Matcher span = SPAN.matcher(cell);
    double sum = 0;
    while (span.lookingAt()) {
      sum += Double.parseDouble(span.group(1)) * SECONDS.getOrDefault(span.group(2), 1);
      if (span.end() == cell.length()) {
        return sum;
      }
      span.region(span.end(), cell.length());
    }
    return number(cell);
  }

  /** The same, where a bare number is minutes. */
  public static @Nullable Double secondsLeft(String cell) {
    Double minutes = number(cell);
    return minutes == null ? seconds(cell) : Double.valueOf(minutes * 60);
  }

  /** 1 if the cell is one that the pattern describes, in any letter case; else 0. */
  public static Function<String, @Nullable Double> is(String regex) {
    Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    return cell -> cell.isEmpty() ? null : Double.valueOf(pattern.matcher(cell).matches() ? 1 : 0);
  }
}
