package io.bhealth.host;

import io.bhealth.ib.KernelLog;
import io.bhealth.ib.ProgramReading;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortName;
import io.bhealth.model.SamePorts;
import io.bhealth.window.Odometer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * A host's gauges and events, and how far their sources have got.
 *
 * @param current each gauge's latest reading, and each event until it is recorded and its period
 *     has passed
 * @param recorded those of the newest record, which is what the poller goes by
 */
record Observations(
    List<Observation> current,
    List<Observation> recorded,
    KernelLog.Position kernelLog,
    Map<PortName, Probed> probed,
    Stalls stalls) {
  static final Observations NONE =
      new Observations(List.of(), List.of(), KernelLog.Position.START, Map.of(), Stalls.NONE);

  /** A program's reading stands for so many intervals, should nothing run it again. */
  private static final int INTERVALS_STANDING = 3;

  /** Takes in what a sample found by itself. */
  Observations after(
      List<Observation> found, KernelLog.News logged, Moment now, Duration interval) {
    Set<String> told = recordedKeys();
    List<Observation> lasting = new ArrayList<>();
    for (Observation one : current) {
      Duration age = now.since(one.at());
      if (one.isEvent()
          ? age.compareTo(ObservedSignal.EVENT_PERIOD) < 0 || !told.contains(one.key())
          : one.isPeriodic()
              && age.compareTo(interval.multipliedBy(INTERVALS_STANDING).plusMinutes(5)) < 0) {
        lasting.add(one);
      }
    }
    lasting.addAll(logged.events());
    lasting.addAll(stalls.readings(now));
    return new Observations(
        Observation.worstOf(lasting, found), recorded, logged.position(), probed, stalls);
  }

  /** Takes in what programs told. A rate stands while the window of its next is too short. */
  Observations after(Map<PortName, ProgramReading> readings, Moment now) {
    if (readings.isEmpty()) {
      return this;
    }
    List<Observation> all = new ArrayList<>(current);
    Map<PortName, Probed> next = new TreeMap<>(probed);
    readings.forEach(
        (port, reading) -> {
          Probed before = probed.getOrDefault(port, Probed.never(now));
          List<Observation> found = new ArrayList<>(reading.gauges());
          Probed after = before.after(reading, port, now, found);
          boolean tooSoon =
              !after.baselines().isEmpty() && after.baselines().equals(before.baselines());
          all.removeIf(
              one ->
                  one.isPeriodic()
                      && port.equals(one.port())
                      && !(tooSoon && !one.window().isZero()));
          all.addAll(found);
          next.put(port, after);
        });
    return new Observations(List.copyOf(all), recorded, kernelLog, next, stalls);
  }

  Observations stalled(List<Observation> events, Odometer odometer) {
    return new Observations(current, recorded, kernelLog, probed, stalls.after(events, odometer));
  }

  /** Changes what the ports keep for the programs. */
  Observations probing(BiFunction<PortName, Probed, Probed> change) {
    Map<PortName, Probed> next = new TreeMap<>(probed);
    next.replaceAll(change);
    return new Observations(current, recorded, kernelLog, next, stalls);
  }

  /** A cable may have been changed while the host was off. */
  Observations afterReboot() {
    return new Observations(
        current.stream().filter(Observation::isEvent).toList(),
        recorded,
        KernelLog.Position.START,
        probed,
        Stalls.NONE);
  }

  Observations renamed(SamePorts same) {
    return new Observations(
        same.observations(current),
        recorded,
        kernelLog,
        same.rekeyed(probed),
        new Stalls(same.rekeyed(stalls.ports())));
  }

  Observations onceRecorded() {
    return new Observations(current, current, kernelLog, probed, stalls);
  }

  /** The events that no record has had. */
  List<Observation> unrecorded() {
    Set<String> told = recordedKeys();
    return current.stream().filter(one -> one.isEvent() && !told.contains(one.key())).toList();
  }

  private Set<String> recordedKeys() {
    Set<String> keys = new HashSet<>();
    for (Observation one : recorded) {
      if (one.isEvent()) {
        keys.add(one.key());
      }
    }
    return keys;
  }
}
