package io.bhealth.agent;

import io.bhealth.ib.LinkGlance;
import io.bhealth.model.Link;
import io.bhealth.model.PortName;
import io.bhealth.model.Sample;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Says when a link may have changed since the last sample. */
final class LinkWatch {
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final LinkGlance glance;
  private Map<PortName, Link> sampled = Map.of();
  private Map<String, String> seen = Map.of();

  LinkWatch(Path infinibandPath) {
    this.glance = new LinkGlance(infinibandPath);
  }

  boolean seesChange() throws InterruptedException {
    Map<String, String> before = seen;
    seen = glance.take(sampled.keySet(), PATIENCE);
    return !seen.equals(before);
  }

  /** Watches the sample's ports, which leave out those excluded. */
  void follow(Sample sample) {
    Map<PortName, Link> links = new TreeMap<>();
    sample.ports().forEach(port -> links.put(port.name(), port.status().link()));
    if (!links.isEmpty() && !links.equals(sampled)) {
      sampled = links;
      // The sample may have caught a fault that came and went between two glances.
      forget();
    }
  }

  /** Makes the next glance a change. */
  void forget() {
    seen = Map.of();
  }
}
