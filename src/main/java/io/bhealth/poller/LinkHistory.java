package io.bhealth.poller;

import io.bhealth.judge.ExpectedLinks;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.Verification;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a record's links to the poller's rules, and to the best that it has seen of them. */
final class LinkHistory {
  private final LinkPolicy links;

  LinkHistory(LinkPolicy links) {
    this.links = links;
  }

  /** A diskless host forgets its best links at each boot. The poller does not, unless told to. */
  Sample withHistory(Sample sample, @Nullable Sample before) {
    boolean accepted =
        sample.acceptedAt() != null
            && (before == null || !sample.acceptedAt().equals(before.acceptedAt()));
    List<PortStatus> history = before == null || accepted ? List.of() : before.statuses();
    List<PortSample> ports =
        ExpectedLinks.resolve(sample.host(), sample.statuses(), history, links).stream()
            .map(
                status ->
                    new PortSample(
                        status,
                        sample.port(status.name()).map(PortSample::odometer).orElse(Map.of())))
            .toList();
    RunEvent event = sample.event();
    if (event instanceof RunEvent.Ended end && end.window() != null) {
      event = new RunEvent.Ended(end.run(), withHistory(sample.host(), end.window(), history));
    }
    Verification verification = sample.verification();
    if (verification != null && verification.result() != null) {
      Verification.Result result = verification.result();
      verification =
          new Verification(
              verification.sequence(),
              verification.trial(),
              new Verification.Result(
                  withHistory(sample.host(), result.window(), history), result.load()));
    }
    return sample.withPorts(ports).withEvent(event).with(verification);
  }

  private RunWindow withHistory(String host, RunWindow window, List<PortStatus> history) {
    Map<PortName, PortWindow> measured = new HashMap<>();
    window.ports().forEach(port -> measured.put(port.name(), port));
    List<PortWindow> ports = new ArrayList<>();
    for (PortStatus status :
        ExpectedLinks.resolve(
            host, window.ports().stream().map(PortWindow::status).toList(), history, links)) {
      PortWindow port =
          measured.getOrDefault(
              status.name(), new PortWindow(status, Link.MISSING, Map.of(), Map.of()));
      ports.add(new PortWindow(status, port.linkAtStart(), port.deltas(), port.sharedErrors()));
    }
    return window.withPorts(ports);
  }

  /** A late record from before the host lost its state may show links better than any since. */
  List<PortStatus> teachNewest(Tables tables, HostRow host, Sample late) {
    Sample newest = tables.samples().get(host.newest());
    if (newest.acceptedAt() == null && !newest.epoch().stateId().equals(late.epoch().stateId())) {
      newest = withHistory(newest, late);
      tables.samples().replace(newest);
    }
    return newest.statuses();
  }
}
