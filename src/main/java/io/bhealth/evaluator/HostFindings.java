package io.bhealth.evaluator;

import io.bhealth.closing.Closure;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.HostHealth;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.OurClosure;
import io.bhealth.model.Batches;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PastNames;
import io.bhealth.store.Facts;
import io.bhealth.store.HostLoader;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Hosts' findings: judged for the poller to store, and read back for everyone else. */
@Internal
public final class HostFindings {
  private static final int HOSTS_IN_MEMORY = 500;

  private final Tables tables;
  private final HostJudge judge;
  private final Instant now;

  public HostFindings(Tables tables, HostJudge judge, Instant now) {
    this.tables = tables;
    this.judge = judge;
    this.now = now;
  }

  /**
   * Judges hosts. One that cannot be judged is unknown, and holds up no other.
   *
   * @param witness is shown each of the others' evidence with its result
   */
  public Map<String, HostAssessment> judge(
      List<HostRow> hosts, BiConsumer<HostEvidence, HostHealth> witness) {
    Map<String, HostAssessment> judged = new LinkedHashMap<>();
    for (List<HostRow> batch : Batches.of(hosts, HOSTS_IN_MEMORY)) {
      HostLoader loader = new HostLoader(tables, judge.errorSpan(), batch);
      for (HostRow host : batch) {
        judged.put(
            host.name(),
            Contained.attempt(
                () -> {
                  HostEvidence evidence = loader.load(host);
                  HostAssessment assessment = withoutEndedJobs(host, assess(host, evidence));
                  witness.accept(evidence, assessment.health());
                  return assessment;
                },
                problem -> HostAssessment.unknown(host.name(), problem.message())));
      }
    }
    return judged;
  }

  /**
   * The stored findings, with silence added. Evidence that no poller has seen yet is judged now.
   */
  public Map<String, HostAssessment> read(List<HostRow> hosts) {
    Map<String, HostAssessment> known =
        tables.judgements().ofHosts(hosts.size() == 1 ? hosts.get(0).name() : null);
    known.putAll(
        judge(hosts.stream().filter(HostRow::attention).toList(), (evidence, health) -> {}));
    Duration silentAfter =
        tables
            .facts()
            .find(Facts.Fact.SILENT_AFTER)
            .map(Duration::parse)
            .orElseGet(() -> Duration.between(judge.heardSince(now), now));
    Function<HostRow, Optional<Finding>> stopped = StoppedAgents.read(tables, now);
    for (HostRow host : hosts) {
      HostAssessment stored = known.getOrDefault(host.name(), HostAssessment.SOUND);
      Instant heard = HostEvidence.heard(host.time(), host.received(), stored.prompt());
      known.put(
          host.name(),
          HostJudge.silence(host.name(), heard, now, silentAfter)
              .or(() -> stopped.apply(host))
              .map(stored::plus)
              .orElse(stored));
    }
    PeerFindings.addTo(tables, known);
    UnreadEnds.addTo(tables, known, now);
    return known;
  }

  /** A host takes a run whose post-exec was lost for open. */
  private HostAssessment withoutEndedJobs(HostRow host, HostAssessment found) {
    if (found.health().jobs().isEmpty()) {
      return found;
    }
    Instant arose =
        Collections.min(
            found.health().failures().stream()
                .map(
                    failure -> failure.evidence() == null ? host.time() : failure.evidence().from())
                .toList());
    return found.withoutJobs(tables.sampledRuns().overBy(host.name(), arose));
  }

  private HostAssessment assess(HostRow host, HostEvidence evidence) {
    if (host.standing().closure() != Closure.OURS) {
      return judge.assess(evidence, OurClosure.NONE, now);
    }
    return judge.assess(
        evidence,
        new OurClosure(
            tables.decisions().since(Instant.EPOCH, host.name(), 1).stream()
                .findFirst()
                .map(new PastNames(evidence.newest().statuses())::decision),
            tables.closureNotes().of(host.name()).unseen(),
            tables.verifications().of(host)),
        now);
  }
}
