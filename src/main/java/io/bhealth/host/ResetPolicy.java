package io.bhealth.host;

import io.bhealth.config.HostConfig;
import io.bhealth.ib.Survey;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.model.ResetScope;
import io.bhealth.window.Reading;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses the ports to reset. A reset disturbs every other monitor, so it has to be of use. */
final class ResetPolicy {
  private ResetPolicy() {}

  /** The ports that are due, and that perfquery can reach, each with what to clear. */
  static Map<PortName, ResetScope> due(HostConfig.Reset policy, Survey survey, Occasion occasion) {
    Map<PortName, ResetScope> due = new TreeMap<>();
    if (policy == HostConfig.Reset.NEVER) {
      return due;
    }
    boolean anyError =
        occasion instanceof Occasion.VerifyStart
            || (occasion instanceof Occasion.JobStart && policy == HostConfig.Reset.JOB_START);
    for (Reading port : survey.ports()) {
      boolean reachable =
          port.status().infiniband()
              && port.status().link().state().isUp()
              && survey.lids().containsKey(port.name());
      ResetScope scope = reachable ? needed(port, anyError) : null;
      if (scope != null) {
        due.put(port.name(), scope);
      }
    }
    return due;
  }

  private static @Nullable ResetScope needed(Reading port, boolean anyError) {
    ResetScope scope = null;
    for (Counter counter : Counter.catalogue()) {
      long value = counter.isResettable() ? port.values().getOrDefault(counter.name(), 0L) : 0;
      if (value != 0) {
        boolean pastHalf = Long.compareUnsigned(value, counter.maximum() / 2) > 0;
        if (counter.role() != Counter.Role.WAIT && (pastHalf || anyError)) {
          return ResetScope.ERRORS_AND_WAIT;
        }
        scope = pastHalf ? ResetScope.WAIT : scope;
      }
    }
    return scope;
  }
}
