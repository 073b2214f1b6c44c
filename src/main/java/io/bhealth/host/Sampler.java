package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.NamedHosts;
import io.bhealth.exec.Runner;
import io.bhealth.ib.KernelLog;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Sample;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes a host's samples. A sample may be killed at any point: no rise is then lost or counted
 * twice, and no sequence number is used for two records. It has no process-wide effects, and is
 * safe for many threads; a process should keep one instance for a host.
 */
public final class Sampler {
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
  private final Courier courier;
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
    this.courier = new Courier(config, Clock.systemUTC());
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
  public Sampled sample(Occasion occasion, Programs.Round round, Deadline deadline)
      throws IOException {
    return deliver(List.of(record(occasion, round, deadline)), deadline).get(0);
  }

  /** The same, but the record stays in the outbox. */
  @Internal
  public Sampled record(Occasion occasion, Programs.Round round, Deadline deadline)
      throws IOException {
    if (occasion instanceof Occasion.Hook hook) {
      return record(List.of(hook), deadline).get(0);
    }
    Rules own = rules(false, deadline);
    return locked(
        deadline,
        (before, now, recorder) -> {
          Meter.Measurement measured = own.meter().measure(before, now, occasion, round, deadline);
          Draft draft = new Draft(measured, proc, recorder);
          Sample sample;
          if (occasion instanceof Occasion.VerifyStart start) {
            sample = draft.beginVerification(start);
          } else if (occasion instanceof Occasion.VerifyEnd end) {
            sample = draft.endVerification(end, own.config().limits());
          } else {
            sample =
                betweenHooks(
                    occasion, own.config(), before, measured, !round.answers().isEmpty(), draft);
          }
          draft.commit();
          return new Sampled(sample, sample.sequence() > before.sequence(), false);
        });
  }

  /**
   * Takes one reading, and makes one write, for hooks that arrived together. Their records stay in
   * the outbox, but for refusals.
   */
  @Internal
  public List<Sampled> record(List<Occasion.Hook> hooks, Deadline deadline) throws IOException {
    Rules own = rules(true, deadline);
    return locked(
        deadline,
        (before, now, recorder) ->
            new HookRound(own.config(), courier, deadline, warnings)
                .answer(
                    hooks,
                    before,
                    occasion ->
                        new Draft(
                            own.meter()
                                .measure(before, now, occasion, Programs.Round.NONE, deadline),
                            proc,
                            recorder),
                    (notice, state) -> agrees(notice, own.members(), state)));
  }

  /** Delivers what there is time for, and says so of some samples that were just recorded. */
  @Internal
  public List<Sampled> deliver(List<Sampled> recorded, Deadline deadline) {
    boolean delivered = courier.deliver(isUrgent(recorded), deadline, warnings);
    List<Sampled> all = new ArrayList<>();
    for (Sampled one : recorded) {
      all.add(new Sampled(one.sample(), one.recorded(), delivered));
    }
    return all;
  }

  @Internal
  public boolean isUrgent(List<Sampled> recorded) {
    return recorded.stream().anyMatch(one -> courier.isUrgent(one.sample()));
  }

  @Internal
  public Courier courier() {
    return courier;
  }

  @Internal
  public Sampled sample(Occasion occasion, Programs.Round round) throws IOException {
    return sample(occasion, round, Deadline.after(config.host().deadline()));
  }

  /** Whether the state was last written by an earlier release. */
  @Internal
  public static boolean hasEarlierFormat(Path stateDir) throws IOException {
    return new StateDirectory(stateDir).beginsWith(HostStateJson.START_OF_FORMAT_1);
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

  private interface Turn<T> {
    T take(HostState before, Moment now, Recorder recorder) throws IOException;
  }

  @SuppressWarnings("try") // The lock and the log are only held.
  private <T> T locked(Deadline deadline, Turn<T> turn) throws IOException {
    Recorder recorder = new Recorder(config, directory, warnings);
    try (Closeable lock = directory.lock(deadline.share(0.7));
        Closeable log = resident ? null : kernelLog) {
      // Only under the lock do samples get their times in the order of their readings.
      Moment now = proc.now();
      HostState stored = load(proc.hostName(), now);
      recorder.recover(stored);
      return turn.take(
          stored.isFromEarlierBootThan(now) ? stored.afterReboot(now) : stored, now, recorder);
    }
  }

  /** Before the lock, since the way to the notice may hang. */
  private Rules rules(boolean forHooks, Deadline deadline) throws IOException {
    Rules last = rules;
    if (!membership.matters()) {
      return last;
    }
    HostMembers members =
        membership.renewed(
            proc.hostName(),
            proc.now(),
            forHooks,
            () -> courier.notice(false, Deadline.after(deadline.share(0.15)), warnings));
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

  private Sample betweenHooks(
      Occasion occasion,
      Config own,
      HostState before,
      Meter.Measurement measured,
      boolean probed,
      Draft draft)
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
    return draft.report(state);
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
