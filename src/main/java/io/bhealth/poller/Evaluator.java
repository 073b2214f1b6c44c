package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.HostJudge;
import io.bhealth.judge.RestartExcuse;
import io.bhealth.model.Internal;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Judges the stored evidence under one policy. */
@Internal
public final class Evaluator {
  private final Config config;
  private final Store store;
  private final Clock clock;
  private final HostJudge judge;

  public Evaluator(Config config, Store store, Clock clock) {
    this.config = config;
    this.store = store;
    this.clock = clock;
    this.judge = Judges.ofHosts(config);
  }

  /** Makes this the live policy: whatever was judged under another is judged again. */
  public void adopt() {
    store.update(tables -> tables.hosts().attendToAll());
  }

  /** Brings the hosts' findings up to date, and gives the hosts with any, or with our closure. */
  public Map<String, HostAssessment> judgeHosts() {
    Map<String, HostAssessment> judged = new LinkedHashMap<>();
    for (HostRow host : store.read(tables -> tables.hosts().all())) {
      if (host.attention() || host.standing().closure().takesRoom()) {
        judged.put(host.name(), store.read(tables -> assess(tables, host)));
      }
    }
    return judged;
  }

  /** Whether any of these hosts fails now. */
  public boolean anyFails(Set<String> hosts) {
    return store.read(
        tables ->
            hosts.stream()
                .map(name -> assess(tables, tables.hosts().find(name).orElseThrow()))
                .anyMatch(host -> !host.health().failures().isEmpty()));
  }

  /** Judges the jobs that have new evidence. */
  public void judgeJobs() {
    new Verdicts(store, Judges.ofJobs(config)).refresh();
  }

  /** Judges some of the jobs that another policy judged, and says whether there are more. */
  public boolean rejudgeSomeJobs() {
    return false;
  }

  private HostAssessment assess(Tables tables, HostRow host) {
    Instant now = clock.instant();
    HostEvidence evidence = tables.hostEvidence(host);
    boolean ours = host.standing().closure() == Closure.OURS;
    Instant oldest = now.minus(config.closing().maxAge().dividedBy(2));
    return new HostAssessment(
        judge.judge(evidence, now),
        true,
        tables
            .verifications()
            .latest(host)
            .filter(attempt -> ours && judge.obstacleToReopening(attempt, evidence, now).isEmpty())
            .map(attempt -> attempt.verification().result())
            .map(result -> result.window().length())
            .orElse(null),
        ours
            && tables.decisions().since(oldest, host.name(), 1).stream()
                .anyMatch(closure -> RestartExcuse.accountsFor(closure, evidence, oldest)));
  }
}
