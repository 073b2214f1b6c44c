package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.ib.Survey;
import io.bhealth.ib.Sysfs;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Severity;
import io.bhealth.window.Reading;
import io.bhealth.window.Registers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    HostConfig settings = config.host();
    Deadline deadline = Deadline.after(settings.deadline());
    Proc proc = new Proc(settings.procPath());
    String host = deadline.await(0.5, settings.procPath().toString(), proc::hostName);
    Links history = history(settings, host, proc, deadline);
    Survey survey =
        new Sysfs(settings.infinibandPath(), Meter.counters(settings))
            .survey(
                config.links().excludedOn(host), history.switchManagement(), deadline.share(0.6));
    List<PortStatus> ports = history.after(survey, host, config.links()).ports();

    List<Finding> findings = new ArrayList<>();
    for (PortStatus port : ports) {
      findings.addAll(LinkJudge.judge(host, port));
      for (Reading reading : survey.ports()) {
        if (reading.name().equals(port.name()) && port.link().state().isUp()) {
          blindSpots(host, port, reading).ifPresent(findings::add);
        }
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

  private static Links history(HostConfig settings, String host, Proc proc, Deadline deadline) {
    try {
      return deadline.await(
          0.3,
          settings.stateDir().toString(),
          () -> {
            Optional<HostState> state =
                new StateDirectory(settings.stateDir()).read().filter(stored -> stored.isOf(host));
            if (state.isEmpty()) {
              return Links.NONE;
            }
            Links links = state.get().links();
            return state.get().isFromEarlierBootThan(proc.now()) ? links.afterReboot() : links;
          });
    } catch (IOException unreadable) {
      return Links.NONE;
    }
  }

  private static Optional<Finding> blindSpots(String host, PortStatus port, Reading reading) {
    List<String> pinned = new ArrayList<>();
    reading
        .values()
        .forEach(
            (name, value) -> {
              if (isError(name) && Registers.isPinned(name, value)) {
                pinned.add(name);
              }
            });
    List<String> unreadable = reading.unreadable().stream().filter(Check::isError).toList();
    List<String> parts = new ArrayList<>();
    if (!pinned.isEmpty()) {
      parts.add("at its maximum, and blind until it is reset: " + String.join(", ", pinned));
    }
    if (!unreadable.isEmpty()) {
      parts.add("unreadable: " + String.join(", ", unreadable));
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(unmeasured(host, PortId.of(port), String.join("; ", parts)));
  }

  private static boolean isError(String counter) {
    return Counter.roleOf(counter).isError();
  }

  private static Finding unmeasured(String host, @Nullable PortId port, String message) {
    return Finding.of(FindingKind.UNMEASURED, Severity.WARN, host, port, "not measured", message);
  }
}
