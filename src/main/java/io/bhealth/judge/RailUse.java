package io.bhealth.judge;

import io.bhealth.model.Bearing;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.PortWindow;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a job used a port, or wanted one that was down, by the traffic on all of its hosts. */
final class RailUse {
  /** An unused port still carries the fabric's management, broadcasts and a file system's pings. */
  private static final long BACKGROUND_BYTES = 1 << 20;

  private static final long BACKGROUND_BYTES_A_SECOND = 50_000;

  static final List<String> GIVEN_UP =
      List.of("req_transport_retries_exceeded", "max_retry_exceeded");

  /** The same rail on another of the job's hosts. */
  private record Like(HostRun run, PortWindow port) {
    boolean surelyMoved() {
      return RailUse.surelyMoved(run, port);
    }

    boolean retried() {
      return RailUse.retried(port);
    }
  }

  private final List<HostRun> runs;
  private final int hostCount;
  private final @Nullable String status;

  /** The status is LSF's, if it is known. */
  RailUse(List<HostRun> runs, int hostCount, @Nullable String status) {
    this.runs = runs;
    this.hostCount = hostCount;
    this.status = status;
  }

  /** Whether it was measured on all its hosts, and moved nothing on any. */
  boolean sentNothing() {
    return runs.size() == hostCount && !anyMoved();
  }

  /**
   * A link that is down carries nothing, whether or not the job wants it, and the job's other hosts
   * may leave the rail for that very reason. Only a job that did well on other rails has shown that
   * it had no need.
   */
  Finding weighUnusable(Finding finding, HostRun run, PortWindow port, boolean hasAnotherCause) {
    boolean done = "DONE".equals(status);
    List<Like> like = likePorts(run, port);
    List<Like> own = ofItsOwn(like);
    // Where the job ended well, a shared host's retries are likelier another job's.
    if ((done ? own : like).stream().anyMatch(Like::retried) || mostMoved(own)) {
      return finding;
    }
    if (like.stream().anyMatch(Like::retried) || own.stream().anyMatch(Like::surelyMoved)) {
      return finding.bearing(Bearing.UNSURE, "little shows that the job wanted that port");
    }
    if (hostCount == 1 && !anyMoved() && (status == null || done)) {
      // A link that carried anything was up for a while, and the job may have waited for that.
      return port.traffic().xmitBytes().amount() > 0 && port.linkAtStart().state().isDown()
          ? finding.bearing(Bearing.UNSURE, "the job may have waited for the link to return")
          : unused(finding);
    }
    List<PortWindow> rails = Rails.forCompute(run);
    if (hostCount > 1
        && rails.contains(port)
        && rails.stream().noneMatch(rail -> moved(run, rail))) {
      if (done) {
        return finding.bearing(Bearing.UNSURE, "the job ended well without it, perhaps slowly");
      }
      return hasAnotherCause
          ? finding.bearing(
              Bearing.UNSURE,
              "nothing shows that the job wanted it, and it had another reason to fail")
          : finding;
    }
    boolean shunned =
        like.stream()
            .anyMatch(one -> one.port.status().link().state().isUp() && !moved(one.run, one.port));
    return shunned && (done || !rails.contains(port))
        ? unused(finding)
        : finding.bearing(Bearing.UNSURE, "the job may not have wanted that port");
  }

  static Finding unused(Finding finding) {
    return finding.bearing(Bearing.UNUSED_PORT, "the job did not use that port");
  }

  /**
   * By its other hosts: those that it had to itself, or else all. Traffic on one more shared host
   * is too little to go by, unless the job failed as retries ran out.
   */
  boolean showsThatItUsed(HostRun run, PortWindow port) {
    List<Like> like = likePorts(run, port);
    List<Like> own = ofItsOwn(like);
    if (!own.isEmpty()) {
      return mostMoved(own);
    }
    boolean gaveUp = "EXIT".equals(status) && runs.stream().anyMatch(RailUse::retried);
    return like.size() > (gaveUp ? 0 : 1) && like.stream().allMatch(Like::surelyMoved);
  }

  /** Half will do. One host among many may have had traffic that no record accounts for. */
  private static boolean mostMoved(List<Like> ports) {
    long moved = ports.stream().filter(Like::surelyMoved).count();
    return moved > 0 && 2 * moved >= ports.size();
  }

  private static List<Like> ofItsOwn(List<Like> ports) {
    return ports.stream().filter(one -> one.run.ownsItsTraffic()).toList();
  }

  private List<Like> likePorts(HostRun run, PortWindow port) {
    return runs.stream()
        .filter(other -> !other.host().equals(run.host()))
        .flatMap(other -> Rails.like(port, run, other).stream().map(like -> new Like(other, like)))
        .toList();
  }

  private boolean anyMoved() {
    return runs.stream()
        .anyMatch(
            run -> run.window() == null || run.ports().stream().anyMatch(port -> moved(run, port)));
  }

  /** Whether retries ran out on any of its ports. */
  static boolean retried(HostRun run) {
    return run.ports().stream().anyMatch(RailUse::retried);
  }

  private static boolean retried(PortWindow port) {
    return port.deltas().entrySet().stream()
        .anyMatch(rise -> rise.getValue().amount() > 0 && GIVEN_UP.contains(rise.getKey()));
  }

  static boolean adapterMoved(HostRun run, PortWindow port) {
    return run.ports().stream()
        .anyMatch(
            other ->
                Objects.equals(other.status().slot(), port.status().slot()) && moved(run, other));
  }

  /** Unknown traffic may have been any, but for a link that was down from the start. */
  static boolean moved(HostRun run, PortWindow port) {
    return surelyMoved(run, port)
        || (!port.linkAtStart().state().isDown()
            && bytesOf(port).anyMatch(bytes -> bytes.certainty() != Delta.Certainty.EXACT));
  }

  static boolean surelyMoved(HostRun run, PortWindow port) {
    long background = BACKGROUND_BYTES + BACKGROUND_BYTES_A_SECOND * run.length().toSeconds();
    return bytesOf(port).anyMatch(bytes -> bytes.amount() > background);
  }

  private static Stream<Delta> bytesOf(PortWindow port) {
    return Stream.of(port.traffic().xmitBytes(), port.traffic().rcvBytes());
  }
}
