package io.bhealth.ib;

import io.bhealth.model.PortName;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What describes a port without being judged: its physical state, firmware and the like. */
public final class PortAttributes {
  /** A file, under its adapter's directory or its port's. */
  public enum Attribute {
    FIRMWARE_VERSION("fw_ver", false),
    HCA_TYPE("hca_type", false),
    BOARD_ID("board_id", false),
    NODE_TYPE("node_type", false),
    PHYS_STATE("phys_state", true),
    LINK_LAYER("link_layer", true),
    NETDEV("gid_attrs/ndevs/0", true),
    GID_TYPE("gid_attrs/types/0", true);

    private final String file;
    private final boolean ofPort;

    Attribute(String file, boolean ofPort) {
      this.file = file;
      this.ofPort = ofPort;
    }
  }

  private final Path root;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();

  public PortAttributes(Path root) {
    this.root = root;
  }

  /** Leaves out whatever is missing, empty or not read in time. */
  public Map<PortName, Map<Attribute, String>> read(List<PortName> ports, Duration time)
      throws InterruptedIOException {
    Map<PortName, Map<Attribute, String>> found = new HashMap<>();
    Map<String, ReadQueue> queues = new HashMap<>();
    for (PortName port : ports) {
      Map<Attribute, String> texts = new ConcurrentHashMap<>();
      found.put(port, texts);
      ReadQueue queue = queues.computeIfAbsent(port.device(), unused -> new ReadQueue(inProgress));
      for (Attribute attribute : Attribute.values()) {
        String folder = port.device() + (attribute.ofPort ? "/ports/" + port.number() : "");
        queue.read(
            root + "/" + folder + "/" + attribute.file,
            text -> {
              if (!text.isBlank()) {
                texts.put(attribute, text.strip());
              }
            });
      }
    }
    ReadQueue.readAll(List.copyOf(queues.values()), time);

    return found;
  }
}
