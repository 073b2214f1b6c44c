package io.bhealth.report;

import io.bhealth.judge.Span;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Internal;
import io.bhealth.model.KnownCable;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.model.Sample;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a host's programs and kernel log have told. All of it is empty on a site without them.
 *
 * @param newest the moment of the host's newest sample, on whose clock the times are given
 * @param readings those that stand in that sample
 * @param events oldest first, with the log's gaps among them
 * @param moreEvents whether older ones were left out
 */
@Internal
public record HostSources(
    Moment newest,
    Instant now,
    List<Observation> readings,
    List<Observation> events,
    boolean moreEvents,
    List<KnownCable> knownCables) {
  public static final HostSources NONE =
      new HostSources(
          Sample.unheard("").at(), Instant.EPOCH, List.of(), List.of(), false, List.of());

  private static final int MOST_EVENTS = 500;

  static HostSources of(Tables tables, Sample newest, Instant since, Instant now) {
    return of(tables, newest, new Span(since, Span.OPEN), now);
  }

  static HostSources of(Tables tables, Sample newest, Span period, Instant now) {
    List<Observation> events = tables.observations().events(newest.host(), period, MOST_EVENTS + 1);
    boolean more = events.size() > MOST_EVENTS;
    List<String> order =
        Catalogue.rows(ObservedSignal.class).stream().map(ObservedSignal::name).toList();
    return new HostSources(
        newest.at(),
        now,
        newest.observations().stream()
            .filter(one -> one.isPeriodic() && !one.isEvent())
            .sorted(Comparator.comparing(one -> order.indexOf(one.signal())))
            .toList(),
        events.subList(more ? 1 : 0, events.size()),
        more,
        new CableHistory(tables, newest.host(), newest.statuses()).known(now));
  }

  /** In the catalogue's order. */
  public List<Observation> readingsOf(PortName port) {
    return readings.stream().filter(one -> port.equals(one.port())).toList();
  }

  /** The signals that some port has a reading of. */
  public List<String> signals() {
    return readings.stream().map(Observation::signal).distinct().toList();
  }

  public Optional<KnownCable> knownCableIn(PortName port) {
    return knownCables.stream().filter(known -> known.port().equals(port)).findFirst();
  }

  public Instant timeOf(Observation one) {
    return one.at().onClockOf(newest);
  }
}
