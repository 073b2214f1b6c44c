package io.bhealth.report;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.EndHistory;
import io.bhealth.judge.suspects.Subject;
import io.bhealth.model.Delta;
import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.store.Recurrences;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Folds stored rises and sweeps into a history for each end, holding a host or a day at a time. */
final class EndHistories {
  private record Key(Subject subject, String place) {}

  private record CounterDay(PortName port, String counter, LocalDate day) {}

  private final Recurrences stored;
  private final Instant since;
  private final CounterJudge counters;
  private final CableJudge cables;
  private final List<String> hosts;
  private final Map<String, List<PortStatus>> ports;
  private final Map<String, Integer> portsByRate = new HashMap<>();
  private final EndHistory.Group trunks;
  private final SortedSet<LocalDate> sweptDays;
  private final Map<Key, EndHistory> ends = new LinkedHashMap<>();
  private final Set<EndHistory> swept = new HashSet<>();
  private final List<CableStep> stepsOfDay = new ArrayList<>();

  EndHistories(Recurrences stored, Limits limits, List<String> hosts, Instant since) {
    this.stored = stored;
    this.since = since;
    this.counters = new CounterJudge(limits);
    this.cables = new CableJudge(limits);
    this.hosts = hosts;
    this.ports = stored.ports(since);
    this.trunks = new EndHistory.Group("ports between switches", stored.portsBetweenSwitches());
    this.sweptDays = stored.sweptDays(since);
    ports
        .values()
        .forEach(
            all ->
                all.forEach(
                    port ->
                        rate(port).ifPresent(rate -> portsByRate.merge(rate, 1, Integer::sum))));
  }

  List<EndHistory> load() {
    hosts.forEach(this::addOwnRises);
    stored.forEachStep(since, this::addStep);
    judgeStepsOfDay();
    EndHistory.Group all = new EndHistory.Group("hosts", hosts.size());
    for (Recurrences.DayFinding slow : stored.slowDays(since)) {
      Finding finding = slow.finding();
      end(new Subject.Host(Objects.requireNonNull(finding.host())), "link or PCIe speed", all)
          .addWarning(slow.day(), finding.place() + " " + finding.message());
    }
    return List.copyOf(ends.values());
  }

  SortedSet<LocalDate> watchedDays(EndHistory end) {
    return swept.contains(end) ? sweptDays : stored.sampledDays(end.subject().name(), since);
  }

  private void addOwnRises(String host) {
    Map<CounterDay, List<Rise>> byDay = new LinkedHashMap<>();
    for (Rise rise : stored.hardwareRises(host, since)) {
      byDay
          .computeIfAbsent(
              new CounterDay(rise.port(), rise.counter(), Days.of(rise.to().time())),
              unused -> new ArrayList<>())
          .add(rise);
    }
    byDay.forEach(
        (key, rises) -> {
          EndHistory end =
              end(
                  new Subject.Host(host),
                  key.port().toString(),
                  group("host ports", host, key.port()));
          rises.forEach(
              rise ->
                  end.addRise(
                      key.day(),
                      key.counter(),
                      Delta.of(rise.amount(), rise.lowerBound()),
                      rise.load()));
          counters
              .judge(
                  host,
                  new PortId(key.port(), null, null),
                  rises,
                  rises.get(rises.size() - 1).to(),
                  rise -> true)
              .ifPresent(finding -> end.addWarning(key.day(), finding));
        });
  }

  private void addStep(CableStep step) {
    // Every reboot takes a host's cable down, with errors. Its real flaps are counted on the host.
    if (!step.cable().isBetweenSwitches() && step.wentDown()) {
      return;
    }
    // A host that reports its own end has already told what a sweep sees there.
    if (step.cable().end() == Cable.End.HOST
        && step.host() != null
        && ports.containsKey(step.host().host())) {
      return;
    }
    if (!stepsOfDay.isEmpty() && !sameHostAndDay(stepsOfDay.get(0), step)) {
      judgeStepsOfDay();
    }
    boolean rose =
        step.deltas().entrySet().stream()
            .anyMatch(
                delta ->
                    delta.getValue().amount() > 0 && EndHistory.pointsAtHardware(delta.getKey()));
    if (rose) {
      stepsOfDay.add(step);
    }
    if (step.cable().isBetweenSwitches()) {
      cables.link(step).stream()
          .filter(finding -> finding.kind() == FindingKind.LINK_DEGRADED)
          .forEach(finding -> endOf(step).addWarning(Days.of(step.to()), finding.message()));
    }
  }

  private static boolean sameHostAndDay(CableStep one, CableStep other) {
    return Objects.equals(hostOf(one), hostOf(other))
        && Days.of(one.to()).equals(Days.of(other.to()));
  }

  private static @Nullable String hostOf(CableStep step) {
    return step.host() == null ? null : step.host().host();
  }

  private void judgeStepsOfDay() {
    stepsOfDay.stream()
        .collect(Collectors.groupingBy(this::endOf))
        .forEach(
            (end, steps) -> {
              LocalDate day = Days.of(steps.get(0).to());
              for (CableStep step : steps) {
                Double load = step.load();
                step.deltas().forEach((counter, delta) -> end.addRise(day, counter, delta, load));
              }
              cables.rises(steps, time -> true).stream()
                  .filter(
                      finding ->
                          finding.kind() == FindingKind.PHYSICAL_ERRORS
                              || finding.kind() == FindingKind.LINK_FLAP)
                  .forEach(finding -> end.addWarning(day, finding));
            });
    stepsOfDay.clear();
  }

  private EndHistory endOf(CableStep step) {
    Cable cable = step.cable();
    HostEnd host = step.host();
    PortName port = host == null || host.port() == null ? null : host.port().name();
    boolean atSwitch = cable.end() == Cable.End.SWITCH;
    EndHistory end =
        end(
            host == null ? Subject.Wire.of(cable) : new Subject.Host(host.host()),
            (port == null ? "" : port + " ")
                + (atSwitch ? "at " : "across from ")
                + cable.switchPort(),
            cable.isBetweenSwitches()
                ? trunks
                : group(
                    atSwitch ? "switch ports to hosts" : "host ports",
                    host == null ? "" : host.host(),
                    port));
    swept.add(end);
    return end;
  }

  private EndHistory end(Subject subject, String place, EndHistory.Group group) {
    return ends.computeIfAbsent(
        new Key(subject, place), unused -> new EndHistory(subject, place, group));
  }

  /** Each generation of link has its own normal error rate. */
  private EndHistory.Group group(String noun, String host, @Nullable PortName name) {
    return ports.getOrDefault(host, List.of()).stream()
        .filter(port -> port.name().equals(name))
        .findFirst()
        .flatMap(EndHistories::rate)
        .map(
            rate ->
                new EndHistory.Group(
                    noun + " at " + rate + " Gb/s", portsByRate.getOrDefault(rate, 0)))
        .orElseGet(() -> new EndHistory.Group(noun, hosts.size()));
  }

  private static Optional<String> rate(PortStatus port) {
    return Optional.ofNullable(port.expected())
        .map(Expectation::rateGbps)
        .or(() -> Optional.ofNullable(port.link().rateGbps()))
        .map(Words::number);
  }
}
