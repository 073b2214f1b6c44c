package io.bhealth.host;

import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.judge.ExpectedLinks;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Inventory;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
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
 * @param waitingSince when a port last began to wait for a subnet manager; null if none waits
 */
record Links(
    Inventory inventory,
    @Nullable Instant acceptedAt,
    Map<String, Boolean> switchManagement,
    @Nullable Moment waitingSince) {
  static final Links NONE = new Links(Inventory.NONE, null, Map.of(), null);

  List<PortStatus> ports() {
    return inventory.ports();
  }

  Links afterReboot() {
    return new Links(inventory, acceptedAt, Map.of(), waitingSince);
  }

  Links accept(Instant now) {
    return new Links(inventory.accepted(), now, switchManagement, waitingSince);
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
    List<PortName> waiting = waiting(ports);
    return new Links(
        new Inventory(ports, resolved.excluded()),
        acceptedAt,
        survey.switchManagement(),
        waiting.isEmpty()
            ? null
            : waitingSince != null && waiting(ports()).containsAll(waiting) ? waitingSince : now);
  }

  /** Whether the ports that wait for a subnet manager have all had their time by some moment. */
  boolean haveWaitedEnoughAt(Moment moment) {
    return waitingSince != null
        && moment.since(waitingSince).compareTo(LinkJudge.MANAGER_PATIENCE) >= 0;
  }

  /** What is wrong with the links, where a port that has not had its time yet only warns. */
  List<Finding> judge(String host, Moment now) {
    List<Finding> findings = new ArrayList<>();
    for (PortStatus port : ports()) {
      findings.addAll(LinkJudge.judge(host, port, haveWaitedEnoughAt(now)));
    }
    return findings;
  }

  private static List<PortName> waiting(List<PortStatus> ports) {
    List<PortName> names = new ArrayList<>();
    for (PortStatus port : ports) {
      if (port.expected() != null && port.link().state().awaitsManager()) {
        names.add(port.name());
      }
    }
    return names;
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
