package io.bhealth.report;

import io.bhealth.evaluator.UnreadEnds;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.SwitchPort;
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
 * @param compared whether there was a sweep before the last, without which no rise can show
 * @param unread the switch ports that the last sweep did not read
 */
public record Cabling(
    @Nullable Instant lastSweep,
    List<Cables.Plug> plugs,
    List<CableStep> steps,
    @Internal boolean compared,
    @Internal List<SwitchPort> unread) {
  /** Of a host whose switch ports were all read. */
  public Cabling(@Nullable Instant lastSweep, List<Cables.Plug> plugs, List<CableStep> steps) {
    this(lastSweep, plugs, steps, lastSweep != null, List.of());
  }

  /** An error counter's rise at the switch end, between two sweeps. */
  public record SwitchRise(CableStep step, String counter, Delta delta) {}

  static Cabling of(Tables tables, String host, Instant since) {
    SweepRow last = tables.sweeps().lastExamined().orElse(null);
    List<Cables.Plug> plugs = tables.cables().plugsOf(host);
    return last == null
        ? new Cabling(null, plugs, List.of())
        : new Cabling(
            last.time(),
            plugs,
            tables.cables().stepsOf(host, since, last.time()),
            tables.sweeps().before(last).isPresent(),
            UnreadEnds.of(tables, host));
  }

  @Internal
  public boolean isRead(Cables.Plug plug) {
    return !unread.contains(plug.switchPort());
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
