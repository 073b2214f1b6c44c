package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.config.NamedHosts;
import io.bhealth.ib.KernelLog;
import io.bhealth.ib.Sources;
import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.LinkJudge;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortId;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Severity;
import io.bhealth.window.Odometer;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A host's links now, and what is wrong with them. It writes nothing, and judges no totals. */
public record Check(String host, List<PortStatus> ports, List<Finding> findings) {
  /** The answer, in the order of the exit statuses that monitoring systems expect. */
  public enum Result {
    OK,
    WARN,
    FAIL,
    UNKNOWN
  }

  /** Looks at the host. Its history is used if the caller can read the state. */
  public static Check of(Config config) throws IOException {
    return of(config, false);
  }

  /** The same for a caller that closes hosts: what fails is what the poller would close it for. */
  @Internal
  public static Check forClosing(Config config) throws IOException {
    return of(config, true);
  }

  private static Check of(Config file, boolean closing) throws IOException {
    HostConfig settings = file.host();
    Deadline deadline = Deadline.after(settings.deadline());
    Proc proc = new Proc(settings.procPath());
    String host = deadline.await(0.5, settings.procPath().toString(), proc::hostName);
    Config config = NamedHosts.with(file, members(file, host, deadline));
    Optional<HostState> stored = stored(settings, deadline).filter(one -> one.isOf(host));
    // After the state, or a sample taken meanwhile would pass for one of an earlier boot.
    Moment now = deadline.await(0.5, settings.procPath().toString(), proc::now);
    HostState earlier =
        stored
            .map(one -> one.isFromEarlierBootThan(now) ? one.afterReboot(now) : one)
            .orElseGet(() -> HostState.create(host, now));
    Survey survey =
        earlier
            .links()
            .survey(
                new Sysfs(settings.infinibandPath(), Meter.counters(settings)),
                host,
                config.links(),
                deadline.share(0.6));
    Links links = earlier.links().after(survey, host, config.links(), now);
    HostState state = earlier.namedAsIn(links);
    List<PortStatus> ports = links.ports();
    Sources.Found found =
        new Sources(settings.infinibandPath(), Sources.ALL)
            .read(survey, ports, now, deadline.share(0.5));
    Limits limits = config.limits();
    Odometer odometer =
        state.odometer().advance(now, state.sequence(), found.ports(), survey.unread());
    List<Rise> rises =
        RecentRises.after(
            state.recent(),
            odometer.risesSince(state.odometer(), state.sequence(), ports, List.of(), limits),
            now,
            limits);
    CounterJudge counters = new CounterJudge(limits);
    List<Finding> findings =
        new ArrayList<>(
            counters.judgeHost(
                host,
                ports,
                rises,
                now,
                null,
                rise ->
                    Counter.isFromSource(rise.counter()) && !Counter.isPeriodic(rise.counter())));
    if (closing) {
      Predicate<Rise> canClose =
          rise ->
              Counter.roleOf(rise.counter()).canClose()
                  && now.since(rise.to()).compareTo(config.closing().maxAge()) < 0;
      Moment spent = rises.stream().anyMatch(canClose) ? spent(config, host, deadline) : null;
      findings.addAll(counters.judgeHost(host, ports, rises, now, spent, canClose));
    }
    KernelLog.News logged;
    try (KernelLog log = new KernelLog(settings.sources().kernelLog())) {
      log.begin(state.observations().kernelLog());
      logged = log.since(state.observations().kernelLog(), ports, now, deadline.share(0.5));
    }
    List<Observation> seen =
        state
            .observations()
            .after(found.observations(), logged, now, settings.sources().interval())
            .current();
    findings.addAll(
        new ObservationJudge(limits)
            .judgeHost(
                host,
                ports,
                seen,
                seen.stream().anyMatch(Observation::isEvent) ? spent(config, host, deadline) : null,
                at -> now.since(at).compareTo(config.closing().maxAge()) < 0));
    for (PortSample port :
        Odometer.startingAt(now)
            .advance(now, 0, survey.ports(), survey.unread())
            .sample(ports, counter -> true)) {
      findings.addAll(
          LinkJudge.judge(host, port.status(), !closing || links.haveWaitedEnoughAt(now)));
      if (port.status().link().state().isUp() && port.status().isInUse()) {
        blindSpots(host, port).ifPresent(findings::add);
      }
    }
    for (String device : survey.unread()) {
      if (ports.stream().noneMatch(port -> port.name().device().equals(device))) {
        findings.add(unmeasured(host, null, "the ports of " + device + " could not be listed"));
      }
    }
    findings.sort(Finding::worstFirst);
    return new Check(host, ports, findings);
  }

  public Result result() {
    if (findings.stream().anyMatch(Finding::isFailure)) {
      return Result.FAIL;
    }
    if (ports.isEmpty()
        || ports.stream().anyMatch(port -> port.link().state() == LinkState.UNKNOWN)) {
      return Result.UNKNOWN;
    }
    return findings.isEmpty() ? Result.OK : Result.WARN;
  }

  private static HostMembers members(Config config, String host, Deadline deadline) {
    Membership membership = new Membership(config);
    try {
      return membership.matters()
          ? deadline.await(0.2, config.host().stateDir().toString(), () -> membership.known(host))
          : HostMembers.NONE;
    } catch (IOException unreadable) {
      return HostMembers.NONE;
    }
  }

  private static Optional<HostState> stored(HostConfig settings, Deadline deadline) {
    try {
      return deadline.await(
          0.3, settings.stateDir().toString(), new StateDirectory(settings.stateDir())::read);
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** Until when the poller has answered for the host's rises, if the caller can read its notice. */
  private static @Nullable Moment spent(Config config, String host, Deadline deadline) {
    try {
      Deadline half = Deadline.after(deadline.share(0.5));
      return deadline
          .await(
              0.6,
              "the policy message",
              () -> new Courier(config, Clock.systemUTC()).notice(false, half, unreadable -> {}))
          .map(notice -> notice.spent().get(host))
          .orElse(null);
    } catch (IOException unreadable) {
      return null;
    }
  }

  private static Optional<Finding> blindSpots(String host, PortSample port) {
    List<String> pinned = new ArrayList<>();
    List<String> unreadable = new ArrayList<>();
    port.blindCounters()
        .forEach((name, status) -> (status == Count.Status.PINNED ? pinned : unreadable).add(name));
    List<String> parts = new ArrayList<>();
    if (!pinned.isEmpty()) {
      parts.add("at its maximum, and blind until it is reset: " + String.join(", ", pinned));
    }
    if (!unreadable.isEmpty()) {
      parts.add("unreadable: " + String.join(", ", unreadable));
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(unmeasured(host, PortId.of(port.status()), String.join("; ", parts)));
  }

  private static Finding unmeasured(String host, @Nullable PortId port, String message) {
    return Finding.of(FindingKind.UNMEASURED, Severity.WARN, host, port, "not measured", message);
  }
}
