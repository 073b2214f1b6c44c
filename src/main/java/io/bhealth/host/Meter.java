package io.bhealth.host;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.ib.CounterSet;
import io.bhealth.ib.KernelLog;
import io.bhealth.ib.Perfquery;
import io.bhealth.ib.Sources;
import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.ResetScope;
import io.bhealth.model.Rise;
import io.bhealth.window.Odometer;
import io.bhealth.window.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads a host's ports into its state, and resets those that are due. */
final class Meter {
  /** The state after a reading, with no run yet started or ended, and what the reading showed. */
  record Measurement(
      HostState state, List<PortSample> ports, List<Rise> rises, List<Integer> lids) {}

  /** All of a reading that a reset leaves as it is. */
  private record Step(
      HostState before,
      Links links,
      Probing probing,
      List<Observation> events,
      Observations seen,
      List<Integer> lids) {}

  private final Config config;
  private final StateDirectory directory;
  private final Consumer<String> warnings;
  private final CounterSet counters;
  private final Sysfs sysfs;
  private final Sources sources;
  private final KernelLog kernelLog;
  private final Perfquery perfquery;

  Meter(
      Config config,
      StateDirectory directory,
      KernelLog kernelLog,
      Runner runner,
      Consumer<String> warnings) {
    this.config = config;
    this.directory = directory;
    this.warnings = warnings;
    this.counters = counters(config.host());
    this.sysfs = new Sysfs(config.host().infinibandPath(), counters);
    this.sources = new Sources(config.host().infinibandPath(), Sources.ALL);
    this.kernelLog = kernelLog;
    this.perfquery = new Perfquery(config.diags().binDir(), runner);
  }

  static CounterSet counters(HostConfig host) {
    return CounterSet.catalogue()
        .plus(host.additionalCounters(), host.additionalHwCounters())
        .minus(host.excludeCounters(), host.excludeHwCounters());
  }

  /** Call with the lock held. */
  Measurement measure(
      HostState stored, Moment now, Occasion occasion, Programs.Round round, Deadline deadline)
      throws IOException {
    KernelLog.Position position = stored.observations().kernelLog();
    kernelLog.begin(position);
    Survey survey =
        stored.links().survey(sysfs, stored.host(), config.links(), deadline.share(0.4));
    if (!survey.hung().isEmpty()) {
      warnings.accept("no answer in time from " + survey.hung());
    }
    Links history =
        occasion instanceof Occasion.Accept ? stored.links().accept(now.time()) : stored.links();
    Links surveyed = history.after(survey, stored.host(), config.links(), now);
    Probing probing =
        new Probing(
            round.byPort(surveyed.ports(), stored.observations().probed(), now),
            occasion instanceof Occasion.VerifyEnd);
    Links links = probing.withCables(surveyed);
    HostState before = stored.namedAsIn(links);
    Sources.Found found = sources.read(survey, links.ports(), now, deadline.share(0.2));
    Odometer odometer =
        before
            .odometer()
            .advance(
                now,
                before.sequence(),
                probing.withCounters(found.ports(), before.odometer()),
                survey.unread());
    KernelLog.News logged = kernelLog.since(position, links.ports(), now, deadline.share(0.25));
    Step step =
        new Step(
            before,
            links,
            probing,
            logged.events(),
            before
                .observations()
                .stalled(logged.events(), odometer)
                .after(found.observations(), logged, now, config.host().sources().interval()),
            liveLids(survey));

    Map<PortName, ResetScope> due = ResetPolicy.due(config.host().reset(), survey, occasion);
    if (!due.isEmpty() && perfquery.isInstalled()) {
      for (Map.Entry<PortName, ResetScope> port : due.entrySet()) {
        odometer = odometer.beforeReset(port.getKey(), port.getValue());
      }
      // The reset destroys what was just read, so it is stored first.
      directory.save(measurement(step, odometer).state().owingRecord());
      odometer = reset(due, survey, odometer, before.sequence(), deadline);
    }
    return measurement(step, odometer);
  }

  private Odometer reset(
      Map<PortName, ResetScope> due,
      Survey first,
      Odometer pending,
      long sequence,
      Deadline deadline)
      throws IOException {
    Map<PortName, Integer> lids = new TreeMap<>(first.lids());
    lids.keySet().retainAll(due.keySet());
    Map<PortName, Outcome> outcomes =
        perfquery.reset(lids, port -> requireNonNull(due.get(port)), deadline.share(0.4));
    Set<String> others = new HashSet<>();
    for (PortStatus port : first.excluded()) {
      others.add(port.name().toString());
    }
    for (Reading port : first.ports()) {
      if (!due.containsKey(port.name())) {
        others.add(port.name().toString());
      }
    }
    Odometer odometer = pending;
    for (Reading again :
        sysfs.survey(others, first.switchManagement(), deadline.share(0.5)).ports()) {
      Outcome outcome = outcomes.get(again.name());
      if (outcome != null) {
        odometer =
            odometer.afterReset(
                again, sequence, requireNonNull(due.get(again.name())), outcome.succeeded());
        if (!outcome.succeeded()) {
          warnings.accept(again.name() + " was not reset: perfquery: " + outcome.describe());
        }
      }
    }
    return odometer;
  }

  private Measurement measurement(Step step, Odometer odometer) {
    HostState before = step.before;
    Links links = step.links;
    Moment now = odometer.at();
    HostState current =
        before.with(before.runs().expire(now, config.host().runExpiry(), before.sequence() + 1));
    List<Rise> rises =
        odometer.risesSince(
            before.odometer(),
            before.sequence(),
            links.ports(),
            current.runs().refs(),
            config.limits());
    List<Rise> recent = RecentRises.after(before.recent(), rises, now, config.limits());
    List<Rise> urgent = new ArrayList<>();
    for (Rise rise : rises) {
      if (RecentRises.cannotWait(rise, recent, config.limits().on(before.host()))) {
        urgent.add(rise);
      }
    }
    Observations seen =
        step.probing.observations(
            step.seen, before.links(), links, urgent, step.events, before.odometer(), odometer);
    return new Measurement(
        current.measured(links, odometer, rises, recent, seen),
        odometer.sample(
            links.ports(), name -> counters.contains(name) || Counter.isFromSource(name)),
        rises,
        step.lids);
  }

  /** A port that is down may still show a LID that has since gone to another. */
  private static List<Integer> liveLids(Survey survey) {
    List<Integer> lids = new ArrayList<>();
    for (Reading port : survey.ports()) {
      Integer lid = survey.lids().get(port.name());
      if (lid != null && !port.status().link().state().isDown()) {
        lids.add(lid);
      }
    }
    return lids;
  }
}
