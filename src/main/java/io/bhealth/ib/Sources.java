package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads every {@link Source} within a deadline. Use one instance from one thread at a time. */
@Internal
public final class Sources {
  public static final List<Source> ALL =
      List.of(new Temperatures(), new PcieErrors(), new Carrier());

  /** The ports' readings with the sources' counters among them, and the gauges and new events. */
  public record Found(List<Reading> ports, List<Observation> observations) {}

  private final Path root;
  private final List<Source> sources;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();

  public Sources(Path root, List<Source> sources) {
    this.root = root;
    this.sources = sources;
  }

  /** {@code ports} are the survey's, with what is expected of them. */
  public Found read(Survey survey, List<PortStatus> ports, Moment now, Duration time)
      throws InterruptedIOException {
    List<Probe.Adapter> inUse = new ArrayList<>();
    for (PortStatus port : ports) {
      if (port.isInUse()) {
        inUse.add(new Probe.Adapter(port, root + "/" + port.name().device() + "/device"));
      }
    }
    Probe probe = new Probe(inUse, adapters(ports), now, inProgress);
    for (Source source : sources) {
      source.read(probe);
    }
    ReadQueue.readAll(probe.queues(), time);
    return probe.found(survey.ports());
  }

  /**
   * A port that is down or missing stays in use, so an adapter's signals do not move to its other
   * port and count again.
   */
  private List<Probe.Adapter> adapters(List<PortStatus> ports) {
    Set<String> seen = new HashSet<>();
    List<Probe.Adapter> adapters = new ArrayList<>();
    for (PortStatus port : ports) {
      String device = port.name().device();
      String address = port.pciAddress();
      if (port.isInUse()
          && seen.add(address == null ? device : SysfsText.slot(address))
          && port.link().state() != LinkState.UNKNOWN) {
        adapters.add(new Probe.Adapter(port, root + "/" + device + "/device"));
      }
    }
    return adapters;
  }
}
