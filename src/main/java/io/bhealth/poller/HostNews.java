package io.bhealth.poller;

import io.bhealth.closing.Incident;
import io.bhealth.config.Config;
import io.bhealth.model.Decision;
import io.bhealth.model.Symptom;
import io.bhealth.model.Urgency;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Cables;
import io.bhealth.store.Decisions.Stored;
import io.bhealth.store.HeldNews;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import io.bhealth.store.NotifiedKeys.Subject;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Announces the decisions that no incident speaks for. A host's go out in the order that they were
 * made.
 */
final class HostNews {
  private final Tables tables;
  private final NotifiedKeys keys;
  private final Config config;
  private final Bulletin bulletin;
  private final Pace pace;
  private final Instant now;

  HostNews(Tables tables, Config config, Bulletin bulletin, Pace pace, Instant now) {
    this.tables = tables;
    this.keys = new NotifiedKeys(tables);
    this.config = config;
    this.bulletin = bulletin;
    this.pace = pace;
    this.now = now;
  }

  void announce() {
    List<Stored> waiting = uncovered();
    while (!waiting.isEmpty()) {
      HeldNews.Backlog before = new HeldNews(tables).backlog();
      announceNext(waiting);
      if (new HeldNews(tables).backlog().equals(before)) {
        return;
      }
      waiting = uncovered();
    }
  }

  /**
   * An incident speaks for its hosts, but whoever was told of a closure by itself is told of the
   * opening.
   */
  private List<Stored> uncovered() {
    List<Stored> uncovered = new ArrayList<>();
    Set<String> hostsWithNews = new HashSet<>();
    for (Stored stored : tables.decisions().unannounced()) {
      Decision decision = stored.decision();
      if (Announcement.isWanted(decision, config)
          && (decision.incident() == null
              || (isOpening(stored)
                  && (hostsWithNews.contains(decision.host())
                      || tables.decisions().followsAnnounced(stored))))) {
        uncovered.add(stored);
        hostsWithNews.add(decision.host());
      } else {
        tables.decisions().markCovered(stored.key());
      }
    }
    return uncovered;
  }

  /** Takes each host's decisions up to where it turns from failing to open, or back. */
  private void announceNext(List<Stored> waiting) {
    List<Stored> failures = new ArrayList<>();
    List<Stored> openings = new ArrayList<>();
    Map<String, Boolean> opening = new HashMap<>();
    Set<String> turned = new HashSet<>();
    for (Stored stored : waiting) {
      String host = stored.decision().host();
      if (opening.computeIfAbsent(host, unused -> isOpening(stored)) != isOpening(stored)) {
        turned.add(host);
      } else if (!turned.contains(host)) {
        (isOpening(stored) ? openings : failures).add(stored);
      }
    }
    announceByCause(withoutThoseJoining(failures));
    if (!openings.isEmpty()) {
      announceOpenings(openings, turned);
    }
  }

  /** A decision may join its host's incident a round later, which then speaks for it. */
  private List<Stored> withoutThoseJoining(List<Stored> failures) {
    Set<String> joining =
        Set.copyOf(new HeldNews(tables).hostsJoining(now.minus(Pace.LONGEST_WAIT)));
    return failures.stream()
        .filter(
            stored ->
                !joining.contains(stored.decision().host())
                    || pace.hasWaited(Pace.LONGEST_WAIT, stored.decision().time()))
        .toList();
  }

  /** After a flood, only the hosts with worse news go on. Each takes its earlier news along. */
  private List<Stored> withoutThoseResting(List<Stored> waiting) {
    Set<Urgency> resting = pace.resting(Kind.HOSTS);
    Set<String> urgent =
        waiting.stream()
            .map(Stored::decision)
            .filter(
                decision -> !resting.contains(Announcement.severityOf(List.of(decision), config)))
            .map(Decision::host)
            .collect(Collectors.toSet());
    return waiting.stream().filter(stored -> urgent.contains(stored.decision().host())).toList();
  }

  /** Each goes under the latest key that waits for its host. */
  private void announceOpenings(List<Stored> openings, Set<String> failingAgain) {
    Map<String, List<String>> awaited = keys.byAwaitedHost();
    Map<String, List<Stored>> byKey = new HashMap<>();
    for (Stored stored : openings) {
      List<String> names = awaited.get(stored.decision().host());
      if (names != null) {
        byKey.computeIfAbsent(names.get(names.size() - 1), unused -> new ArrayList<>()).add(stored);
      }
    }
    Set<Stored> keyless = new LinkedHashSet<>(openings);
    for (Raised key : bulletin.unresolved(Kind.HOSTS)) {
      List<Stored> own = byKey.get(key.name());
      if (own != null) {
        own.forEach(keyless::remove);
        announceUnder(key, own, awaited, failingAgain);
      }
    }
    announceByCause(List.copyOf(keyless));
  }

  /** The key's last hosts resolve it at once, and any others wait for company. */
  private void announceUnder(
      Raised key,
      List<Stored> openings,
      Map<String, List<String>> awaited,
      Set<String> failingAgain) {
    Set<String> hosts = Set.copyOf(hostsOf(openings));
    boolean last =
        awaited.entrySet().stream()
            .allMatch(
                host -> hosts.contains(host.getKey()) || !host.getValue().contains(key.name()));
    Duration wait = Collections.disjoint(hosts, failingAgain) ? Pace.PERIOD : Pace.LONGEST_WAIT;
    if (!last && !pace.hasWaited(wait, openings.get(0).decision().time())) {
      return;
    }
    Announcement news = Announcement.of(tables, decisionsOf(openings), key.subject().at(), config);
    if (last) {
      bulletin.resolve(key.name(), key.subject(), news);
    } else {
      bulletin.update(key, news);
    }
    keys.release(hosts);
    markAnnounced(openings);
  }

  /** They are all failures, or all openings that no key waits for. */
  private void announceByCause(List<Stored> news) {
    List<Stored> waiting = withoutThoseResting(news);
    if (waiting.isEmpty()) {
      return;
    }
    // These may be the first of an incident.
    Set<String> alone = Set.copyOf(tables.incidents().hostsAlone(now.minus(Pace.LONGEST_WAIT)));
    Map<String, List<Cables.Plug>> plugs = tables.cables().plugsOf(Set.copyOf(hostsOf(waiting)));
    List<Incident> causes =
        Incident.among(
            decisionsOf(waiting),
            decision -> switchesOf(decision, plugs.getOrDefault(decision.host(), List.of())));
    if (pace.isFlood(Kind.HOSTS, (int) causes.stream().map(Incident::hosts).distinct().count())) {
      Instant first = waiting.get(0).decision().time();
      if (Collections.disjoint(alone, hostsOf(waiting))
          ? pace.hasSettled(first, waiting.get(waiting.size() - 1).decision().time())
          : pace.hasWaited(Pace.LONGEST_WAIT, first)) {
        send(waiting, causes.size() == 1 ? causes.get(0).behind() : null, true);
      }
      return;
    }
    Duration forCompany = alone.size() > 1 ? Pace.LONGEST_WAIT : Pace.LULL;
    for (Incident cause : causes) {
      if (pace.hasCome(cause::isCompleteAt)
          && (Collections.disjoint(alone, cause.hosts())
              || pace.hasWaited(forCompany, cause.decisions().get(0).time()))) {
        Set<Decision> decisions = Set.copyOf(cause.decisions());
        send(
            waiting.stream().filter(stored -> decisions.contains(stored.decision())).toList(),
            cause.behind(),
            false);
      }
    }
  }

  private void send(List<Stored> told, @Nullable SwitchPort behind, boolean folded) {
    List<String> hosts = hostsOf(told);
    if (hosts.size() == 1 && told.size() > 1) {
      told.forEach(stored -> send(List.of(stored), null, folded));
      return;
    }
    String host = hosts.size() == 1 ? hosts.get(0) : null;
    Symptom.Switch at =
        behind == null || host != null ? null : new Symptom.Switch(behind.guid(), behind.name());
    String key =
        host == null ? bulletin.key("hosts", told.get(0).key()) : bulletin.key("host", host);
    Subject subject =
        new Subject(
            Kind.HOSTS,
            folded,
            List.of(),
            host == null ? Announcement.count(hosts, at) : host,
            host == null ? Announcement.pageOf(at, "/hosts") : "/hosts/" + host,
            host,
            host == null ? hosts : List.of(),
            at);
    Announcement news = Announcement.of(tables, decisionsOf(told), at, config);
    if (isOpening(told.get(0))) {
      bulletin.resolveUnraised(key, subject, news);
    } else {
      bulletin.raise(key, subject, news);
      keys.await(key, told);
    }
    markAnnounced(told);
  }

  private void markAnnounced(List<Stored> told) {
    told.forEach(stored -> tables.decisions().markAnnounced(stored.key()));
  }

  private static List<SwitchPort> switchesOf(Decision decision, List<Cables.Plug> plugs) {
    return plugs.stream()
        .filter(
            plug ->
                plug.port() == null
                    || decision.findings().isEmpty()
                    || decision.findings().stream()
                        .anyMatch(
                            finding ->
                                finding.port() != null
                                    && finding.port().name().equals(plug.port())))
        .map(Cables.Plug::switchPort)
        .toList();
  }

  private static boolean isOpening(Stored stored) {
    return stored.decision().action() == Decision.Action.OPEN;
  }

  private static List<Decision> decisionsOf(List<Stored> stored) {
    return stored.stream().map(Stored::decision).toList();
  }

  private static List<String> hostsOf(List<Stored> stored) {
    return Announcement.hostsOf(decisionsOf(stored));
  }
}
