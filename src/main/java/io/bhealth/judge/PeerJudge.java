package io.bhealth.judge;

import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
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
 * Finds a link that is slower than its like peers, in a job or in the cluster: the ports of the
 * same name on hosts with the same ports. This is all there is to go by for a link that no rule
 * covers and that has never been faster, and it may be the design, so it only warns.
 */
@Internal
public final class PeerJudge {
  private record Likeness(List<PortName> ports, PortName port, boolean infiniband) {}

  private record Peer(String host, PortStatus port, double rateGbps) {}

  private PeerJudge() {}

  static List<Finding> judge(List<HostRun> runs) {
    if (allRatesAreEqual(runs)) {
      return List.of();
    }
    Map<String, List<PortStatus>> hosts = new LinkedHashMap<>();
    runs.forEach(
        run -> hosts.put(run.host(), run.ports().stream().map(PortWindow::status).toList()));
    return judge(hosts, " in the job").stream().map(finding -> finding.inJob(null, true)).toList();
  }

  /** Compares some hosts' ports. {@code where} follows "3 like hosts" in a message. */
  public static List<Finding> judge(Map<String, List<PortStatus>> hosts, String where) {
    Map<Likeness, List<Peer>> groups = new LinkedHashMap<>();
    for (Map.Entry<String, List<PortStatus>> host : hosts.entrySet()) {
      List<PortName> names = host.getValue().stream().map(PortStatus::name).toList();
      for (PortStatus port : host.getValue()) {
        Double rate = port.link().rateGbps();
        if (rate != null && port.link().state().isUp()) {
          groups
              .computeIfAbsent(
                  new Likeness(names, port.name(), port.infiniband()), unused -> new ArrayList<>())
              .add(new Peer(host.getKey(), port, rate));
        }
      }
    }
    return groups.values().stream().flatMap(peers -> slowerThanUsual(peers, where)).toList();
  }

  private static boolean allRatesAreEqual(List<HostRun> runs) {
    Set<@Nullable Double> rates = new HashSet<>();
    runs.forEach(run -> run.ports().forEach(port -> rates.add(port.status().link().rateGbps())));
    return rates.size() < 2;
  }

  private static Stream<Finding> slowerThanUsual(List<Peer> peers, String where) {
    Map.Entry<Double, Long> usual =
        Collections.max(
            peers.stream()
                .collect(Collectors.groupingBy(Peer::rateGbps, Collectors.counting()))
                .entrySet(),
            Map.Entry.<Double, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()));
    return peers.stream()
        .filter(peer -> peer.rateGbps() < usual.getKey() && hasNothingElseToGoBy(peer))
        .map(peer -> finding(peer, Words.number(usual.getKey()), usual.getValue(), where));
  }

  private static boolean hasNothingElseToGoBy(Peer peer) {
    Expectation expected = peer.port().expected();
    return expected == null
        || (expected.source() == Expectation.Source.HISTORY
            && (expected.rateGbps() == null || expected.rateGbps() <= peer.rateGbps()));
  }

  private static Finding finding(Peer peer, String usualRate, long faster, String where) {
    String message =
        "the link runs at "
            + LinkJudge.describe(peer.port().link())
            + ", against "
            + usualRate
            + " Gb/s on "
            + Words.count(faster, "like host")
            + where
            + "; no links rule says which is right";
    return Finding.of(
        FindingKind.LINK_DEGRADED,
        Severity.WARN,
        peer.host(),
        PortId.of(peer.port()),
        Words.number(peer.rateGbps()) + " Gb/s among " + usualRate,
        message);
  }
}
