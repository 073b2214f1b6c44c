package io.bhealth.host;

import io.bhealth.config.HostConfig;
import io.bhealth.ib.Survey;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.window.Reading;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the ports to reset. A reset disturbs every other monitor, so it has to be of use. */
final class ResetPolicy {
  private ResetPolicy() {}

  /** The LID of each port that is due, and that perfquery can reach. */
  static Map<PortName, Integer> due(HostConfig.Reset policy, Survey survey, Occasion occasion) {
    Map<PortName, Integer> due = new TreeMap<>();
    if (policy == HostConfig.Reset.NEVER) {
      return due;
    }
    boolean anyError =
        occasion instanceof Occasion.VerifyStart
            || (occasion instanceof Occasion.JobStart && policy == HostConfig.Reset.JOB_START);
    for (Reading port : survey.ports()) {
      Integer lid = survey.lids().get(port.name());
      boolean reachable = port.status().infiniband() && port.status().link().state().isUp();
      if (reachable && lid != null && needsReset(port, anyError)) {
        due.put(port.name(), lid);
      }
    }
    return due;
  }

  private static boolean needsReset(Reading port, boolean anyError) {
    for (Counter counter : Counter.catalogue()) {
      long value = port.values().getOrDefault(counter.name(), 0L);
      if (counter.isResettable() && value != 0) {
        boolean pastHalf = Long.compareUnsigned(value, counter.maximum() / 2) > 0;
        if (pastHalf || (anyError && counter.role() != Counter.Role.WAIT)) {
          return true;
        }
      }
    }
    return false;
  }
}
