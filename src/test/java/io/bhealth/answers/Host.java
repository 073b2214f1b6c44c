package io.bhealth.answers;

import io.bhealth.lsf.HostEvent;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.ProgramFailure;
import io.bhealth.sim.SimHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A host, as it truly is. */
final class Host {
  private static final int RAILS = 8;
  private static final int HOSTS_PER_LEAF = 12;
  private static final int ETHERNET_SWITCH = -100;

  /** What {@link SimHost#reboot} takes. The kernel has run for the second half. */
  private static final int BOOTING = 2 * Agenda.MINUTE;

  enum Kind {
    CPU("n%03d", 96, 1),
    SHARED("serial%02d", 12, 16),
    GPU("gpu%02d", 16, 1),
    ROCE("eth%02d", 16, 1);

    final String names;
    final int count;
    final int slots;

    Kind(String names, int count, int slots) {
      this.names = names;
      this.count = count;
      this.slots = slots;
    }
  }

  /** LSF's {@code closed_Adm}. */
  record Closure(String comment, boolean byBhealth) {}

  final Site site;
  final Kind kind;
  final String name;
  final SimHost sim;
  final List<Link> links = new ArrayList<>();
  final Reporter reporter;

  /** Whether a transport counter rises whenever it is busy. */
  final boolean resends;

  final boolean hasMlxlink;

  /** Null while {@code mlxlink} and {@code ethtool} work. */
  ProgramFailure programFailure;

  int boots;

  /** Those that hold a slot. */
  final List<Run> runs = new ArrayList<>();

  final List<HostEvent> closureLog = new ArrayList<>();
  Closure closure;

  /** Whether it has a fault that awaits the administrator. */
  boolean broken;

  private boolean on = true;
  private int carriedUntil;

  /** A GPU host has each rail on a leaf of its own, two storage ports and an Ethernet function. */
  Host(Site site, Kind kind, String name, int number, Path directory) {
    this.site = site;
    this.kind = kind;
    this.name = name;
    this.resends = number % 3 == 0;
    this.hasMlxlink = number % 5 == 1;
    int ports = kind == Kind.GPU ? RAILS + 3 : 1;
    this.sim = new SimHost(directory, directory, name, number + 1, ports, Agenda.instant(0));
    if (kind == Kind.GPU) {
      for (int index = 0; index < RAILS + 2; index++) {
        links.add(new Link(this, index, index < RAILS ? 400 : 200, -1 - index));
      }
      sim.port(RAILS + 2).link(100, 4).ethernet();
    } else if (kind == Kind.ROCE) {
      links.add(new Link(this, 0, 400, ETHERNET_SWITCH));
      sim.port(0).roce();
    } else {
      links.add(new Link(this, 0, 400, number / HOSTS_PER_LEAF));
    }
    this.reporter = new Reporter(this, 1 + number * 7 % Agenda.MINUTE);
  }

  List<Link> rails() {
    return kind == Kind.GPU ? links.subList(0, RAILS) : links;
  }

  /** The links that lead to the file system. */
  List<Link> storage() {
    return kind == Kind.GPU ? links.subList(RAILS, RAILS + 2) : links;
  }

  boolean isOn() {
    return on;
  }

  boolean hasRoom() {
    return on && closure == null && runs.size() < kind.slots;
  }

  /** Must come before any change of a counter, a link or a load. */
  void willChange() {
    reporter.expectNews();
    carryUntil(site.agenda.now());
  }

  void carryUntil(int second) {
    if (on && second > carriedUntil) {
      links.forEach(link -> link.carry(second - carriedUntil));
    }
    carriedUntil = Math.max(carriedUntil, second);
  }

  void log(List<String> lines) {
    if (on) {
      willChange();
      lines.forEach(line -> sim.log(Agenda.instant(site.agenda.now()), line));
    }
  }

  /** The adapter that carries no job. */
  String managementAdapter() {
    return kind == Kind.GPU ? sim.port(RAILS + 2).pciAddress() : KernelSays.MANAGEMENT_ADAPTER;
  }

  /** For the stories of the jobs that run here now. */
  void tell(String event) {
    runs.forEach(run -> run.tell(event));
  }

  /** The host dies without warning, and is back after so many seconds. */
  void crash(int seconds) {
    willChange();
    on = false;
    site.batch.hostCrashed(this, seconds);
    site.agenda.after(seconds, this::boot);
  }

  private void boot() {
    int now = site.agenda.now();
    carryUntil(now);
    sim.advance(Duration.between(sim.now(), Agenda.instant(now - BOOTING)));
    sim.reboot();
    links.forEach(Link::powerOn);
    on = true;
    boots++;
    reporter.booted(now - BOOTING / 2);
  }

  void setClosure(Closure next, String comment, boolean byBhealth) {
    closure = next;
    closureLog.add(
        new HostEvent(next != null, byBhealth ? "lsfadmin" : "alice", comment, byBhealth));
  }
}
