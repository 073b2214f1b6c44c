package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Delta;
import io.bhealth.model.LinkChange;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.window.OpenRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the store has of a run with no end, from its first sample to its last. Its window needs no
 * more of the store, so a wide job's can be put together on all cores.
 *
 * @param changes those since its progress
 * @param opened the other runs that began meanwhile
 * @param running whether the last sample is its host's newest; if not, all is a lower bound
 */
record UnendedRun(
    Sample start,
    Sample last,
    RunProgress progress,
    List<LinkChange> changes,
    List<RunRef> opened,
    List<Rise> rises,
    boolean running) {
  RunWindow window() {
    List<PortStatus> statuses = last.statuses();
    PastNames names = new PastNames(statuses);
    List<PortStatus> seen = new ArrayList<>();
    progress
        .plus(names.changes(changes))
        .worstChanges()
        .forEach(
            (name, link) ->
                last.port(name).ifPresent(port -> seen.add(port.status().withLink(link, null))));
    seen.addAll(statuses);
    List<RunRef> neighbours = new ArrayList<>(start.openRuns());
    neighbours.addAll(opened);
    neighbours.addAll(last.openRuns());
    RunWindow window =
        OpenRun.start(requireNonNull(start.event()).run(), start.at(), start.ports())
            .observe(start.observations())
            .renamed(new SamePorts(start.statuses(), statuses))
            .observe(progress.observations())
            .observe(last.observations())
            .observe(seen, names.rises(rises), neighbours)
            .windowTo(last.at(), last.ports());
    return running ? window : asLowerBounds(window);
  }

  private static RunWindow asLowerBounds(RunWindow window) {
    List<PortWindow> ports = new ArrayList<>();
    for (PortWindow port : window.ports()) {
      Map<String, Delta> deltas = new TreeMap<>(port.deltas());
      deltas.replaceAll(
          (counter, delta) -> delta.amount() == 0 ? Delta.UNKNOWN : Delta.of(delta.amount(), true));
      ports.add(new PortWindow(port.status(), port.linkAtStart(), deltas, port.sharedErrors()));
    }
    return window.withPorts(ports);
  }
}
