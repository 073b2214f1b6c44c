package io.bhealth.testing;

import io.bhealth.judge.ExpectedLinks;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Epoch;
import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Trial;
import io.bhealth.model.verify.Verification;
import io.bhealth.window.OpenRun;
import io.bhealth.window.OpenVerification;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes the records of a one-port host directly, for tests of the management side. */
public final class ScriptedHost {
  public static final PortName PORT = new PortName("mlx5_0", 1);
  public static final Link FULL = new Link(LinkState.ACTIVE, 400.0, 4);
  public static final Link HALF = new Link(LinkState.ACTIVE, 200.0, 2);
  public static final Link DOWN = new Link(LinkState.DOWN, null, null);

  private final String name;
  private final Clock clock;
  private final Map<String, Long> totals = new TreeMap<>();
  private final Map<String, Long> pending = new TreeMap<>();
  private final Map<JobId, OpenRun> open = new TreeMap<>();
  private Duration skew = Duration.ZERO;
  private Caller caller = new Caller("root", true);
  private Link link = FULL;
  private String guid;
  private double load = 0.5;
  private Instant booted;
  private int boots;
  private Epoch epoch;
  private Moment last;
  private long sequence;
  private Trial trial;
  private OpenVerification verifying;
  private Instant acceptedAt;
  private List<PortStatus> history = List.of();

  public ScriptedHost(String name, Clock clock) {
    this.name = name;
    this.clock = clock;
    rebootDiskless();
  }

  /** A reboot that loses the state too. */
  public ScriptedHost rebootDiskless() {
    booted = clock.instant().minusSeconds(180);
    boots++;
    last = now();
    epoch = new Epoch("state" + boots, 1, last);
    sequence = 0;
    history = List.of();
    open.clear();
    Counter.catalogue().stream()
        .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
        .forEach(counter -> totals.put(counter.name(), 0L));
    return this;
  }

  public ScriptedHost link(Link newLink) {
    link = newLink;
    return this;
  }

  public ScriptedHost guid(String portGuid) {
    guid = portGuid;
    return this;
  }

  public ScriptedHost load(double share) {
    load = share;
    return this;
  }

  public ScriptedHost clockAhead(Duration ahead) {
    skew = ahead;
    return this;
  }

  public ScriptedHost calledBy(String user) {
    caller = new Caller(user, false);
    return this;
  }

  public ScriptedHost raise(String counter, long amount) {
    pending.merge(counter, amount, Long::sum);
    return this;
  }

  public Sample accept() {
    acceptedAt = now().time();
    history = List.of();
    return sample();
  }

  public Sample sample() {
    return take(null, false);
  }

  public Sample beginVerification() {
    Sample sample = sample();
    trial = new Trial("user1", "load", null, Duration.ofMinutes(5), sample.at().time());
    verifying = OpenVerification.start(sequence, sample.at(), sample.ports());
    return sample.with(new Verification(sequence, trial, null));
  }

  public Sample endVerification() {
    Sample sample = sample();
    RunWindow window = verifying.observe(history).windowTo(sample.at(), sample.ports());
    LoadEnd end = new LoadEnd(LoadEnd.Cause.TIME_UP, null, sample.at().time());
    return sample.with(
        new Verification(verifying.sequence(), trial, new Verification.Result(window, end)));
  }

  public Sample start(long job) {
    return take(new JobId(job, 0), true);
  }

  public Sample end(long job) {
    return take(new JobId(job, 0), false);
  }

  public Sample start(JobId job) {
    return take(job, true);
  }

  public Sample end(JobId job) {
    return take(job, false);
  }

  private Moment now() {
    return new Moment(
        "boot" + boots, Duration.between(booted, clock.instant()), clock.instant().plus(skew));
  }

  private Sample take(JobId job, boolean starting) {
    Moment at = now();
    List<RunRef> during = open.values().stream().map(OpenRun::ref).toList();
    List<Rise> rises = new ArrayList<>();
    pending.forEach(
        (counter, amount) -> {
          totals.merge(counter, amount, Long::sum);
          if (Counter.roleOf(counter).isError()) {
            rises.add(new Rise(PORT, counter, amount, false, last, at, load, during));
          }
        });
    pending.clear();
    long words =
        link.state().isUp()
            ? (long) (link.rateGbps() * 1e9 / 32 * load * at.since(last).toSeconds())
            : 0;
    totals.merge(Counter.XMIT_DATA, words, Long::sum);
    totals.merge(Counter.RCV_DATA, words, Long::sum);
    last = at;
    history =
        ExpectedLinks.resolve(
            name,
            List.of(new PortStatus(PORT, guid, null, true, link, null, null, null)),
            history,
            LinkPolicy.NONE);
    Map<String, Count> odometer = new TreeMap<>();
    totals.forEach(
        (counter, total) -> odometer.put(counter, new Count(total, 0, Count.Status.LIVE)));
    List<PortSample> ports = List.of(new PortSample(history.get(0), odometer));
    open.replaceAll((id, run) -> run.observe(history, rises, during));
    sequence++;
    RunEvent event =
        job == null ? null : event(new RunRef(job, caller, sequence), starting, at, ports);
    return new Sample(
        name,
        epoch,
        sequence,
        at,
        acceptedAt,
        ports,
        rises,
        open.values().stream().map(OpenRun::ref).toList(),
        event);
  }

  private RunEvent event(RunRef ref, boolean starting, Moment at, List<PortSample> ports) {
    if (starting) {
      open.put(ref.job(), OpenRun.start(ref, at, ports));
      return new RunEvent.Started(ref);
    }
    OpenRun run = open.remove(ref.job());
    return run == null
        ? new RunEvent.Ended(ref, null)
        : new RunEvent.Ended(run.ref(), run.windowTo(at, ports));
  }
}
