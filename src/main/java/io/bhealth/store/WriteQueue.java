package io.bhealth.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Statements that wait to be sent. Those of one text are planned once if they go together, so a
 * statement joins its like where nothing in between names any of its tables.
 */
final class WriteQueue {
  private static final Pattern TABLE = Pattern.compile("\\b(?:INTO|UPDATE|FROM|JOIN)\\s+([a-z_]+)");
  private static final int MOST_PASSED = 16;

  private record Group(String text, Set<String> tables, List<BoundSql> statements) {}

  private final List<Group> groups = new ArrayList<>();
  private long bytes;

  void add(BoundSql statement) {
    bytes += statement.size();
    int oldest = Math.max(0, groups.size() - MOST_PASSED);
    for (int like = groups.size() - 1; like >= oldest; like--) {
      Group group = groups.get(like);
      if (group.text.equals(statement.text())) {
        if (groups.subList(like + 1, groups.size()).stream()
            .allMatch(later -> Collections.disjoint(later.tables, group.tables))) {
          group.statements.add(statement);
          return;
        }
        break;
      }
    }
    Set<String> tables =
        TABLE
            .matcher(statement.text())
            .results()
            .map(name -> name.group(1))
            .collect(Collectors.toSet());
    groups.add(new Group(statement.text(), tables, new ArrayList<>(List.of(statement))));
  }

  long bytes() {
    return bytes;
  }

  /** Empties the queue. Each list has one text. */
  List<List<BoundSql>> take() {
    List<List<BoundSql>> all = groups.stream().map(Group::statements).toList();
    groups.clear();
    bytes = 0;
    return all;
  }
}
