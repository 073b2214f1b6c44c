package io.bhealth.evaluator;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.HostAssessment;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Facts;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The hosts' cables whose switch end the last examined sweep did not read. */
@Internal
public final class UnreadEnds {
  private UnreadEnds() {}

  /** Takes a sweep's steps at the switch end. */
  public static void write(Tables tables, Sweep sweep, List<CableStep> steps) {
    StoredFindings.write(
        tables,
        Facts.Fact.UNREAD_ENDS,
        steps.stream()
            .filter(step -> step.host() != null)
            .flatMap(step -> CableJudge.unread(step, sweep).stream())
            .toList());
  }

  public static List<SwitchPort> of(Tables tables, String host) {
    return read(tables).stream()
        .filter(unread -> host.equals(unread.host()))
        .flatMap(unread -> Stream.ofNullable(unread.cable()))
        .map(Cable::switchPort)
        .toList();
  }

  /** Once sweeps have stopped for a day, every host is judged by its own end alone. */
  static void addTo(Tables tables, Map<String, HostAssessment> hosts, Instant now) {
    List<Finding> findings = read(tables);
    if (!findings.isEmpty()
        && tables.sweeps().lastExamined().stream()
            .anyMatch(sweep -> sweep.time().plus(CounterJudge.MEMORY).isAfter(now))) {
      findings.forEach(
          unread -> hosts.computeIfPresent(unread.host(), (name, host) -> host.plus(unread)));
    }
  }

  private static List<Finding> read(Tables tables) {
    return StoredFindings.read(tables, Facts.Fact.UNREAD_ENDS);
  }
}
