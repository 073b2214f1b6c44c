package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Coincidence;
import io.bhealth.evaluator.Contained;
import io.bhealth.model.Counter;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkState;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.Sample;
import io.bhealth.model.Symptom;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.store.Cables;
import io.bhealth.store.Incidents;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes the symptoms in records and sweeps as they are stored, and finds those that have one cause.
 */
final class IncidentWatch {
  private static final Logger LOG = LoggerFactory.getLogger(IncidentWatch.class);

  /** After so many steps of errors by itself within the hour, a port's next are nothing sudden. */
  private static final int STEPS_OF_A_BAD_CABLE = 5;

  private final Tables tables;
  private final Incidents incidents;
  private final Symptoms symptoms;
  private final Instant now;
  private final List<Symptom> fresh = new ArrayList<>();
  private final Map<Map.Entry<String, PortName>, Long> stepsOfErrors = new HashMap<>();

  /** For one transaction. */
  IncidentWatch(Tables tables, Limits limits, Instant now) {
    this.tables = tables;
    this.incidents = tables.incidents();
    this.symptoms = new Symptoms(limits);
    this.now = now;
  }

  /** Returns the hosts that have just turned out to be part of an incident. */
  Set<String> takeRecords(List<SampleFiler.Filed> records) {
    IdentityHashMap<SampleFiler.Filed, List<Symptom>> shown = new IdentityHashMap<>();
    records.forEach(filed -> shown.put(filed, symptoms.in(filed.sample(), filed.before())));
    shown.values().removeIf(List::isEmpty);
    List<Sample> showing = shown.keySet().stream().map(SampleFiler.Filed::sample).toList();
    Map<RecordKey, Duration> skews = incidents.skewsOf(showing, now);
    Map<String, List<Cables.Plug>> plugs =
        tables.cables().plugsOf(showing.stream().map(Sample::host).collect(Collectors.toSet()));
    countOwnErrors(shown.values().stream().flatMap(List::stream).toList());

    Set<String> out = new HashSet<>(incidents.hostsOut());
    Set<String> changed = new LinkedHashSet<>();
    for (SampleFiler.Filed filed : records) {
      String host = filed.sample().host();
      List<Symptom> own = shown.getOrDefault(filed, List.of());
      if (filed.late()) {
        incidents.dropInferred(host, filed.sample().at().time());
      }
      if (out.contains(host) || (filed.late() && !own.isEmpty())) {
        changed.add(host);
      }
      for (Symptom symptom : own) {
        add(
            symptom.placed(
                requireNonNull(skews.get(RecordKey.of(filed.sample()))),
                switchOf(symptom, requireNonNull(plugs.get(host)))));
        if (symptom.ended() == null) {
          out.add(host);
        }
      }
    }
    for (String host : changed) {
      Contained.attempt(() -> noteReturns(host), damaged -> false);
    }
    return explain();
  }

  /** The same for a sweep's steps. */
  Set<String> takeSteps(List<CableStep> steps) {
    List<Symptom> shown = steps.stream().flatMap(step -> symptoms.in(step).stream()).toList();
    countOwnErrors(shown);
    shown.forEach(this::add);
    return explain();
  }

  /** What adapters log together comes of a workload or a room, whichever switches they hang on. */
  private static Symptom.@Nullable Switch switchOf(Symptom symptom, List<Cables.Plug> plugs) {
    return plugs.stream()
        .filter(plug -> symptom.kind() != Symptom.Kind.LOGGED && symptom.port().equals(plug.port()))
        .map(plug -> new Symptom.Switch(plug.switchPort().guid(), plug.switchPort().name()))
        .findFirst()
        .orElse(null);
  }

  private void countOwnErrors(List<Symptom> shown) {
    incidents
        .stepsOfOwnErrorsBefore(
            shown.stream().filter(symptom -> symptom.kind() == Symptom.Kind.ERRORS).toList(),
            Counter.Role.PHYSICAL.period())
        .forEach(
            (symptom, steps) ->
                stepsOfErrors.merge(Map.entry(symptom.host(), symptom.port()), steps, Math::min));
  }

  private void add(Symptom symptom) {
    if (symptom.kind() != Symptom.Kind.ERRORS
        || stepsOfErrors.getOrDefault(Map.entry(symptom.host(), symptom.port()), 0L)
            < STEPS_OF_A_BAD_CABLE) {
      incidents.add(symptom, now);
      fresh.add(symptom);
    }
  }

  /** Goes by the stored changes, since records may come in any order. */
  private boolean noteReturns(String host) {
    Sample newest = tables.samples().get(tables.hosts().find(host).orElseThrow().newest());
    PastNames names = new PastNames(newest.statuses());
    for (Symptom symptom : incidents.unended(host)) {
      PortName today = names.today(symptom.port(), symptom.seen());
      boolean gone =
          newest
              .port(today)
              .map(PortSample::status)
              .filter(
                  port ->
                      port.link().state() == LinkState.UNKNOWN
                          || Symptoms.faultOf(port)
                              == (symptom.kind().isDrop()
                                  ? FindingKind.LINK_DOWN
                                  : FindingKind.LINK_DEGRADED))
              .isEmpty();
      names.changes(tables.linkChanges().since(host, symptom.seen().plusMillis(1))).stream()
          .filter(
              change ->
                  change.port().equals(today)
                      && (change.to().state().isUp() || !symptom.kind().isDrop()))
          .map(change -> change.at().time())
          .findFirst()
          .or(
              () ->
                  gone
                      ? Optional.of(Collections.max(List.of(newest.at().time(), symptom.seen())))
                      : Optional.empty())
          .ifPresent(time -> incidents.end(symptom, time));
    }
    return true;
  }

  private Set<String> explain() {
    if (fresh.isEmpty()) {
      return Set.of();
    }
    Instant first = Collections.min(fresh.stream().map(Symptom::earliest).toList());
    List<Symptom> around = incidents.around(first, false);
    List<Symptom> spent = incidents.around(first, true);
    List<Symptom> explained = new ArrayList<>();
    // Only the same line on many hosts has one cause.
    fresh.stream()
        .collect(Collectors.groupingBy(Symptom::signal, TreeMap::new, Collectors.toList()))
        .forEach(
            (signal, like) ->
                explained.addAll(
                    new Coincidence(
                            ofSignal(around, signal),
                            ofSignal(spent, signal),
                            tables.rounds().clusterSize(),
                            this::begin)
                        .explain(like)));
    incidents.explain(explained, now);
    Set<String> hosts =
        explained.stream().map(Symptom::host).collect(Collectors.toCollection(LinkedHashSet::new));
    hosts.forEach(host -> tables.hosts().setAttention(host, true));
    return hosts;
  }

  private static List<Symptom> ofSignal(List<Symptom> symptoms, String signal) {
    return symptoms.stream().filter(symptom -> symptom.signal().equals(signal)).toList();
  }

  private long begin() {
    long id = incidents.begin(now);
    LOG.warn("many hosts are failing together: see incident {} in `bhealth incidents`", id);
    return id;
  }
}
