package io.bhealth.ib.dump;

import io.bhealth.ib.CounterNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The port counters in a row of {@code PM_INFO} or {@code PM_DELTA}. */
final class PmColumns {
  private static final long OVERFLOWED = -1L;

  /** For each sysfs name, its columns: the wide ones first, since the narrow one fills up. */
  private static final Map<String, List<String>> COLUMNS =
      Stream.of(CounterNames.ERRORS, CounterNames.TRAFFIC)
          .flatMap(names -> names.entrySet().stream())
          .collect(
              Collectors.toMap(
                  Map.Entry::getValue,
                  name ->
                      List.of(name.getKey() + "Extended", name.getKey() + "Ext", name.getKey())));

  private PmColumns() {}

  /** By sysfs name. A counter with no value is absent. */
  static Map<String, Long> read(DumpRow row) {
    Map<String, Long> values = new HashMap<>();
    COLUMNS.forEach(
        (name, columns) -> {
          for (String column : columns) {
            Long value = row.number(column);
            if (value != null && value != OVERFLOWED) {
              values.putIfAbsent(name, value);
            }
          }
        });
    return values;
  }
}
