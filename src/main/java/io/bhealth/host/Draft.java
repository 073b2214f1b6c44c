package io.bhealth.host;

import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Addresses;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.verify.Verification;
import io.bhealth.window.OpenRun;
import io.bhealth.window.OpenVerification;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The records that come of one reading of the ports, and the state after them. Hooks that arrive
 * together each get a record here, and the first carries the rises.
 */
final class Draft {
  private final Meter.Measurement measured;
  private final Proc proc;
  private final Recorder recorder;
  private final List<Sample> uncommitted = new ArrayList<>();
  private HostState state;
  private List<Rise> rises;
  private @Nullable Addresses addresses;
  private @Nullable PackedRun started;

  Draft(Meter.Measurement measured, Proc proc, Recorder recorder) {
    this.measured = measured;
    this.proc = proc;
    this.recorder = recorder;
    this.state = measured.state();
    this.rises = measured.rises();
  }

  HostState state() {
    return state;
  }

  Sample start(Occasion.JobStart start, int maxRunsPerUser) {
    HostState next = state.withNextRecord();
    RunRef run = new RunRef(start.job(), start.caller(), next.sequence());
    Runs runs = next.runs().makeRoomFor(run, maxRunsPerUser);
    started =
        started == null || runs.count() == 0
            ? runs.open()
                .startingAt(run, next.at(), measured.ports(), next.observations().current())
            : started.alongside(run);
    return add(
        next.with(runs.start(started)).withReceipt(start, null), new RunEvent.Started(run), null);
  }

  Sample refuse(Occasion.JobStart start, String reason) {
    HostState next = state.withNextRecord();
    RunRef run = new RunRef(start.job(), start.caller(), next.sequence());
    return add(
        next.with(next.runs().refuse(run, next.at())).withReceipt(start, reason),
        new RunEvent.Refused(run, reason),
        null);
  }

  /**
   * Starts a job after all. Its refusal's number stays used, and its rises are left to the totals.
   */
  Sample startInstead(Occasion.JobStart start, int maxRunsPerUser) {
    state = state.with(state.runs().withoutRefusalOf(start.job(), start.caller()));
    return start(start, maxRunsPerUser);
  }

  Sample end(Occasion.JobEnd end) {
    HostState next = state.withNextRecord();
    Runs runs = next.runs();
    Optional<OpenRun> open = runs.find(end.job(), end.caller());
    RunEvent event = null;
    if (open.isPresent()) {
      event =
          new RunEvent.Ended(open.get().ref(), open.get().windowTo(next.at(), measured.ports()));
    } else if (!runs.wasRefused(end.job(), end.caller())) {
      // LSF runs post-exec after a refusal too, and that ends nothing.
      event = new RunEvent.Ended(new RunRef(end.job(), end.caller(), next.sequence()), null);
    }
    return add(
        next.with(runs.end(end.job(), end.caller(), next.sequence())).withReceipt(end, null),
        event,
        null);
  }

  Sample beginVerification(Occasion.VerifyStart start) {
    HostState next = state.withNextRecord();
    OpenVerification open = OpenVerification.start(next.sequence(), next.at(), measured.ports());
    return add(
        next.with(next.runs().with(open)),
        null,
        new Verification(open.sequence(), start.trial(), null));
  }

  Sample endVerification(Occasion.VerifyEnd end, Limits limits) {
    HostState next = state.withNextRecord();
    OpenVerification open = next.runs().verification();
    if (open == null || open.sequence() != end.sequence()) {
      return add(next, null, null);
    }
    ObservationJudge judge = new ObservationJudge(limits.on(next.host()));
    List<Observation> seen =
        next.observations().current().stream()
            .filter(one -> one.at().since(open.start()).compareTo(Duration.ZERO) > 0)
            .toList();
    List<Observation> failing =
        seen.stream().filter(one -> judge.severity(one, seen) == Severity.FAIL).toList();
    Verification.Result result =
        new Verification.Result(
            open.windowTo(next.at(), measured.ports()).withObservations(failing), end.load());
    return add(
        next.with(next.runs().with(null)),
        null,
        new Verification(open.sequence(), end.trial(), result));
  }

  /** A record between hooks, of the state as it then is. */
  Sample report(HostState paced) {
    return add(paced.withNextRecord(), null, null);
  }

  void commit() throws IOException {
    if (!uncommitted.isEmpty()) {
      recorder.commit(state, uncommitted);
      uncommitted.clear();
    }
  }

  private Sample add(
      HostState next, @Nullable RunEvent event, @Nullable Verification verification) {
    if (addresses == null) {
      addresses = new Addresses(measured.lids(), proc.ips());
    }
    Sample record =
        next.sample(measured.ports(), rises, event).withAddresses(addresses).with(verification);
    state = next;
    rises = List.of();
    uncommitted.add(record);
    return record;
  }
}
