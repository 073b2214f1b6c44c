package io.bhealth.poller;

import io.bhealth.judge.ExpectedLinks;
import io.bhealth.judge.NamesOnly;
import io.bhealth.model.Count;
import io.bhealth.model.Inventory;
import io.bhealth.model.Link;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.Verification;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Instant;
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
  Sample withHistory(Sample delivered, @Nullable Sample before) {
    Sample sample = before == null ? delivered : withAcceptance(delivered, before);
    boolean accepted =
        sample.acceptedAt() != null
            && (before == null || !sample.acceptedAt().equals(before.acceptedAt()));
    Inventory known = before == null ? Inventory.NONE : inherited(before, sample);
    Inventory history = accepted ? known.accepted() : known;
    Inventory resolved = resolve(sample, sample.ports(), history);
    List<PortSample> ports =
        resolved.ports().stream()
            .map(
                status ->
                    new PortSample(
                        status,
                        sample.port(status.name()).map(PortSample::odometer).orElse(Map.of())))
            .toList();
    RunEvent event = sample.event();
    if (event instanceof RunEvent.Ended end && end.window() != null) {
      event = new RunEvent.Ended(end.run(), withHistory(sample, end.window(), history));
    }
    Verification verification = sample.verification();
    if (verification != null && verification.result() != null) {
      Verification.Result result = verification.result();
      verification =
          new Verification(
              verification.sequence(),
              verification.trial(),
              new Verification.Result(
                  withHistory(sample, result.window(), history), result.load()));
    }
    return sample
        .withPorts(ports)
        .withExcluded(resolved.excluded())
        .withEvent(event)
        .with(verification);
  }

  /** A state from before a {@code check --accept} has brought back the bests that were given up. */
  private static Sample withAcceptance(Sample sample, Sample before) {
    Instant accepted = before.acceptedAt();
    if (accepted == null
        || !Restores.isRestored(sample)
        || (sample.acceptedAt() != null && !sample.acceptedAt().isBefore(accepted))) {
      return sample;
    }
    return sample
        .withAcceptedAt(accepted)
        .withPorts(
            sample.ports().stream()
                .map(port -> new PortSample(port.status().expecting(null, null), port.odometer()))
                .toList());
  }

  /** Another machine owes only the links of the cards in the same slots. */
  private static Inventory inherited(Sample before, Sample sample) {
    Inventory known = NamesOnly.of(before);
    if (Restores.isOfOneState(before, sample) || !Machines.haveOtherAdapters(before, sample)) {
      return known;
    }
    SamePorts same = new SamePorts(known.ports(), sample.statuses());
    return new Inventory(
        known.ports().stream().filter(port -> same.later(port.name()) != null).toList(),
        known.excluded());
  }

  /** {@code ports} are the record's own, or those of a window that it ends. */
  private Inventory resolve(Sample record, List<PortSample> ports, Inventory history) {
    List<PortStatus> excluded = record.excluded();
    List<PortStatus> seen = new ArrayList<>();
    if (excluded != null) {
      ports.forEach(port -> seen.add(port.status()));
      // A port may have been excluded while the window was open.
      seen.removeIf(port -> excluded.stream().anyMatch(other -> other.name().equals(port.name())));
    } else {
      seen.addAll(NamesOnly.read(ports, history.all()));
      if (!links.excludedOn(record.host()).isEmpty()) {
        seen.addAll(NamesOnly.hidden(seen, history.ports(), record.at().time()));
      }
    }
    return ExpectedLinks.resolve(
        record.host(),
        new Inventory(seen, excluded == null ? List.of() : excluded),
        history,
        links,
        record.at());
  }

  /** A window's rises, as the totals of an odometer that started with it. */
  private static PortSample asSample(PortWindow port) {
    Map<String, Count> counts = new HashMap<>();
    port.deltas()
        .forEach(
            (name, delta) ->
                counts.put(
                    name,
                    new Count(
                        delta.amount(),
                        0,
                        delta.isKnown() ? Count.Status.LIVE : Count.Status.UNREADABLE)));
    return new PortSample(port.status(), counts);
  }

  private RunWindow withHistory(Sample record, RunWindow window, Inventory history) {
    Map<PortName, PortWindow> measured = new HashMap<>();
    window.ports().forEach(port -> measured.put(port.name(), port));
    List<PortWindow> ports = new ArrayList<>();
    List<PortSample> worst =
        window.ports().stream()
            .map(
                port ->
                    record.excluded() == null
                        ? asSample(port)
                        : new PortSample(port.status(), Map.of()))
            .toList();
    for (PortStatus status : resolve(record, worst, history).ports()) {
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

  /** For a host whose state began afresh under a new name, with no memory of its links. */
  void carryOver(Tables tables, String name, Sample last) {
    HostRow host = tables.hosts().find(name).orElseThrow();
    teachNewest(tables, host, last);
    tables
        .samples()
        .after(host.newest().at(0))
        .filter(first -> first.at().time().isAfter(last.at().time()))
        .ifPresent(first -> SampleFiler.refileLinkChanges(tables, first, last));
  }
}
