package io.bhealth.store;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.SwitchEnd;
import io.bhealth.model.Epoch;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Moment;
import io.bhealth.model.Sample;
import io.bhealth.model.Spent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The store's tables, for the length of one transaction. */
public final class Tables {
  /** How far before a host's newest sample its evidence is read. */
  static final Duration EVIDENCE_SPAN = CounterJudge.MEMORY.plusHours(2);

  private final Sql sql;
  private final RouteMaps routeMaps;
  private final RunningSamples running;

  Tables(Sql sql, RouteMaps routeMaps, RunningSamples running) {
    this.running = running;
    this.routeMaps = routeMaps;
    this.sql = sql;
  }

  public Samples samples() {
    return new Samples(sql);
  }

  public Rises rises() {
    return new Rises(sql);
  }

  public LinkChanges linkChanges() {
    return new LinkChanges(sql);
  }

  public Hosts hosts() {
    return new Hosts(sql);
  }

  public Jobs jobs() {
    return new Jobs(sql);
  }

  public JobSummaries jobSummaries() {
    return new JobSummaries(sql);
  }

  public JobEndings jobEndings() {
    return new JobEndings(sql);
  }

  public Recurrences recurrences() {
    return new Recurrences(sql);
  }

  public Runs runs() {
    return new Runs(sql);
  }

  public Decisions decisions() {
    return new Decisions(sql);
  }

  public Exemptions exemptions() {
    return new Exemptions(sql);
  }

  public Rejections rejections() {
    return new Rejections(sql);
  }

  public Postings postings() {
    return new Postings(sql);
  }

  public Rounds rounds() {
    return new Rounds(sql);
  }

  public Hindsight hindsight() {
    return new Hindsight(sql, this);
  }

  public TuningChanges tuningChanges() {
    return new TuningChanges(sql);
  }

  public Expiry expiry() {
    return new Expiry(sql);
  }

  public Facts facts() {
    return new Facts(sql);
  }

  public Sweeps sweeps() {
    return new Sweeps(sql, false);
  }

  public Sweeps importedSweeps() {
    return new Sweeps(sql, true);
  }

  public Dumps dumps() {
    return new Dumps(sql);
  }

  public NoticeSteps noticeSteps() {
    return new NoticeSteps(sql);
  }

  public CongestionWindows congestion() {
    return new CongestionWindows(sql);
  }

  public LinkAlerts linkAlerts() {
    return new LinkAlerts(sql);
  }

  public Verifications verifications() {
    return new Verifications(sql);
  }

  public JobFabric jobFabric() {
    return new JobFabric(this, routeMaps);
  }

  public Surroundings surroundings(Dispatch dispatch) {
    return new Surroundings(sql, dispatch);
  }

  public Cables cables() {
    return new Cables(sql);
  }

  /**
   * Gives a host that has sent no record an empty one from 1970, so that it can have a standing.
   */
  public void addUnheardHost(String name) {
    if (hosts().find(name).isEmpty()) {
      Moment never = new Moment("none", Duration.ZERO, Instant.EPOCH);
      Sample empty =
          new Sample(
              name,
              new Epoch("none", 1, never),
              0,
              never,
              null,
              List.of(),
              List.of(),
              List.of(),
              null);
      samples().add(empty, Instant.EPOCH, true);
      hosts().advance(empty, Instant.EPOCH, Instant.EPOCH, "", Duration.ZERO);
    }
  }

  /** All that is stored about one use of a job id. */
  public JobEvidence jobEvidence(JobRow job) {
    return new JobLoader(this, job, new JobRuns(this, JobChoice.of(job), running)).load();
  }

  /**
   * The evidence of the first jobs that need judging again, as far as they have about so many runs.
   */
  public Map<JobRow, JobEvidence> staleJobEvidence(int mostRuns) {
    List<JobRow> stale = jobs().staleWithin(mostRuns);
    Map<JobRow, JobEvidence> evidence = new LinkedHashMap<>();
    if (!stale.isEmpty()) {
      JobRuns runs =
          new JobRuns(this, JobChoice.staleThrough(stale.get(stale.size() - 1)), running);
      stale.forEach(job -> evidence.put(job, new JobLoader(this, job, runs).load()));
    }
    return evidence;
  }

  /** What a host is judged on now. */
  public HostEvidence hostEvidence(HostRow host) {
    return hostEvidence(host, null);
  }

  /** The same, where errors other than flaps need only reach so far back from its newest sample. */
  public HostEvidence hostEvidence(HostRow host, @Nullable Duration errorSpan) {
    Sample newest = samples().get(host.newest());
    Instant since = host.time().minus(EVIDENCE_SPAN);
    Spent spent = host.standing().spent();
    List<LinkChange> changes =
        spent.opening() == null && !host.standing().closure().takesRoom()
            ? List.of()
            : linkChanges().since(host.name(), since);
    return new HostEvidence(
        newest,
        host.received(),
        new Arrivals(sql).wasPrompt(newest, host.received()),
        errorSpan == null
            ? rises().since(host.name(), since)
            : rises().flapsAndRecent(host.name(), since, newest.at().plus(errorSpan.negated())),
        changes,
        spent,
        switchEnd(
            host.name(),
            sweeps().lastExamined().map(SweepRow::time).orElse(null),
            host.bootKnownBy()));
  }

  SwitchEnd switchEnd(String host, @Nullable Instant lastSweep, Instant bootKnownBy) {
    return lastSweep == null
        ? SwitchEnd.UNSEEN
        : new SwitchEnd(
            cables().stepsOf(host, lastSweep.minus(CounterJudge.MEMORY), lastSweep).stream()
                .filter(step -> !step.to().isAfter(lastSweep))
                .toList(),
            lastSweep,
            bootKnownBy);
  }
}
