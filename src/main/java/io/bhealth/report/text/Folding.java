package io.bhealth.report.text;

import io.bhealth.report.HostRanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Keeps a report on one screen, unless the reader asked for all of it. */
record Folding(boolean all) {
  private static final int LIKE_ITEMS = 3;
  private static final int RANGE_WIDTH = 60;

  /** {@code n[01-04] (4 hosts)}, cut short if the names are scattered. */
  String hosts(Collection<String> names) {
    long count = names.stream().distinct().count();
    return cut(HostRanges.of(names)) + (count == 1 ? "" : " (" + count + " hosts)");
  }

  /** Cuts a list that is separated by commas. */
  String cut(String list) {
    int comma = list.lastIndexOf(',', RANGE_WIDTH - ",...]".length());
    if (all || list.length() <= RANGE_WIDTH || comma < 0) {
      return list;
    }
    String kept = list.substring(0, comma);
    return kept + ",..." + (kept.lastIndexOf('[') > kept.lastIndexOf(']') ? "]" : "");
  }

  /** Whether so many like items are better shown as one, and a count of the rest. */
  boolean folds(int likeItems) {
    return !all && likeItems > LIKE_ITEMS;
  }

  /** The first few lines, and a count of the rest. */
  <T> List<String> first(List<T> items, Function<T, String> line) {
    int shown = folds(items.size() - 1) ? LIKE_ITEMS : items.size();
    List<String> lines = new ArrayList<>(items.subList(0, shown).stream().map(line).toList());
    if (shown < items.size()) {
      lines.add("and " + (items.size() - shown) + " more (--all lists them)");
    }
    return lines;
  }
}
