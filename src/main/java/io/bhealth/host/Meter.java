package io.bhealth.host;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.ib.CounterSet;
import io.bhealth.ib.Perfquery;
import io.bhealth.ib.Source;
import io.bhealth.ib.Sources;
import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.ResetScope;
import io.bhealth.model.Rise;
import io.bhealth.window.Odometer;
import io.bhealth.window.Reading;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads a host's ports into its state, and resets those that are due. */
final class Meter {
  /** The state after a reading, with no run yet started or ended, and what the reading showed. */
  record Measurement(HostState state, List<PortSample> ports, List<Rise> rises) {}

  private final Config config;
  private final StateDirectory directory;
  private final Consumer<String> warnings;
  private final CounterSet counters;
  private final Sysfs sysfs;
  private final Sources sources;
  private final Perfquery perfquery;

  Meter(
      Config config,
      StateDirectory directory,
      List<Source> sources,
      Runner runner,
      Consumer<String> warnings) {
    this.config = config;
    this.directory = directory;
    this.warnings = warnings;
    this.counters = counters(config.host());
    this.sysfs = new Sysfs(config.host().infinibandPath(), counters);
    this.sources = new Sources(config.host().infinibandPath(), sources);
    this.perfquery = new Perfquery(config.diags().binDir(), runner);
  }

  static CounterSet counters(HostConfig host) {
    return CounterSet.catalogue()
        .plus(host.additionalCounters(), host.additionalHwCounters())
        .minus(host.excludeCounters(), host.excludeHwCounters());
  }

  /** Call with the lock held. */
  Measurement measure(HostState stored, Moment now, Occasion occasion, Deadline deadline)
      throws IOException {
    Survey survey =
        stored.links().survey(sysfs, stored.host(), config.links(), deadline.share(0.4));
    if (!survey.hung().isEmpty()) {
      warnings.accept("no answer in time from " + survey.hung());
    }
    Links history =
        occasion instanceof Occasion.Accept ? stored.links().accept(now.time()) : stored.links();
    Links links = history.after(survey, stored.host(), config.links(), now);
    HostState before = stored.namedAsIn(links);
    Sources.Found found = sources.read(survey, links.ports(), now, deadline.share(0.2));
    Observations seen = before.observations().after(found.observations(), now, config.limits());
    Odometer odometer =
        before.odometer().advance(now, before.sequence(), found.ports(), survey.unread());

    Map<PortName, ResetScope> due = ResetPolicy.due(config.host().reset(), survey, occasion);
    if (!due.isEmpty() && perfquery.isInstalled()) {
      for (Map.Entry<PortName, ResetScope> port : due.entrySet()) {
        odometer = odometer.beforeReset(port.getKey(), port.getValue());
      }
      // The reset destroys what was just read, so it is stored first.
      directory.save(measurement(before, links, odometer, seen).state().owingRecord());
      odometer = reset(due, survey, odometer, before.sequence(), deadline);
    }
    return measurement(before, links, odometer, seen);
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

  private Measurement measurement(
      HostState before, Links links, Odometer odometer, Observations seen) {
    Moment now = odometer.at();
    HostState current = before.with(before.runs().expire(now, config.host().runExpiry()));
    List<Rise> rises =
        odometer.risesSince(
            before.odometer(),
            before.sequence(),
            links.ports(),
            current.runs().refs(),
            config.limits());
    List<Rise> recent = RecentRises.after(before.recent(), rises, now, config.limits());
    return new Measurement(
        current.measured(links, odometer, rises, recent, seen),
        odometer.sample(
            links.ports(), name -> counters.contains(name) || Counter.isFromSource(name)),
        rises);
  }
}
