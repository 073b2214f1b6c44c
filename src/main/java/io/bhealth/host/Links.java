package io.bhealth.host;

import io.bhealth.ib.Survey;
import io.bhealth.judge.ExpectedLinks;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a host remembers of its links.
 *
 * @param ports as of the latest sample, each with its best
 * @param acceptedAt when an administrator last had the bests forgotten
 * @param switchManagement by device, for this boot: whether it is an NVSwitch management function
 */
record Links(
    List<PortStatus> ports, @Nullable Instant acceptedAt, Map<String, Boolean> switchManagement) {
  static final Links NONE = new Links(List.of(), null, Map.of());

  Links afterReboot() {
    return new Links(ports, acceptedAt, Map.of());
  }

  Links accept(Instant now) {
    return new Links(List.of(), now, switchManagement);
  }

  /** An adapter that is there but does not answer is unknown, never missing. */
  Links after(Survey survey, String host, LinkPolicy policy) {
    List<PortStatus> seen = survey.ports().stream().map(Reading::status).toList();
    List<PortStatus> resolved = new ArrayList<>();
    for (PortStatus port : ExpectedLinks.resolve(host, seen, ports, policy)) {
      String device = port.name().device();
      if (!survey.switchManagement().getOrDefault(device, false)) {
        resolved.add(survey.unread().contains(device) ? port.withLink(Link.UNKNOWN, null) : port);
      }
    }
    return new Links(resolved, acceptedAt, survey.switchManagement());
  }
}
