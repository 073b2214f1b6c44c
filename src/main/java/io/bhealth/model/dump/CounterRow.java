package io.bhealth.model.dump;

import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.NoticeReading;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An adapter port's row of {@code CC_HCA_STATISTICS_QUERY}.
 *
 * @param values unsigned, by the names in {@link #COLUMNS}; one with no value is absent
 */
public record CounterRow(FabricEnd end, String portGuid, Map<String, Long> values) {
  public static final String CLEAR = "clear";

  public static final List<String> COLUMNS =
      Stream.of(List.of(CLEAR), NoticeReading.COUNTERS, List.of("timestamp", "accumulators_period"))
          .flatMap(List::stream)
          .toList();
}
