package io.bhealth.host;

import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import java.util.ArrayList;
import java.util.List;

/**
 * A host's gauges and events.
 *
 * @param current the latest sample's readings, and each event until its period has passed
 * @param recorded those of the newest record, which is what the poller goes by
 */
record Observations(List<Observation> current, List<Observation> recorded) {
  static final Observations NONE = new Observations(List.of(), List.of());

  Observations after(List<Observation> found, Moment now, Limits limits) {
    List<Observation> lasting = new ArrayList<>();
    for (Observation one : current) {
      ObservedSignal signal = limits.observed().get(one.signal());
      if (one.isEvent() && signal != null && now.since(one.at()).compareTo(signal.period()) < 0) {
        lasting.add(one);
      }
    }
    return new Observations(Observation.worstOf(lasting, found), recorded);
  }

  Observations onceRecorded() {
    return new Observations(current, current);
  }
}
