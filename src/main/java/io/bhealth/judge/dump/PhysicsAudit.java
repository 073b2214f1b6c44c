package io.bhealth.judge.dump;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.ObservationJudge;
import io.bhealth.judge.SignalPeers;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Observation;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.PortPhysics;
import io.bhealth.model.dump.Remark;
import io.bhealth.model.fabric.FabricEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds a dump's bit-error rates and module readings to the limits that hosts' own go by. */
final class PhysicsAudit {
  private PhysicsAudit() {}

  static List<Remark> of(Dump dump, Function<FabricEnd, Limits> limitsAt) {
    Map<FabricEnd, Link> links = new HashMap<>();
    if (dump.fabric() != null) {
      dump.fabric().ports().forEach(port -> links.put(port.end(), port.link()));
    }
    List<Remark> remarks = new ArrayList<>();
    SignalPeers<PortPhysics> peers = new SignalPeers<>();
    Set<FabricEnd> degraded = new HashSet<>();
    for (PortPhysics port : dump.physics()) {
      Link link = links.getOrDefault(port.end(), Link.UNKNOWN);
      ObservationJudge judge = new ObservationJudge(limitsAt.apply(port.end()));
      for (Observation one : port.readings()) {
        if (one.unit().needsALink() && link.state() == LinkState.DOWN) {
          continue;
        }
        Optional<Finding> finding = judge.judgeReading(one);
        finding.ifPresent(found -> remarks.add(remark(port, found)));
        if (one.signal().equals(Catalogue.RAW_BER)) {
          finding.ifPresent(found -> degraded.add(port.end()));
          SignalPeers.Likeness.of(link, true, port.cable())
              .ifPresent(like -> peers.add(port, like, requireNonNull(one.value())));
        }
      }
    }
    for (SignalPeers.Outlier<PortPhysics> outlier : peers.outliers()) {
      FabricEnd end = outlier.port().end();
      if (!degraded.contains(end) && SignalPeers.isWanted(limitsAt.apply(end))) {
        remarks.add(remark(outlier.port(), outlier.finding("")));
      }
    }
    return remarks;
  }

  private static Remark remark(PortPhysics port, Finding finding) {
    return new Remark(
        finding.kind(),
        port.end(),
        finding.summary(),
        finding.message()
            + (finding.kind() == FindingKind.SIGNAL_DEGRADED
                ? "; that is the average since the counters were last cleared"
                : "")
            + (port.cable() == null ? "" : "; the cable is " + port.cable()));
  }
}
