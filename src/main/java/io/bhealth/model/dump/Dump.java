package io.bhealth.model.dump;

import io.bhealth.model.Internal;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.NoticeReading;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One {@code ibdiagnet2.db_csv}, read to its end.
 *
 * @param digest the file's SHA-256
 * @param stated the time in its header, if it has one
 * @param cleared whether its header shows {@code --clear_congestion_counters}
 * @param sections the row count of each section that was read
 * @param adapterGuids the port GUIDs of adapters' ports
 * @param fabric null unless it has nodes, ports and links. Its time is not set
 * @param reported what ibdiagnet itself found
 */
public record Dump(
    String digest,
    @Nullable Instant stated,
    boolean cleared,
    Map<String, Long> sections,
    List<String> skipped,
    Map<String, Device> devices,
    Map<FabricEnd, String> adapterGuids,
    @Nullable FabricReading fabric,
    List<CounterRow> counters,
    CongestionSettings settings,
    List<Remark> reported,
    @Internal List<PortPhysics> physics) {
  /** One that says nothing of signals and cables. */
  public Dump(
      String digest,
      @Nullable Instant stated,
      boolean cleared,
      Map<String, Long> sections,
      List<String> skipped,
      Map<String, Device> devices,
      Map<FabricEnd, String> adapterGuids,
      @Nullable FabricReading fabric,
      List<CounterRow> counters,
      CongestionSettings settings,
      List<Remark> reported) {
    this(
        digest,
        stated,
        cleared,
        sections,
        skipped,
        devices,
        adapterGuids,
        fabric,
        counters,
        settings,
        reported,
        List.of());
  }

  public List<NoticeReading> noticeReadings(Instant time) {
    return counters.stream()
        .map(
            row ->
                new NoticeReading(
                    row.portGuid(),
                    time,
                    row.values(),
                    cleared || row.values().getOrDefault(CounterRow.CLEAR, 0L) != 0))
        .toList();
  }
}
