package io.bhealth.answers;

import io.bhealth.model.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One dispatch of a job, with the truth about what it met. */
final class Run {
  private static final int MOST_TOLD = 6;

  /** What can make a run hard to answer for. */
  enum Mishap {
    SHARED_HOST,
    LOST_PRE_EXEC,
    LOST_POST_EXEC,
    LATE_POST_EXEC,
    REBOOT,
    SILENT_HOST,
    REFUSED,
    OWN_CRASH,
    CONGESTION,
    PAUSE_TIME,
    MANAGEMENT_ADAPTER_FAILS,
    RECOVERED_TIMEOUT,
    REFUSED_COMMANDS,
    SLOT_POWER,
    CORRECTED_PCIE_ERRORS,
    FORGED_LINES,
    SHARED_COMMAND_TIMEOUT,
    LOST_RECORDS,
    HIGH_RAW_BER,
    CLEARED_MLXLINK,
    FAILING_PROGRAMS
  }

  /** What kills a rank, and is not the network. */
  enum Killer {
    XID,
    OUT_OF_MEMORY,
    MACHINE_CHECK
  }

  record Contact(Fault fault, Link link) {}

  final Job job;
  final List<Host> hosts;
  final int start;
  final Set<Mishap> mishaps = EnumSet.noneOf(Mishap.class);
  final List<Host> crashed = new ArrayList<>();

  /** When LSF took it for over; null until then. */
  Integer end;

  /** Null unless one of its ranks was killed. */
  Killer killer;

  /** Each fault on a link of its hosts while its program ran, with the errors that it made. */
  private final Map<Contact, Long> contacts = new LinkedHashMap<>();

  private final List<String> events = new ArrayList<>();
  private final Agenda agenda;
  private boolean working;

  Run(Job job, List<Host> hosts, Agenda agenda) {
    this.job = job;
    this.hosts = hosts;
    this.agenda = agenda;
    this.start = agenda.now();
  }

  /** Whether its program runs: not before the hooks are done, nor once it has died. */
  boolean isWorking() {
    return working;
  }

  void setWorking(boolean now) {
    if (working != now) {
      hosts.forEach(Host::willChange);
      working = now;
      for (Host host : hosts) {
        host.links.forEach(link -> link.standingFaults().forEach(fault -> meet(fault, link, 0)));
      }
    }
  }

  /** The links on which its ranks talk. A job of one rail has the first. */
  List<Link> railsOn(Host host) {
    return switch (job.rails) {
      case ALL -> host.rails();
      case ONE -> host.rails().subList(0, 1);
      case NONE -> List.of();
    };
  }

  double loadOn(Link link) {
    return working ? demandOn(link) : 0;
  }

  /** A link that is down counts as used by the job that would have sent on it. */
  boolean uses(Link link) {
    return demandOn(link) > 0;
  }

  private double demandOn(Link link) {
    return (railsOn(link.host).contains(link) ? job.railLoad : 0)
        + (link.host.storage().contains(link) ? job.storageLoad : 0);
  }

  void meet(Fault fault, Link link, long errors) {
    if (working) {
      contacts.merge(new Contact(fault, link), errors, Long::sum);
    }
  }

  /** The kinds of the faults on links that it used, or on the others of its hosts. */
  List<Fault.Kind> faults(boolean used) {
    return contacts.keySet().stream()
        .filter(contact -> uses(contact.link()) == used)
        .map(contact -> contact.fault().kind)
        .toList();
  }

  boolean wasTouched() {
    return !faults(true).isEmpty();
  }

  void noteSilence(Host host) {
    note(Mishap.SILENT_HOST, host.name + " does not report");
  }

  void note(Mishap mishap, String event) {
    mishaps.add(mishap);
    tell(event);
  }

  void tell(String event) {
    events.add(Agenda.clock(agenda.now()) + " " + event);
  }

  String story() {
    List<String> met =
        contacts.entrySet().stream()
            .sorted(Comparator.comparing(contact -> !uses(contact.getKey().link())))
            .map(contact -> story(contact.getKey(), contact.getValue()))
            .toList();
    return "%s to %s on %s%s%s%s"
        .formatted(
            Agenda.clock(start),
            Agenda.clock(end),
            some(hosts.stream().map(host -> host.name).toList()),
            mishaps.contains(Mishap.SHARED_HOST) ? ", shared" : "",
            met.isEmpty() ? "" : " [" + some(met) + "]",
            events.isEmpty() ? "" : " (" + some(events) + ")");
  }

  private String story(Contact contact, long errors) {
    return "%s on %s %s since %s%s"
        .formatted(
            Labels.of(contact.fault().kind),
            uses(contact.link()) ? "USED" : "unused",
            contact.link().name(),
            Agenda.clock(contact.fault().onset),
            errors == 0 ? "" : ": " + errors + " symbol errors");
  }

  private static String some(List<String> items) {
    return items.size() <= MOST_TOLD
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, MOST_TOLD))
            + " and "
            + (items.size() - MOST_TOLD)
            + " more";
  }
}
