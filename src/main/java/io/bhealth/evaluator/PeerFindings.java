package io.bhealth.evaluator;

import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.PeerJudge;
import io.bhealth.judge.SignalPeerJudge;
import io.bhealth.model.Batches;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortStatus;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The links that are slower than their like peers, or have a far poorer signal. For speed, groups
 * are compared each within itself.
 */
@Internal
public final class PeerFindings {
  private static final int HOSTS_IN_MEMORY = 500;

  private PeerFindings() {}

  /** Reads each host's newest sample. One that is damaged is no peer. */
  public static List<Finding> judge(
      Tables tables, List<HostRow> hosts, HostJudge judge, ClosingPolicy policy) {
    Map<String, PeerJudge> byGroup = new TreeMap<>();
    SignalPeerJudge signals = judge.signalPeers();
    for (List<HostRow> batch : Batches.of(hosts, HOSTS_IN_MEMORY)) {
      tables.samples().readAhead(batch.stream().map(HostRow::newest));
      for (HostRow host : batch) {
        String group = policy.groupOf(host.name()).map(ClosingPolicy.Group::name).orElse("");
        tables
            .samples()
            .newestOf(host)
            .ifPresent(
                newest -> {
                  List<PortStatus> ports =
                      judge.ports(newest).stream().filter(PortStatus::isInUse).toList();
                  byGroup
                      .computeIfAbsent(group, unused -> new PeerJudge())
                      .add(host.name(), ports, newest.acceptedAt() != null);
                  signals.add(newest, ports);
                });
      }
    }
    return Stream.concat(
            byGroup.values().stream().flatMap(group -> group.acrossCluster().stream()),
            signals.findings().stream())
        .toList();
  }

  public static void write(Tables tables, List<Finding> findings) {
    StoredFindings.write(tables, Facts.Fact.PEER_FINDINGS, findings);
  }

  /** Adds them to some hosts' findings, but for a link that has a like finding of its own. */
  static void addTo(Tables tables, Map<String, HostAssessment> hosts) {
    for (Finding odd : StoredFindings.read(tables, Facts.Fact.PEER_FINDINGS)) {
      hosts.computeIfPresent(
          odd.host(),
          (name, host) ->
              Stream.concat(host.health().findings().stream(), host.health().spentFaults().stream())
                      .anyMatch(own -> supersedes(own, odd))
                  ? host
                  : host.plus(odd));
    }
  }

  private static boolean supersedes(Finding own, Finding odd) {
    return (odd.kind().isLinkState() ? own.kind().isLinkState() : own.kind() == odd.kind())
        && Objects.equals(own.port(), odd.port());
  }
}
