package io.bhealth.model.verify;

import io.bhealth.model.Internal;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A verification as its host reports it, once at its start and once, whole, at its end.
 *
 * @param sequence that of the record which began it
 * @param result null in that record
 */
public record Verification(long sequence, Trial trial, @Nullable Result result) {
  /** The window is measured on the host's odometer and uptime. */
  public record Result(RunWindow window, LoadEnd load) {
    /** The ports in use. */
    public List<PortWindow> ports() {
      return window.ports().stream().filter(port -> port.status().isInUse()).toList();
    }
  }

  /** The ports that have to prove themselves; none until there is a result. */
  @Internal
  public List<PortWindow> tried() {
    return result == null
        ? List.of()
        : result.window().ports().stream().filter(port -> trial.tries(port.status())).toList();
  }
}
