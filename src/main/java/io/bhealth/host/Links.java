package io.bhealth.host;

import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.judge.ExpectedLinks;
import io.bhealth.model.Inventory;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a host remembers of its links.
 *
 * @param inventory as of the latest sample, each port with its best
 * @param acceptedAt when an administrator last had the bests forgotten
 * @param switchManagement by device, for this boot: whether it is an NVSwitch management function
 */
record Links(
    Inventory inventory, @Nullable Instant acceptedAt, Map<String, Boolean> switchManagement) {
  static final Links NONE = new Links(Inventory.NONE, null, Map.of());

  List<PortStatus> ports() {
    return inventory.ports();
  }

  Links afterReboot() {
    return new Links(inventory, acceptedAt, Map.of());
  }

  Links accept(Instant now) {
    return new Links(inventory.accepted(), now, switchManagement);
  }

  /** Reads the ports that are not excluded, under whatever names they have now. */
  Survey survey(Sysfs sysfs, String host, LinkPolicy policy, Duration time) throws IOException {
    Set<String> words = policy.excludedOn(host);
    return sysfs.survey(
        words,
        listed -> ExpectedLinks.toLeaveUnread(words, listed, inventory),
        switchManagement,
        time);
  }

  /** An adapter that is there but does not answer is unknown, never missing. */
  Links after(Survey survey, String host, LinkPolicy policy, Moment now) {
    Inventory seen =
        new Inventory(survey.ports().stream().map(Reading::status).toList(), survey.excluded());
    Inventory resolved = ExpectedLinks.resolve(host, seen, inventory, policy, now);
    List<PortStatus> ports = new ArrayList<>();
    for (PortStatus port : resolved.ports()) {
      if (!survey.switchManagement().getOrDefault(port.name().device(), false)) {
        ports.add(isUnread(port, survey) ? port.withLink(Link.UNKNOWN, null) : port);
      }
    }
    return new Links(
        new Inventory(ports, resolved.excluded()), acceptedAt, survey.switchManagement());
  }

  private static boolean isUnread(PortStatus port, Survey survey) {
    for (String device : survey.unread()) {
      String address = survey.addresses().get(device);
      if (device.equals(port.name().device())
          || (address != null && address.equals(port.pciAddress()))) {
        return true;
      }
    }
    return false;
  }
}
