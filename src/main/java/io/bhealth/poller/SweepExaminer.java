package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.Policy;
import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.TrafficWindow;
import io.bhealth.congestion.TreeFinder;
import io.bhealth.evaluator.CableFindings;
import io.bhealth.evaluator.UnreadEnds;
import io.bhealth.judge.AdapterOwners;
import io.bhealth.judge.CableJudge;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.store.Cables;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import io.bhealth.window.CableSteps;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns each new sweep, whoever took it, into evidence about hosts and jobs. */
public final class SweepExaminer {
  private final Store store;
  private final LinkPolicy links;
  private final CableJudge judge;
  private final String policy;
  private final Limits limits;

  public SweepExaminer(Config config, Store store) {
    this.store = store;
    this.links = config.links();
    this.judge = new CableJudge(config.limits());
    this.limits = config.limits();
    this.policy = Policy.hashOf(config);
  }

  /** Returns the hosts that may now have a failure. */
  public Set<String> examineNew() {
    return examineNew(row -> true);
  }

  /** The same, up to the first sweep that is not yet whole. */
  Set<String> examineNew(Predicate<SweepRow> isWhole) {
    Set<String> urgent = new HashSet<>();
    for (Optional<SweepRow> next = next(); next.filter(isWhole).isPresent(); next = next()) {
      urgent.addAll(examine(next.get()));
    }
    return urgent;
  }

  private Optional<SweepRow> next() {
    return store.read(tables -> tables.sweeps().nextToExamine());
  }

  private Set<String> examine(SweepRow row) {
    Sweep earlier =
        store.read(tables -> tables.sweeps().before(row).map(tables.sweeps()::load)).orElse(null);
    Sweep later = store.read(tables -> tables.sweeps().load(row));
    AdapterOwners owners = store.read(tables -> tables.cables().owners(links));
    List<CableStep> bothEnds = CableSteps.between(earlier, later, owners::of);
    Forwarding forwarding = store.read(tables -> tables.sweeps().forwarding(row));
    Optional<Congestion> congestion =
        Optional.ofNullable(earlier)
            .map(start -> TreeFinder.find(TrafficWindow.of(start, later, bothEnds, forwarding)));
    // The adapters' counters are the hosts' own to measure.
    List<CableStep> steps =
        bothEnds.stream().filter(step -> step.cable().end() == Cable.End.SWITCH).toList();
    List<CableStep> notable =
        steps.stream()
            .map(step -> step.cable().isBetweenSwitches() ? step : step.withoutPeers())
            .filter(step -> judge.isNotable(step) || step.restartedAfter() != null)
            .toList();
    Set<String> hosts =
        notable.stream()
            .flatMap(step -> Stream.ofNullable(step.host()))
            .map(HostEnd::host)
            .collect(Collectors.toSet());
    store.update(
        tables -> {
          tables.cables().replacePlugs(steps.stream().flatMap(SweepExaminer::plug).toList());
          UnreadEnds.write(tables, later, steps);
          notable.forEach(tables.cables()::addStep);
          if (earlier != null) {
            ChangeFiler.file(tables, earlier, later, owners);
          }
          for (String host : hosts) {
            tables.addUnheardHost(host);
            tables.hosts().setAttention(host, true);
          }
          new IncidentWatch(tables, limits, later.time()).takeSteps(notable);
          UplinkWatch.look(
              tables, judge, earlier == null ? later.time() : earlier.time(), later.time());
          outdateVerdicts(
              tables, earlier == null ? later.time() : earlier.time(), later.time(), hosts);
          congestion.ifPresent(window -> tables.congestion().add(row, window));
          tables.sweeps().markExamined(row);
          if (tables.facts().is(Facts.Fact.POLICY, policy)) {
            tables.judgements().putCables(row, policy, CableFindings.judge(tables, row, judge));
          }
        });
    return hosts;
  }

  /** The sweep before counts too: jobs since then were judged by its word on a link's state. */
  private static void outdateVerdicts(Tables tables, Instant from, Instant to, Set<String> hosts) {
    boolean onRoutes = !tables.cables().stepsBetweenSwitches(from, to).isEmpty();
    if (onRoutes || !hosts.isEmpty()) {
      tables.jobs().markStaleSince(from, hosts, onRoutes);
    }
  }

  private static Stream<Cables.Plug> plug(CableStep step) {
    return Stream.ofNullable(step.host())
        .map(
            host ->
                new Cables.Plug(
                    host.host(),
                    host.port() == null ? null : host.port().name(),
                    step.cable().switchPort()));
  }
}
