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
import java.util.regex.Pattern;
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

  private static final Pattern SHELL_WORD = Pattern.compile("\\w[\\w./-]*");

  public static FabricReport of(Tables tables, FabricQuery query, Config config, Instant now) {
    HostJudge judge = Judges.ofHosts(StoredMembers.widen(tables, config));
    List<HostSummary> hosts = new HostQuery(tables, judge, now).list(name -> true);
    FabricState state = query.listed(tables, hosts);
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
              touches.size() == MOST_TOUCHES));
    }
    return links;
  }

  /** The findings on one cable, with those of its earlier errors that the list has let go. */
  public List<Finding> at(FabricEnd end, List<Finding> earlierErrors) {
    return state.plus(earlierErrors.stream().map(EarlierFaults::aged).toList()).findings().stream()
        .filter(finding -> finding.cable() != null && BadLink.endsAt(finding.cable(), end))
        .toList();
  }

  /** {@code leaf01/7}, for a command line: by GUID where the name is shared or needs quoting. */
  public String argument(SwitchPort port) {
    String name = SwitchName.brief(port.name());
    boolean usable =
        SHELL_WORD.matcher(name).matches()
            && state.switches().stream()
                    .filter(node -> SwitchName.matches(name, node.name(), node.guid()))
                    .count()
                == 1;
    return (usable ? name : port.guid()) + "/" + port.number();
  }

  /** Why some text is not the name of one switch. */
  public String whyNot(String text) {
    List<FabricState.Judged> found = state.named(text);
    if (state.sweep() == null) {
      return "no switch is known, since the poller has read no sweep; run `bhealth sweep`";
    }
    return found.isEmpty()
        ? "the last sweep has no switch '" + text + "'; `bhealth fabric --all` lists them"
        : "%d switches are named '%s'; give a GUID, such as %s"
            .formatted(found.size(), text, found.get(0).node().guid());
  }

  public Optional<FabricState.Port> port(SwitchPort port) {
    return state.switches().stream()
        .filter(node -> node.guid().equals(port.guid()))
        .findFirst()
        .flatMap(node -> node.port(port.number()));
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
        ? port(cable.switchPort()).map(FabricState.Port::since)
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
