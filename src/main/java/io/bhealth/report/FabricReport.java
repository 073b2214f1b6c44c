package io.bhealth.report;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.FaultHistory;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code fabric} and its page show: the last sweep, with what hosts see at their own ends.
 *
 * @param caveats what makes it less than the whole fabric, now
 */
@Internal
public record FabricReport(FabricState state, Tiers tiers, List<String> caveats, Instant now) {
  /** Of the jobs' findings of one kind on one host, or between switches. */
  private static final int MOST_TOUCHES = 1000;

  public static FabricReport of(Tables tables, FabricQuery query, Config config, Instant now) {
    HostJudge judge = Judges.ofHosts(StoredMembers.widen(tables, config));
    List<HostSummary> hosts = new HostQuery(tables, judge, now).list(name -> true);
    return of(tables, query.listed(tables, hosts), config, now);
  }

  public static FabricReport of(Tables tables, FabricState state, Config config, Instant now) {
    List<String> caveats = new ArrayList<>();
    boolean waiting = tables.sweeps().nextToExamine().isPresent();
    if (waiting) {
      caveats.add("a newer sweep is stored, and shows here once `bhealth poll` has read it");
    }
    if (!waiting || state.sweep() != null) {
      caveats.addAll(state.caveats(config.sweep(), now));
    }
    state.findings().stream()
        .filter(finding -> finding.cable() == null)
        .forEach(unjudged -> caveats.add(unjudged.message()));
    return new FabricReport(state, new Tiers(state.switches()), caveats, now);
  }

  /** Worst first. */
  public List<Finding> onCables() {
    return state.findings().stream().filter(finding -> finding.cable() != null).toList();
  }

  /** Adds hosts and jobs to some findings on cables. A page asks only for those that it shows. */
  public List<BadLink> follow(Tables tables, List<Finding> findings) {
    record Key(@Nullable String host, FindingKind kind) {}
    Instant earliest =
        findings.stream().map(this::jobsSince).min(Comparator.naturalOrder()).orElse(now);
    Notes notes = Notes.read(tables);
    FaultHistory history = new FaultHistory(tables);
    Map<Key, List<JobSummaries.Touch>> read = new HashMap<>();
    List<BadLink> links = new ArrayList<>();
    for (Finding finding : findings) {
      List<JobSummaries.Touch> touches =
          read.computeIfAbsent(
              new Key(finding.host(), finding.kind()),
              key -> history.inJobs(key.host(), key.kind(), earliest, MOST_TOUCHES));
      Instant since = jobsSince(finding);
      links.add(
          new BadLink(
              finding,
              stateSince(finding).orElse(null),
              hostsBehind(finding),
              touches.stream()
                  .filter(touch -> isSamePlace(touch.finding(), finding))
                  .map(JobSummaries.Touch::job)
                  .filter(job -> job.running() || !job.end().isBefore(since))
                  .distinct()
                  .toList(),
              touches.size() == MOST_TOUCHES,
              notes.on(requireNonNull(finding.cable()), finding.host())));
    }
    return links;
  }

  /** The findings on the cable in one port. */
  public List<Finding> at(FabricEnd end) {
    return onCables().stream()
        .filter(finding -> BadLink.endsAt(requireNonNull(finding.cable()), end))
        .toList();
  }

  private List<String> hostsBehind(Finding finding) {
    Cable cable = requireNonNull(finding.cable());
    SwitchPort far = cable.farSwitch();
    return far == null
        ? Stream.ofNullable(finding.host()).toList()
        : tiers.hostsBehind(cable.switchPort(), far);
  }

  /**
   * A host may have seen its link change since the last sweep, whose date is then of another state.
   */
  private Optional<Instant> stateSince(Finding finding) {
    Cable cable = requireNonNull(finding.cable());
    return finding.kind().isLinkState() && cable.end() == Cable.End.SWITCH
        ? state.port(cable.switchPort()).map(FabricState.Port::since)
        : Optional.empty();
  }

  private Instant jobsSince(Finding finding) {
    Instant day = now.minus(CounterJudge.MEMORY);
    return Optional.ofNullable(finding.evidence())
        .map(Evidence::from)
        .or(() -> stateSince(finding))
        .filter(day::isAfter)
        .orElse(day);
  }

  /** Both are on one host, or both on none. */
  private static boolean isSamePlace(Finding inJob, Finding listed) {
    if (inJob.cable() != null) {
      return inJob.cable().identity().equals(requireNonNull(listed.cable()).identity());
    }
    return inJob.port() != null
        && listed.port() != null
        && inJob.port().name().equals(listed.port().name());
  }
}
