package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.NamedHosts;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Timebox;
import io.bhealth.ib.KernelLog;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Addresses;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Observation;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.verify.Verification;
import io.bhealth.window.OpenRun;
import io.bhealth.window.OpenVerification;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a host's samples. A sample may be killed at any point: no rise is then lost or counted
 * twice, and no sequence number is used for two records. It has no process-wide effects, and is
 * safe for many threads; a process should keep one instance for a host.
 */
public final class Sampler {
  private static final int MOST_STUCK = 3;

  /** The configuration as it holds for this host, and the meter that goes by it. */
  private record Rules(HostMembers members, Config config, Meter meter) {}

  private final Config config;
  private final Consumer<String> warnings;
  private final Runner runner;
  private final Proc proc;
  private final StateDirectory directory;
  private final Membership membership;
  private final Function<Config, Meter> meters;
  private volatile Rules rules;
  private final Timebox spoolCalls;
  private final KernelLog kernelLog;
  private volatile boolean resident;

  /**
   * Makes a sampler that tells {@code warnings} of whatever went wrong without stopping a sample.
   */
  public Sampler(Config config, Runner runner, Consumer<String> warnings) {

    this.config = config;
    this.warnings = warnings;
    this.proc = new Proc(config.host().procPath());
    this.directory = new StateDirectory(config.host().stateDir());
    this.membership = new Membership(config);
    this.kernelLog = new KernelLog(config.host().sources().kernelLog());
    this.meters = own -> new Meter(own, directory, kernelLog, runner, warnings);
    this.rules = new Rules(HostMembers.NONE, config, meters.apply(config));
    this.runner = runner;
    this.spoolCalls = new Timebox("the spool " + config.spoolDir(), MOST_STUCK);
  }

  /** Samples within {@code host.deadline}. */
  public Sampled sample(Occasion occasion) throws IOException {
    return sample(occasion, Deadline.after(config.host().deadline()));
  }

  public Sampled sample(Occasion occasion, Deadline deadline) throws IOException {
    return sample(occasion, Programs.Round.NONE, deadline);
  }

  /** The same, taking in what the programs have just told. */
  @Internal
  @SuppressWarnings("try") // The lock and the log are only held.
  public Sampled sample(Occasion occasion, Programs.Round round, Deadline deadline)
      throws IOException {
    Recorder recorder = new Recorder(config, directory, spoolCalls, warnings);
    Rules own = rules(occasion, recorder, deadline);
    Sample sample;
    boolean recorded;
    try (Closeable lock = directory.lock(deadline.share(0.7));
        Closeable log = resident ? null : kernelLog) {
      // Only under the lock do samples get their times in the order of their readings.
      Moment now = proc.now();
      HostState stored = load(proc.hostName(), now);
      recorder.recover(stored);
      HostState before = stored.isFromEarlierBootThan(now) ? stored.afterReboot(now) : stored;
      if (occasion instanceof Occasion.Hook hook) {
        Optional<Receipts.Receipt> receipt = before.receipts().find(hook);
        if (receipt.isPresent()) {
          return repeat(hook, receipt.get(), before, recorder, deadline);
        }
      }
      Meter.Measurement measured = own.meter().measure(before, now, occasion, round, deadline);

      if (occasion instanceof Occasion.JobStart start) {
        sample = gate(start, own, measured, recorder, deadline);
      } else if (occasion instanceof Occasion.JobEnd end) {
        sample = end(end, measured, recorder);
      } else if (occasion instanceof Occasion.VerifyStart start) {
        sample = beginVerification(start, measured, recorder);
      } else if (occasion instanceof Occasion.VerifyEnd end) {
        sample = endVerification(end, own.config().limits(), measured, recorder);
      } else {
        sample =
            betweenHooks(
                occasion, own.config(), before, measured, !round.answers().isEmpty(), recorder);
      }
      recorded = sample.sequence() > before.sequence();
    }
    return new Sampled(sample, recorded, recorder.deliver(deadline));
  }

  @Internal
  public Sampled sample(Occasion occasion, Programs.Round round) throws IOException {
    return sample(occasion, round, Deadline.after(config.host().deadline()));
  }

  /** The programs that are installed now, and when they run. No hook asks for them. */
  @Internal
  public ProgramSchedule programs() {
    return new ProgramSchedule(config, this, runner);
  }

  /**
   * Whether the kernel log stays open between samples. Call it from the one thread that samples.
   */
  @Internal
  public void setResident(boolean stays) {
    resident = stays;
    if (!stays) {
      kernelLog.close();
    }
  }

  /**
   * The state as the last sample left it, with no lock taken. Empty if there is none of this host.
   */
  Optional<HostState> peek() throws IOException {
    try {
      String host = proc.hostName();
      return directory.read().filter(state -> state.isOf(host));
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** Before the lock, since the notice is in the spool, which may hang. */
  private Rules rules(Occasion occasion, Recorder recorder, Deadline deadline) throws IOException {
    Rules last = rules;
    if (!membership.matters()) {
      return last;
    }
    HostMembers members =
        membership.renewed(
            proc.hostName(),
            proc.now(),
            occasion instanceof Occasion.Hook,
            () -> recorder.notice(Deadline.after(deadline.share(0.3))));
    if (!members.byPattern().equals(last.members().byPattern())) {
      Config own = NamedHosts.with(config, members);
      last = new Rules(members, own, meters.apply(own));
      rules = last;
    }
    return last;
  }

  /** Whether the host was measured as a member of the groups that the poller has it in. */
  private boolean agrees(Notice notice, HostMembers members, HostState state) {
    return !membership.matters()
        || membership
            .keep(state.host(), state.at(), notice)
            .byPattern()
            .equals(members.byPattern());
  }

  /** The agent recorded this hook and did not get to answer, or the hook gave up on it. */
  private static Sampled repeat(
      Occasion.Hook hook,
      Receipts.Receipt receipt,
      HostState state,
      Recorder recorder,
      Deadline deadline) {
    // The lock is still held, so a hung spool gets only some of the time.
    boolean delivered = recorder.deliver(Deadline.after(deadline.share(0.3)));
    RunEvent refusal =
        receipt.refusal() != null && delivered
            ? new RunEvent.Refused(
                new RunRef(hook.job(), hook.caller(), state.sequence()), receipt.refusal())
            : null;
    return new Sampled(state.sample(List.of(), List.of(), refusal), false, delivered);
  }

  private Sample gate(
      Occasion.JobStart start,
      Rules own,
      Meter.Measurement measured,
      Recorder recorder,
      Deadline deadline)
      throws IOException {
    HostState state = measured.state().withNextRecord();
    Optional<String> reason =
        state.runs().wasRefused(start.job(), start.caller())
            ? Optional.empty()
            : new Gate(own.config())
                .refusal(
                    state,
                    () ->
                        recorder
                            .notice(deadline)
                            .filter(notice -> agrees(notice, own.members(), state)));
    if (reason.isEmpty()) {
      return start(start, state, measured, recorder);
    }
    RunRef run = new RunRef(start.job(), start.caller(), state.sequence());
    Sample refusal =
        commit(
            state.with(state.runs().refuse(run, state.at())).withReceipt(start, reason.get()),
            measured,
            new RunEvent.Refused(run, reason.get()),
            recorder);
    if (recorder.deliverOrWithdraw(refusal, deadline)) {
      return refusal;
    }
    // The poller would not hear of the fault, so a refusal would buy nothing. A slow spool may yet
    // get the withdrawn record: its number stays used, and its rises are left to the totals.
    return start(
        start,
        state.withNextRecord(),
        new Meter.Measurement(state, measured.ports(), List.of(), measured.lids()),
        recorder);
  }

  private Sample start(
      Occasion.JobStart start, HostState state, Meter.Measurement measured, Recorder recorder)
      throws IOException {
    RunRef run = new RunRef(start.job(), start.caller(), state.sequence());
    Runs runs =
        state
            .runs()
            .start(
                OpenRun.start(run, state.at(), measured.ports())
                    .observe(state.observations().current()),
                config.host().maxRunsPerUser());
    return commit(
        state.with(runs).withReceipt(start, null), measured, new RunEvent.Started(run), recorder);
  }

  private Sample end(Occasion.JobEnd end, Meter.Measurement measured, Recorder recorder)
      throws IOException {
    HostState state = measured.state().withNextRecord();
    Runs runs = state.runs();
    Optional<OpenRun> open = runs.find(end.job(), end.caller());
    RunEvent event = null;
    if (open.isPresent()) {
      event =
          new RunEvent.Ended(open.get().ref(), open.get().windowTo(state.at(), measured.ports()));
    } else if (!runs.wasRefused(end.job(), end.caller())) {
      // LSF runs post-exec after a refusal too, and that ends nothing.
      event = new RunEvent.Ended(new RunRef(end.job(), end.caller(), state.sequence()), null);
    }
    return commit(
        state.with(runs.end(end.job(), end.caller())).withReceipt(end, null),
        measured,
        event,
        recorder);
  }

  private Sample beginVerification(
      Occasion.VerifyStart start, Meter.Measurement measured, Recorder recorder)
      throws IOException {
    HostState state = measured.state().withNextRecord();
    OpenVerification open = OpenVerification.start(state.sequence(), state.at(), measured.ports());
    Sample record =
        recordOf(state, measured, null)
            .with(new Verification(open.sequence(), start.trial(), null));
    recorder.commit(state.with(state.runs().with(open)), record);
    return record;
  }

  private Sample endVerification(
      Occasion.VerifyEnd end, Limits limits, Meter.Measurement measured, Recorder recorder)
      throws IOException {
    HostState state = measured.state().withNextRecord();
    OpenVerification open = state.runs().verification();
    if (open == null || open.sequence() != end.sequence()) {
      return commit(state, measured, null, recorder);
    }
    ObservationJudge judge = new ObservationJudge(limits.on(state.host()));
    List<Observation> seen =
        state.observations().current().stream()
            .filter(one -> one.at().since(open.start()).compareTo(Duration.ZERO) > 0)
            .toList();
    List<Observation> failing =
        seen.stream().filter(one -> judge.severity(one, seen) == Severity.FAIL).toList();
    Verification.Result result =
        new Verification.Result(
            open.windowTo(state.at(), measured.ports()).withObservations(failing), end.load());
    Sample record =
        recordOf(state, measured, null)
            .with(new Verification(open.sequence(), end.trial(), result));
    recorder.commit(state.with(state.runs().with(null)), record);
    return record;
  }

  private Sample betweenHooks(
      Occasion occasion,
      Config own,
      HostState before,
      Meter.Measurement measured,
      boolean probed,
      Recorder recorder)
      throws IOException {
    HostState state = measured.state().paced(own.host().heartbeat());
    if (occasion instanceof Occasion.Timer
        && !new SendRule(own, state.host()).isDue(before, state, measured.rises())) {
      if (probed) {
        directory.save(state);
      } else {
        directory.saveQuiet(state);
      }
      return state.sample(measured.ports(), List.of(), null);
    }
    return commit(state.withNextRecord(), measured, null, recorder);
  }

  private Sample commit(
      HostState state, Meter.Measurement measured, @Nullable RunEvent event, Recorder recorder)
      throws IOException {
    Sample record = recordOf(state, measured, event);
    recorder.commit(state, record);
    return record;
  }

  private Sample recordOf(HostState state, Meter.Measurement measured, @Nullable RunEvent event) {
    return state
        .sample(measured.ports(), measured.rises(), event)
        .withAddresses(new Addresses(measured.lids(), proc.ips()));
  }

  /** A state under another host's name came with a cloned image, and says nothing of this one. */
  private HostState load(String host, Moment now) throws IOException {
    Optional<HostState> stored;
    try {
      stored = directory.read();
    } catch (IllegalArgumentException e) {
      warnings.accept(
          "starting afresh, and keeping the old state as "
              + directory.setStateAside()
              + ": "
              + e.getMessage());
      stored = Optional.empty();
    }
    return stored
        .filter(state -> state.isOf(host))
        .map(state -> state.spelled(host))
        .orElseGet(() -> HostState.create(host, now));
  }
}
