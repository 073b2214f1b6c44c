package io.bhealth.window;

import io.bhealth.model.ByCounter;
import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A run between its start and its end: the odometer to subtract, and what only the samples along
 * the way can show.
 *
 * @param worst each port with the worst link and PCIe link so far
 * @param sharedErrors by port, the errors that rose while other runs were open too
 * @param observations each gauge's worst reading so far
 */
public record OpenRun(
    RunRef ref,
    Moment start,
    List<PortSample> baseline,
    List<PortStatus> worst,
    List<RunRef> sharedWith,
    Map<PortName, Map<String, Long>> sharedErrors,
    List<Observation> observations) {
  /** A run that has seen no gauge or event. */
  public OpenRun(
      RunRef ref,
      Moment start,
      List<PortSample> baseline,
      List<PortStatus> worst,
      List<RunRef> sharedWith,
      Map<PortName, Map<String, Long>> sharedErrors) {
    this(ref, start, baseline, worst, sharedWith, sharedErrors, List.of());
  }

  public static OpenRun start(RunRef ref, Moment at, List<PortSample> ports) {
    return new OpenRun(
        ref, at, ports, ports.stream().map(PortSample::status).toList(), List.of(), Map.of());
  }

  /**
   * Takes in one later sample.
   *
   * @param open the runs that were open since the sample before
   */
  public OpenRun observe(List<PortStatus> ports, List<Rise> rises, List<RunRef> open) {

    Map<Long, RunRef> others = new TreeMap<>();
    sharedWith.forEach(run -> others.put(run.sequence(), run));
    open.forEach(run -> others.put(run.sequence(), run));
    others.remove(ref.sequence());

    Map<PortName, Map<String, Long>> shared = new TreeMap<>();
    sharedErrors.forEach((port, counters) -> shared.put(port, new TreeMap<>(counters)));
    for (Rise rise : rises) {
      if (rise.runs().size() > 1
          && rise.runs().stream().anyMatch(run -> run.sequence() == ref.sequence())) {
        shared
            .computeIfAbsent(rise.port(), unused -> new TreeMap<>())
            .merge(rise.counter(), rise.amount(), Long::sum);
      }
    }
    return new OpenRun(
        ref,
        start,
        baseline,
        worstOf(worst, ports),
        List.copyOf(others.values()),
        shared,
        observations);
  }

  /**
   * Takes in the gauges that every sample reads, the starting sample's too. The poller keeps the
   * other observations by their times.
   */
  @Internal
  public OpenRun observe(List<Observation> seen) {
    List<Observation> inside =
        seen.stream()
            .filter(
                one ->
                    one.isOfEverySample()
                        && one.at().bootId().equals(start.bootId())
                        && !one.at().since(start).isNegative())
            .toList();
    return new OpenRun(
        ref,
        start,
        baseline,
        worst,
        sharedWith,
        sharedErrors,
        Observation.worstOf(observations, inside));
  }

  /** The run so far, with its ports under the names that they have now. */
  @Internal
  public OpenRun renamed(SamePorts same) {
    return new OpenRun(
        ref,
        start,
        same.samples(baseline),
        same.statuses(worst),
        sharedWith,
        same.rekeyed(sharedErrors),
        same.observations(observations));
  }

  /** The window up to a sample that {@link #observe} has taken in. */
  public RunWindow windowTo(Moment end, List<PortSample> ports) {
    return new RunWindow(
        start, end, windows(worst, baseline, ports, sharedErrors), sharedWith, observations);
  }

  static List<PortStatus> worstOf(List<PortStatus> soFar, List<PortStatus> ports) {
    Map<PortName, PortStatus> worst = new TreeMap<>();
    soFar.forEach(port -> worst.put(port.name(), port));
    ports.forEach(port -> worst.merge(port.name(), port, OpenRun::worse));
    return List.copyOf(worst.values());
  }

  static List<PortWindow> windows(
      List<PortStatus> worst,
      List<PortSample> baseline,
      List<PortSample> ports,
      Map<PortName, Map<String, Long>> sharedErrors) {
    List<PortWindow> windows = new ArrayList<>();
    for (PortStatus status : worst) {
      PortSample first = find(baseline, status);
      windows.add(
          new PortWindow(
              status,
              first.status().link(),
              deltas(first.odometer(), find(ports, status).odometer()),
              sharedErrors.getOrDefault(status.name(), Map.of())));
    }
    return windows;
  }

  /** Each counter's rise between two odometer readings of one port in one epoch. */
  public static Map<String, Delta> deltas(Map<String, Count> start, Map<String, Count> end) {
    if (start instanceof ByCounter<Count> first
        && end instanceof ByCounter<Count> last
        && first.names().equals(last.names())) {
      List<Delta> rises = new ArrayList<>(first.size());
      for (int place = 0; place < first.size(); place++) {
        rises.add(Delta.between(first.at(place), last.at(place)));
      }
      return new ByCounter<>(first.names(), rises);
    }
    Map<String, Delta> deltas = new TreeMap<>();
    start.forEach((name, count) -> deltas.put(name, Delta.between(count, end.get(name))));
    end.keySet().forEach(name -> deltas.putIfAbsent(name, Delta.UNKNOWN));
    return deltas;
  }

  private static PortSample find(List<PortSample> ports, PortStatus wanted) {
    for (PortSample port : ports) {
      if (port.name().equals(wanted.name())) {
        return port;
      }
    }
    return new PortSample(wanted.withLink(Link.UNKNOWN, null), Map.of());
  }

  private static PortStatus worse(PortStatus before, PortStatus now) {
    if (now.link().state() == LinkState.UNKNOWN) {
      return before;
    }
    // A port that was unused or unread so far has shown nothing to hold against it.
    boolean nothingSeen = !before.isInUse() || before.link().state() == LinkState.UNKNOWN;
    PortStatus worse = nothingSeen || now.link().isWorseThan(before.link()) ? now : before;
    Pcie earlier = before.pcie();
    Pcie later = now.pcie();
    return worse.withLink(
        worse.link(),
        earlier == null || (later != null && later.isBelow(earlier)) ? later : earlier);
  }
}
