package io.bhealth.judge;

import io.bhealth.model.Bearing;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.PortId;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Weight;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what each fault has to do with the job. One on a port that carried nothing is the host's
 * alone, unless the link was down and the job may have wanted it. Traffic that may all be other
 * jobs' leaves that open. A dropped link is decisive if the job failed and a connection was given
 * up.
 */
final class Weighing {
  /** An unused port still carries the fabric's own management, and the odd broadcast. */
  private static final long BACKGROUND_BYTES = 1 << 20;

  private static final long BACKGROUND_BYTES_A_SECOND = 1 << 10;

  private static final List<String> GIVEN_UP =
      List.of("req_transport_retries_exceeded", "max_retry_exceeded");

  /** These are listed under one port for all of its adapter. */
  private static final Set<FindingKind> OF_AN_ADAPTER =
      Set.of(FindingKind.PCIE_DEGRADED, FindingKind.PCIE_ERRORS, FindingKind.ADAPTER_HOT);

  private final List<HostRun> runs;
  private final int hostCount;
  private final @Nullable String status;
  private final Map<String, HostRun> byHost = new HashMap<>();

  /** The status is LSF's, if it is known. */
  Weighing(List<HostRun> runs, int hostCount, @Nullable String status) {
    this.runs = runs;
    this.hostCount = hostCount;
    this.status = status;
    runs.forEach(run -> byHost.put(run.host(), run));
  }

  Finding weigh(Finding finding) {
    if (!finding.weight().isFault()) {
      return finding;
    }
    HostRun run = byHost.get(finding.host());
    PortId at = finding.port();
    if (run == null || at == null) {
      return runs.size() == hostCount && !anyMoved()
          ? finding.bearing(Bearing.UNUSED_PORT, "the job sent nothing")
          : finding;
    }
    PortWindow port =
        run.ports().stream().filter(one -> one.name().equals(at.name())).findFirst().orElse(null);
    if (port == null) {
      return finding;
    }
    boolean dropped =
        finding.kind() == FindingKind.LINK_DOWN || finding.kind() == FindingKind.LINK_FLAP;
    if (!moved(run, port) && !(OF_AN_ADAPTER.contains(finding.kind()) && adapterMoved(run, port))) {
      return port.status().link().state().isDown() ? unusable(finding, run, port) : unused(finding);
    }
    if (!isOwnTraffic(run) && !showsThatItUsed(run, port)) {
      return finding.bearing(Bearing.UNSURE, "the traffic there may all have been other jobs'");
    }
    return dropped && finding.weight() != Weight.YES && "EXIT".equals(status)
        ? givenUpOn()
            .map(
                host ->
                    finding.bearing(
                        Bearing.DECISIVE, "retries ran out on " + host + ", and the job failed"))
            .orElse(finding)
        : finding;
  }

  /** A link that is down carries nothing, whether or not the job wants it. */
  private Finding unusable(Finding finding, HostRun run, PortWindow port) {
    if (likePorts(run, port).anyMatch(like -> moved(like.getKey(), like.getValue()))) {
      return finding;
    }
    if (anyMoved()) {
      return likePorts(run, port).findAny().isPresent()
          ? unused(finding)
          : finding.bearing(Bearing.UNSURE, "the job may not have wanted that port");
    }
    if (hostCount == 1) {
      return unused(finding);
    }
    return "DONE".equals(status)
        ? finding.bearing(Bearing.UNSURE, "the job ended well, and used no link")
        : finding;
  }

  private static Finding unused(Finding finding) {
    return finding.bearing(Bearing.UNUSED_PORT, "the job did not use that port");
  }

  /** By its other hosts: those that it had to itself, or else all. */
  private boolean showsThatItUsed(HostRun run, PortWindow port) {
    List<Map.Entry<HostRun, PortWindow>> like = likePorts(run, port).toList();
    List<Map.Entry<HostRun, PortWindow>> own =
        like.stream().filter(one -> isOwnTraffic(one.getKey())).toList();
    return own.isEmpty()
        ? !like.isEmpty() && like.stream().allMatch(one -> moved(one.getKey(), one.getValue()))
        : own.stream().anyMatch(one -> moved(one.getKey(), one.getValue()));
  }

  /** The same rail on the job's other hosts. */
  private Stream<Map.Entry<HostRun, PortWindow>> likePorts(HostRun run, PortWindow port) {
    return runs.stream()
        .filter(other -> !other.host().equals(run.host()))
        .flatMap(
            other -> Rails.like(port, run, other).stream().map(like -> Map.entry(other, like)));
  }

  private Optional<String> givenUpOn() {
    return runs.stream()
        .filter(
            run ->
                run.ports().stream()
                    .anyMatch(
                        port ->
                            GIVEN_UP.stream()
                                .anyMatch(
                                    counter ->
                                        port.deltas().getOrDefault(counter, Delta.UNKNOWN).amount()
                                            > 0)))
        .map(HostRun::host)
        .findFirst();
  }

  private boolean anyMoved() {
    return runs.stream()
        .anyMatch(
            run -> run.window() == null || run.ports().stream().anyMatch(port -> moved(run, port)));
  }

  private static boolean isOwnTraffic(HostRun run) {
    return run.sharedWith().isEmpty();
  }

  private static boolean adapterMoved(HostRun run, PortWindow port) {
    return run.ports().stream()
        .anyMatch(
            other ->
                Objects.equals(other.status().slot(), port.status().slot()) && moved(run, other));
  }

  /** Unknown traffic may have been any, but for a link that was down from the start. */
  private static boolean moved(HostRun run, PortWindow port) {
    long background = BACKGROUND_BYTES + BACKGROUND_BYTES_A_SECOND * run.length().toSeconds();
    return Stream.of(port.traffic().xmitBytes(), port.traffic().rcvBytes())
        .anyMatch(
            bytes ->
                bytes.amount() > background
                    || (bytes.certainty() != Delta.Certainty.EXACT
                        && !port.linkAtStart().state().isDown()));
  }
}
