package io.bhealth.ib;

import io.bhealth.model.PortName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads only the state and rate of known ports, cheaply enough to do every second. */
public final class LinkGlance {
  private final Path root;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();

  public LinkGlance(Path root) {
    this.root = root;
  }

  /**
   * The files' text, to compare with another glance. A file that fails is empty, and one that hangs
   * is left out.
   */
  public Map<String, String> take(Collection<PortName> ports, Duration time)
      throws InterruptedException {
    Map<String, String> texts = new ConcurrentHashMap<>();
    ReadQueue queue = new ReadQueue(inProgress);
    for (PortName port : ports) {
      for (String attribute : List.of("state", "rate")) {
        String file = root + "/" + port.device() + "/ports/" + port.number() + "/" + attribute;
        queue.read(file, text -> texts.put(file, text));
      }
    }
    ReadQueue.drain(List.of(queue), time);
    return Map.copyOf(texts);
  }
}
