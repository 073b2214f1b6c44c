package io.bhealth.judge;

import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Severity;
import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a link that is slower than its like peers: the ports of the same name on hosts with the
 * same ports. This is all there is to go by for a link that no rule covers and that has never been
 * faster, and it may be the design, so it only warns.
 */
@Internal
public final class PeerJudge {
  private record Likeness(List<PortName> ports, PortName port, boolean infiniband) {}

  /** Only a suspect can get a finding; the others are there to be compared with. */
  private record Peer(String host, PortId port, Link link, double rateGbps, boolean suspect) {}

  private final Map<Likeness, List<Peer>> peers = new LinkedHashMap<>();

  static List<Finding> judge(List<HostRun> runs) {
    if (allRatesAreEqual(runs)) {
      return List.of();
    }
    PeerJudge judge = new PeerJudge();
    runs.forEach(
        run -> judge.add(run.host(), run.ports().stream().map(PortWindow::status).toList(), false));
    return judge.peers.values().stream()
        .flatMap(like -> slowerThanUsual(like, 0, " in the job"))
        .map(finding -> finding.inJob(null, true))
        .toList();
  }

  /** Adds a host, whose links may have been accepted as they are. */
  public void add(String host, List<PortStatus> ports, boolean accepted) {
    List<PortName> names = ports.stream().map(PortStatus::name).toList();
    for (PortStatus port : ports) {
      Double rate = port.link().rateGbps();
      if (rate != null && port.link().state().isUp()) {
        peers
            .computeIfAbsent(
                new Likeness(names, port.name(), port.infiniband()), unused -> new ArrayList<>())
            .add(
                new Peer(
                    host,
                    PortId.of(port),
                    port.link(),
                    rate,
                    !accepted && hasNothingElseToGoBy(port, rate)));
      }
    }
  }

  /**
   * Compares hosts that no job has brought together, and so asks more. The faster ones have to be a
   * majority. Hosts whose names differ only in their numbers are compared among themselves, since a
   * site's other kinds of host may well be faster.
   */
  public List<Finding> acrossCluster() {
    List<Finding> findings = new ArrayList<>();
    for (List<Peer> like : peers.values()) {
      if (like.stream().mapToDouble(Peer::rateGbps).distinct().count() == 1) {
        continue;
      }
      Set<String> alone = new HashSet<>();
      for (List<Peer> series :
          like.stream()
              .collect(
                  Collectors.groupingBy(
                      peer -> HostNames.shortName(peer.host()).replaceAll("\\d+", "0")))
              .values()) {
        slowerThanUsual(series, series.size() / 2, "").forEach(findings::add);
        if (series.size() == 1) {
          alone.add(series.get(0).host());
        }
      }
      slowerThanUsual(like, like.size() / 2, "")
          .filter(finding -> alone.contains(finding.host()))
          .forEach(findings::add);
    }
    return findings;
  }

  private static boolean allRatesAreEqual(List<HostRun> runs) {
    Set<@Nullable Double> rates = new HashSet<>();
    runs.forEach(run -> run.ports().forEach(port -> rates.add(port.status().link().rateGbps())));
    return rates.size() < 2;
  }

  private static Stream<Finding> slowerThanUsual(List<Peer> peers, int tooFew, String where) {
    Map.Entry<Double, Long> usual =
        Collections.max(
            peers.stream()
                .collect(Collectors.groupingBy(Peer::rateGbps, Collectors.counting()))
                .entrySet(),
            Map.Entry.<Double, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()));
    return peers.stream()
        .filter(
            peer -> usual.getValue() > tooFew && peer.suspect() && peer.rateGbps() < usual.getKey())
        .map(peer -> finding(peer, Words.number(usual.getKey()), usual.getValue(), where));
  }

  private static boolean hasNothingElseToGoBy(PortStatus port, double rateGbps) {
    Expectation expected = port.expected();
    return expected == null
        || (expected.source() == Expectation.Source.HISTORY
            && (expected.rateGbps() == null || expected.rateGbps() <= rateGbps));
  }

  private static Finding finding(Peer peer, String usualRate, long faster, String where) {
    String message =
        "the link runs at "
            + LinkJudge.describe(peer.link())
            + ", against "
            + usualRate
            + " Gb/s on "
            + Words.count(faster, "comparable host")
            + where
            + "; no links rule says which is right";
    return Finding.of(
        FindingKind.LINK_DEGRADED,
        Severity.WARN,
        peer.host(),
        peer.port(),
        Words.number(peer.rateGbps()) + " Gb/s among " + usualRate,
        message);
  }
}
