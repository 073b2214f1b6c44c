package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.JobEvidence;
import io.bhealth.model.Internal;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store's tables, for the length of one transaction. */
public final class Tables {
  /** How far before a host's newest sample its evidence is read, where no policy says. */
  static final Duration EVIDENCE_SPAN = CounterJudge.MEMORY.plusHours(2);

  final Sql sql;
  private final RouteMaps routeMaps;

  // These remember what they have read.
  private final Samples samples;
  private final Hosts hosts;
  private final Jobs jobs;
  private final Runs runs;
  private final Identities identities;

  Tables(Sql sql, RouteMaps routeMaps) {
    this.sql = sql;
    this.routeMaps = routeMaps;
    this.samples = new Samples(sql);
    this.hosts = new Hosts(sql);
    this.jobs = new Jobs(sql);
    this.runs = new Runs(sql);
    this.identities = new Identities(sql);
  }

  /** Reads in a few round trips what filing these samples will ask for. */
  @Internal
  public void readAheadFor(List<Sample> batch) {
    samples.lookAhead(batch.stream().map(RecordKey::of));
    samples.readAhead(
        hosts.findAll(batch.stream().map(Sample::host).toList()).stream().map(HostRow::newest));
    List<Sample> events = batch.stream().filter(sample -> sample.event() != null).toList();
    Function<Sample, RunRef> run = sample -> requireNonNull(sample.event()).run();
    Function<Sample, RecordKey> opening =
        sample -> RecordKey.of(sample).at(run.apply(sample).sequence());
    runs.readAhead(events.stream().map(opening));
    jobs.readAhead(
        events.stream()
            .filter(sample -> runs.jobOf(opening.apply(sample)).isEmpty())
            .map(run)
            .map(RunRef::job));
  }

  @Internal
  public Judgements judgements() {
    return new Judgements(this);
  }

  @Internal
  public SampledRuns sampledRuns() {
    return new SampledRuns(this);
  }

  @Internal
  public Incidents incidents() {
    return new Incidents(sql);
  }

  public Samples samples() {
    return samples;
  }

  public Rises rises() {
    return new Rises(sql);
  }

  public LinkChanges linkChanges() {
    return new LinkChanges(sql);
  }

  @Internal
  public HostChanges hostChanges() {
    return new HostChanges(sql);
  }

  @Internal
  public ObservationRows observations() {
    return new ObservationRows(sql);
  }

  @Internal
  public CableFaults cableFaults() {
    return new CableFaults(sql);
  }

  @Internal
  public Traces traces() {
    return new Traces(sql);
  }

  public Hosts hosts() {
    return hosts;
  }

  @Internal
  public Identities identities() {
    return identities;
  }

  @Internal
  public ClosureNotes closureNotes() {
    return new ClosureNotes(sql);
  }

  public Jobs jobs() {
    return jobs;
  }

  public JobSummaries jobSummaries() {
    return new JobSummaries(this);
  }

  @Internal
  public RunningJobs runningJobs() {
    return new RunningJobs(sql);
  }

  public JobEndings jobEndings() {
    return new JobEndings(sql);
  }

  public Recurrences recurrences() {
    return new Recurrences(sql);
  }

  public Runs runs() {
    return runs;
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

  /** Lets a host that has sent no record have a standing. */
  public void addUnheardHost(String name) {
    if (hosts.find(name).isEmpty()) {
      samples.add(Sample.unheard(name), Instant.EPOCH, true);
      hosts.advance(Sample.unheard(name), Instant.EPOCH, Instant.EPOCH, "", Duration.ZERO);
    }
  }

  /** All that is stored about one use of a job id. */
  public JobEvidence jobEvidence(JobRow job) {
    return new JobLoader(this, JobLoader.Depth.RISES, List.of(job)).load(job);
  }

  /**
   * The evidence of the first jobs that need judging again, as far as they have about so many runs.
   *
   * @deprecated the evaluator reads no more of a job than it needs
   */
  @Deprecated
  public Map<JobRow, JobEvidence> staleJobEvidence(int mostRuns) {
    Map<JobRow, JobEvidence> evidence = new LinkedHashMap<>();
    judgements()
        .staleJobs(0, mostRuns)
        .keySet()
        .forEach(job -> evidence.put(job, jobEvidence(job)));
    return evidence;
  }

  /** What a host is judged on now. */
  public HostEvidence hostEvidence(HostRow host) {
    return hostEvidence(host, null);
  }

  /** The same, where errors other than flaps need only reach so far back from its newest sample. */
  public HostEvidence hostEvidence(HostRow host, @Nullable Duration errorSpan) {
    return new HostLoader(this, Objects.requireNonNullElse(errorSpan, EVIDENCE_SPAN), List.of())
        .load(host);
  }
}
