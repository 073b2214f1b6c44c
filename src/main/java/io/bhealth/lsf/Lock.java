package io.bhealth.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One closure as {@code bhosts -l} shows it: the single comment, or a row of the table of locks.
 *
 * @param id empty for a closure without a lock id
 */
record Lock(String id, String comment) {
  private static final Pattern HEADING = Pattern.compile("(?m)^ *ADMIN ACTION COMMENTS?:?");
  private static final Pattern COLUMNS = Pattern.compile("(?i)\\s*Lock ?Id\\s+Event ?Time\\b");
  private static final Pattern ROW =
      Pattern.compile("\\s*(?:(\\S+)\\s+)??" + Wrapped.TIME + "\\s+\\S+(.*)");

  boolean isOurs(@Nullable String lockId) {
    return id.equals(lockId) || comment.startsWith(Comments.CLOSED);
  }

  static List<Lock> allIn(String hostBlock) {
    List<Lock> locks = new ArrayList<>();
    String[] sections = HEADING.split(hostBlock, -1);
    for (int i = 1; i < sections.length; i++) {
      List<String> lines =
          sections[i]
              .lines()
              .dropWhile(String::isBlank)
              .takeWhile(line -> !line.isBlank())
              .toList();
      if (!lines.isEmpty() && COLUMNS.matcher(lines.get(0)).lookingAt()) {
        rows(lines.subList(1, lines.size())).stream().map(Lock::ofRow).forEach(locks::add);
      } else {
        String text = Wrapped.join(String.join("\n", Wrapped.entries(lines)));
        locks.add(new Lock("", Comments.unquoted(text)));
      }
    }
    return locks;
  }

  /** A row goes on to the next line while its comment's quotes are open. */
  private static List<String> rows(List<String> lines) {
    List<String> rows = new ArrayList<>();
    for (String line : lines) {
      String last = rows.isEmpty() ? "" : rows.get(rows.size() - 1);
      boolean quoteOpen = last.chars().filter(c -> c == '"').count() == 1;
      if (quoteOpen && !ROW.matcher(line).matches()) {
        rows.set(rows.size() - 1, last + line.stripLeading());
      } else {
        rows.add(line);
      }
    }
    return rows;
  }

  /**
   * A row that cannot be read still counts as a lock, and as someone else's unless it has our id.
   */
  private static Lock ofRow(String line) {
    Matcher row = ROW.matcher(line);
    if (!row.matches()) {
      return new Lock(line.strip().split("\\s", 2)[0], "");
    }
    return new Lock(Objects.requireNonNullElse(row.group(1), ""), Comments.unquoted(row.group(2)));
  }
}
