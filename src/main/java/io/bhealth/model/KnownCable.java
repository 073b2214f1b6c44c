package io.bhealth.model;

import java.time.Instant;
import java.util.List;

/**
 * A cable that came to a port after something was found at it in another.
 *
 * @param arrived when it was first read in this port
 * @param faults never empty; the weightiest first
 */
@Internal
public record KnownCable(PortName port, CableId cable, Instant arrived, List<CableFault> faults) {
  public CableFault weightiest() {
    return faults.get(0);
  }

  /** {@code this cable failed on n01 mlx5_0/1, last on ...}. */
  public String inWords() {
    return "this cable " + weightiest().inWords();
  }
}
