package io.bhealth.store;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.SwitchEnd;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.Spent;
import io.bhealth.model.Symptom;
import io.bhealth.model.fabric.CableStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers what a batch of hosts is judged on now. */
@Internal
public final class HostLoader {
  private final Tables tables;
  private final Duration errorSpan;
  private final @Nullable Instant lastSweep;
  private final Arrivals arrivals;
  private final Memo<Rises.Recent, List<Rise>> rises;
  private final Memo<String, List<CableStep>> steps;
  private final Incidents incidents;
  private final Memo<Incidents.Recent, List<Symptom>> symptoms;

  /** Errors other than flaps reach back {@code errorSpan} from each host's newest sample. */
  public HostLoader(Tables tables, Duration errorSpan, List<HostRow> batch) {
    this.tables = tables;
    this.errorSpan = errorSpan;
    this.lastSweep = tables.sweeps().lastExamined().map(SweepRow::time).orElse(null);
    this.arrivals = new Arrivals(tables.sql);
    this.rises = tables.rises().recent();
    this.steps =
        tables
            .cables()
            .stepsUpTo(Objects.requireNonNullElse(lastSweep, Instant.EPOCH), flapSpan(errorSpan));
    this.incidents = tables.incidents();
    this.symptoms = incidents.recent();
    symptoms.readAhead(batch.stream().map(this::recentSymptoms));
    tables.samples().readAhead(batch.stream().map(HostRow::newest));
    arrivals.readAhead(
        batch.stream()
            .map(host -> new Arrivals.Arrival(host.newest(), host.time(), host.received())));
    rises.readAhead(batch.stream().map(this::recent));
    if (lastSweep != null) {
      steps.readAhead(batch.stream().map(HostRow::name));
    }
  }

  public HostEvidence load(HostRow host) {
    Sample newest = tables.samples().get(host.newest());
    Rises.Recent recent = recent(host);
    Spent spent = host.standing().spent();
    if (spent.equals(StandingColumns.DAMAGED)) {
      throw new DamagedException(
          "standing",
          host.name(),
          new IllegalArgumentException("a short `bhealth exempt` of the host mends it"));
    }
    return new HostEvidence(
            newest,
            host.received(),
            arrivals.wasPrompt(newest, host.received()),
            rises.get(recent),
            spent.opening() == null
                    && !host.standing().closure().takesRoom()
                    && newest.ports().stream()
                        .noneMatch(port -> port.status().link().state().awaitsManager())
                ? List.of()
                : tables.linkChanges().since(host.name(), recent.flapsSince()),
            spent,
            lastSweep == null
                ? SwitchEnd.UNSEEN
                : new SwitchEnd(steps.get(host.name()), lastSweep, host.bootKnownBy()),
            incidents.causes(symptoms.get(recentSymptoms(host))))
        .underTodaysNames();
  }

  private Incidents.Recent recentSymptoms(HostRow host) {
    return new Incidents.Recent(host.name(), host.time().minus(flapSpan(errorSpan)));
  }

  /** Flaps count for a day. */
  static Duration flapSpan(Duration errorSpan) {
    return errorSpan.plus(CounterJudge.MEMORY);
  }

  private Rises.Recent recent(HostRow host) {
    Sample newest = tables.samples().get(host.newest());
    Moment start = newest.epoch().start();
    Instant flapsSince = host.time().minus(flapSpan(errorSpan));
    // A clock that was stepped forward has dated the rises before the step too early.
    Duration stepped = Duration.between(start.time(), start.onClockOf(newest.at()));
    Instant since =
        host.time().minus(errorSpan).minus(stepped.isNegative() ? Duration.ZERO : stepped);
    return new Rises.Recent(host.name(), Collections.max(List.of(since, flapsSince)), flapsSince);
  }
}
