package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.ib.CounterSet;
import io.bhealth.ib.KernelLog;
import io.bhealth.ib.PortAttributes;
import io.bhealth.ib.Sources;
import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Odometer;
import io.bhealth.window.PortOdometer;
import io.bhealth.window.Reading;
import io.bhealth.window.Register;
import io.bhealth.window.Registers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a host's ports for its metrics. It takes no lock and writes nothing, so it needs no
 * privilege and delays no hook. Use one instance from one thread at a time.
 */
public final class Observer {
  /**
   * A port now.
   *
   * @param reading its registers; it has none if the port is missing
   * @param totals unsigned, by counter, and never lowered by bhealth's own resets; a counter whose
   *     total is unknown is left out
   */
  public record Port(
      PortStatus status,
      Reading reading,
      Map<String, Long> totals,
      Map<PortAttributes.Attribute, String> attributes) {}

  /** How recent the totals of resettable counters are. */
  public enum Totals {
    /** As stored, which never falls within a boot. */
    LAST_SAMPLE,
    /** With the rise since then, which someone else's reset can take back before it is stored. */
    NOW
  }

  /** The ports, how many files and adapters did not answer, and what the sources gave. */
  public record View(List<Port> ports, int unanswered, List<Observation> observations) {
    public View(List<Port> ports, int unanswered) {
      this(ports, unanswered, List.of());
    }
  }

  /** The stored state of this host and boot, if there is one, and whether that could be told. */
  private record Stored(@Nullable HostState state, Links links, boolean readable) {}

  private final Config config;
  private final Proc proc;
  private final Sysfs sysfs;
  private final Sources sources;
  private final PortAttributes attributes;

  public Observer(Config config, CounterSet counters) {
    this.config = config;
    this.proc = new Proc(config.host().procPath());
    this.sysfs = new Sysfs(config.host().infinibandPath(), counters);
    this.sources = new Sources(config.host().infinibandPath(), Sources.ALL);
    this.attributes = new PortAttributes(config.host().infinibandPath());
  }

  public View look(Totals totals, Deadline deadline) throws IOException {
    String procPath = config.host().procPath().toString();
    String host = deadline.await(0.3, procPath, proc::hostName);
    Stored before = stored(host, deadline);
    Survey survey = before.links().survey(sysfs, host, config.links(), deadline.share(0.6));
    Stored after = totals == Totals.NOW ? stored(host, deadline) : before;
    Moment now = deadline.await(0.3, procPath, proc::now);
    Links links = after.links().after(survey, host, config.links(), now);
    Odometer odometer = odometer(totals, before, after, links, survey, now);
    List<PortStatus> statuses = links.ports();
    Sources.Found found = sources.read(survey, statuses, now, deadline.share(0.3));

    Map<PortName, Reading> readings = new TreeMap<>();
    found.ports().forEach(reading -> readings.put(reading.name(), reading));
    var described = attributes.read(List.copyOf(readings.keySet()), deadline.share(0.5));
    List<Port> ports = new ArrayList<>();
    for (PortStatus status : statuses) {
      Reading reading =
          readings.getOrDefault(status.name(), new Reading(status, Map.of(), Set.of()));
      ports.add(
          new Port(
              status,
              reading,
              totals(reading, odometer, after.readable()),
              described.getOrDefault(status.name(), Map.of())));
    }
    return new View(
        ports,
        survey.hung().size() + survey.unread().size(),
        Observation.worstOf(standing(after.state(), links, now), found.observations()));
  }

  /** The events and the programs' readings, which only samples take. */
  private List<Observation> standing(@Nullable HostState state, Links links, Moment now) {
    if (state == null) {
      return List.of();
    }
    Observations seen = state.namedAsIn(links).observations();
    return seen.after(
            List.of(),
            new KernelLog.News(List.of(), seen.kernelLog(), null),
            now,
            config.host().sources().interval())
        .current();
  }

  /** A sample taken meanwhile may have reset what was just read, so its totals stand alone. */
  private @Nullable Odometer odometer(
      Totals totals, Stored before, Stored after, Links links, Survey survey, Moment now) {
    HostState state = after.state();
    HostState earlier = before.state();
    if (state == null) {
      return null;
    }
    Odometer stored = state.namedAsIn(links).odometer();
    if (totals == Totals.LAST_SAMPLE
        || earlier == null
        || !earlier.odometer().equals(state.odometer())) {
      return stored;
    }
    return stored.advance(now, state.sequence(), survey.ports(), survey.unread());
  }

  /** With no odometer, bhealth has reset nothing in this boot, and the register is the total. */
  private static Map<String, Long> totals(
      Reading reading, @Nullable Odometer odometer, boolean stateReadable) {
    PortOdometer port = odometer == null ? null : odometer.ports().get(reading.name());
    Map<String, Long> totals = new HashMap<>();
    reading
        .values()
        .forEach(
            (name, raw) -> {
              if (Registers.isPinned(name, raw)) {
                return;
              }
              boolean resettable = Counter.named(name).filter(Counter::isResettable).isPresent();
              Register register = port == null ? null : port.registers().get(name);
              if (!resettable || (odometer == null && stateReadable)) {
                totals.put(name, raw);
              } else if (register != null) {
                totals.put(name, register.count().total());
              }
            });
    if (port != null) {
      port.registers()
          .forEach(
              (name, register) -> {
                if (Counter.isPeriodic(name) && register.count().status() == Count.Status.LIVE) {
                  totals.put(name, register.count().total());
                }
              });
    }
    return totals;
  }

  private Stored stored(String host, Deadline deadline) {
    Path directory = config.host().stateDir();
    try {
      return deadline.await(
          0.3,
          directory.toString(),
          () -> {
            HostState state = new StateDirectory(directory).read().orElse(null);
            if (state == null || !state.isOf(host)) {
              return new Stored(null, Links.NONE, true);
            }
            return state.isFromEarlierBootThan(proc.now())
                ? new Stored(null, state.links().afterReboot(), true)
                : new Stored(state, state.links(), true);
          });
    } catch (IOException unreadable) {
      return new Stored(null, Links.NONE, false);
    }
  }
}
