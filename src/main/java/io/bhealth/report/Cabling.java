package io.bhealth.report;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.store.Cables;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a host is plugged in, and what its switch ports counted.
 *
 * @param lastSweep null if the poller has examined none
 * @param steps the notable ones, oldest first
 */
public record Cabling(@Nullable Instant lastSweep, List<Cables.Plug> plugs, List<CableStep> steps) {
  /** An error counter's rise at the switch end, between two sweeps. */
  public record SwitchRise(CableStep step, String counter, Delta delta) {}

  static Cabling of(Tables tables, String host, Instant since) {
    Instant last = tables.sweeps().lastExamined().map(SweepRow::time).orElse(null);
    return new Cabling(
        last,
        tables.cables().plugsOf(host),
        last == null ? List.of() : tables.cables().stepsOf(host, since, last));
  }

  public List<SwitchRise> rises() {
    return steps.stream()
        .flatMap(
            step ->
                step.deltas().entrySet().stream()
                    .filter(
                        entry ->
                            entry.getValue().amount() > 0
                                && Counter.roleOf(entry.getKey()).isError())
                    .map(entry -> new SwitchRise(step, entry.getKey(), entry.getValue())))
        .toList();
  }
}
