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
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The store's tables, for the length of one transaction. */
public final class Tables {
  /** How far before a host's newest sample its evidence is read. */
  static final Duration EVIDENCE_SPAN = CounterJudge.MEMORY.plusHours(2);

  private final Handle handle;
  private final RouteMaps routeMaps;
  private final RunningSamples running;

  Tables(Handle handle, RouteMaps routeMaps, RunningSamples running) {
    this.running = running;
    this.routeMaps = routeMaps;
    this.handle = handle;
  }

  public Samples samples() {
    return new Samples(handle);
  }

  public Rises rises() {
    return new Rises(handle);
  }

  public LinkChanges linkChanges() {
    return new LinkChanges(handle);
  }

  public Hosts hosts() {
    return new Hosts(handle);
  }

  public Jobs jobs() {
    return new Jobs(handle);
  }

  public JobSummaries jobSummaries() {
    return new JobSummaries(handle);
  }

  public JobEndings jobEndings() {
    return new JobEndings(handle);
  }

  public Recurrences recurrences() {
    return new Recurrences(handle);
  }

  public Runs runs() {
    return new Runs(handle);
  }

  public Decisions decisions() {
    return new Decisions(handle);
  }

  public Exemptions exemptions() {
    return new Exemptions(handle);
  }

  public Rejections rejections() {
    return new Rejections(handle);
  }

  public Postings postings() {
    return new Postings(handle);
  }

  public Rounds rounds() {
    return new Rounds(handle);
  }

  public Hindsight hindsight() {
    return new Hindsight(handle, this);
  }

  public TuningChanges tuningChanges() {
    return new TuningChanges(handle);
  }

  public Expiry expiry() {
    return new Expiry(handle);
  }

  public Facts facts() {
    return new Facts(handle);
  }

  public Sweeps sweeps() {
    return new Sweeps(handle, false);
  }

  public Sweeps importedSweeps() {
    return new Sweeps(handle, true);
  }

  public Dumps dumps() {
    return new Dumps(handle);
  }

  public NoticeSteps noticeSteps() {
    return new NoticeSteps(handle);
  }

  public CongestionWindows congestion() {
    return new CongestionWindows(handle);
  }

  public LinkAlerts linkAlerts() {
    return new LinkAlerts(handle);
  }

  public Verifications verifications() {
    return new Verifications(handle);
  }

  public JobFabric jobFabric() {
    return new JobFabric(this, routeMaps);
  }

  public Surroundings surroundings(Dispatch dispatch) {
    return new Surroundings(handle, dispatch);
  }

  public Cables cables() {
    return new Cables(handle);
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
        new Arrivals(handle).wasPrompt(newest, host.received()),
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
