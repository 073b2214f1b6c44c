package io.bhealth.ib.dump;

import io.bhealth.model.Counter;
import io.bhealth.model.FindingKind;
import io.bhealth.model.dump.Remark;
import io.bhealth.model.fabric.FabricEnd;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What ibdiagnet found itself: its {@code ERRORS_*} and {@code WARNINGS_*}, and {@code PM_DELTA}.
 */
final class ReportSections {
  private static final int MOST_A_SECTION = 100;
  private static final int MOST_IN_ALL = 5_000;
  private static final int LONGEST_TEXT = 500;

  private static final Pattern ABOUT_A_KEY = Pattern.compile("key", Pattern.CASE_INSENSITIVE);
  private static final Pattern ANY_NUMBER =
      Pattern.compile("(?:0[xX])?\\p{XDigit}*\\d\\p{XDigit}*|0[xX]\\p{XDigit}+");

  /** The first that matches the names of the section and the event. */
  private static final List<Map.Entry<Pattern, FindingKind>> KINDS =
      List.of(
          Map.entry(Pattern.compile("RETRIEV|NOT_RESPOND"), FindingKind.UNMEASURED),
          Map.entry(Pattern.compile("(?<![A-Z])BER(?![A-Z])"), FindingKind.PHYSICAL_ERRORS),
          Map.entry(Pattern.compile("LINK.*(SPEED|WIDTH)"), FindingKind.LINK_DEGRADED));

  private final List<Remark> remarks = new ArrayList<>();
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private final Map<String, Long> leftOut = new LinkedHashMap<>();

  Optional<Consumer<DumpRow>> taker(String section) {
    if (section.equals("PM_DELTA")) {
      return Optional.of(this::delta);
    }
    boolean messages = section.startsWith("ERRORS_") || section.startsWith("WARNINGS_");
    return messages ? Optional.of(this::message) : Optional.empty();
  }

  List<Remark> remarks() {
    List<Remark> all = new ArrayList<>(remarks);
    leftOut.forEach(
        (section, count) ->
            all.add(
                new Remark(
                    FindingKind.DIAGNOSTIC,
                    null,
                    section,
                    section + " has " + count + " more: see the file")));
    return all;
  }

  private void message(DumpRow row) {
    if (!hasRoom(row)) {
      return;
    }
    String event = cut(row.text("EventName"));
    String names = row.section() + " " + event.toUpperCase(Locale.ROOT);
    String text = cut(row.text("Summary"));
    if (ABOUT_A_KEY.matcher(names + text).find()) {
      text = ANY_NUMBER.matcher(text).replaceAll("*");
    }
    FindingKind kind =
        KINDS.stream()
            .filter(entry -> entry.getKey().matcher(names).find())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(FindingKind.DIAGNOSTIC);
    Long node = row.number("NodeGUID");
    FabricEnd end =
        node == null || node == 0
            ? null
            : row.number("PortNum") == null ? new FabricEnd(row.guid("NodeGUID"), 0) : row.end();
    remarks.add(new Remark(kind, end, event, "ibdiagnet reports " + names.strip() + ": " + text));
  }

  /**
   * The dump does not say how far apart its two samples are, so no limit applies: any rise is told.
   */
  private void delta(DumpRow row) {
    new TreeMap<>(PmColumns.read(row))
        .forEach(
            (counter, rise) -> {
              Counter.Role role = Counter.roleOf(counter);
              if (rise != 0 && role.canClose() && hasRoom(row)) {
                String amount = Long.toUnsignedString(rise);
                remarks.add(
                    new Remark(
                        role.kind(),
                        row.end(),
                        counter + " " + amount,
                        counter
                            + " rose by "
                            + amount
                            + " between ibdiagnet's two samples (1 s apart by default), under unknown load"));
              }
            });
  }

  private boolean hasRoom(DumpRow row) {
    if (counts.merge(row.section(), 1L, Long::sum) <= MOST_A_SECTION
        && remarks.size() < MOST_IN_ALL) {
      return true;
    }
    leftOut.merge(row.section(), 1L, Long::sum);
    return false;
  }

  private static String cut(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
  }
}
