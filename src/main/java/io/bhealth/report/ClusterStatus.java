package io.bhealth.report;

import io.bhealth.closing.Closure;
import io.bhealth.config.Config;
import io.bhealth.evaluator.Contained;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.store.Facts;
import io.bhealth.store.Notifications;
import io.bhealth.store.SweepFailures;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether bhealth is at work, and what it leaves to a person.
 *
 * @param poller null if none of this version has run on the store
 * @param mode the poller's own, while it runs; and else the file's
 * @param sweepProblem why the poller's latest sweep failed, if it did
 * @param sweepsInDoubt whether the last is old or partial
 * @param incidents those that go on
 * @param notifications the destinations for which some wait
 */
@Internal
public record ClusterStatus(
    Overview overview,
    FabricState fabric,
    Instant now,
    @Nullable PollerStatus poller,
    String mode,
    @Nullable Instant lsfAnswered,
    @Nullable String sweepProblem,
    boolean sweepsInDoubt,
    boolean badminFails,
    List<IncidentSummary> incidents,
    List<Notifications.Queue> notifications) {

  private static final int MOST_INCIDENTS = 100;

  /** Something that only a person can do. Commands stand in backticks. */
  public record Todo(String text, List<String> hosts) {}

  public static ClusterStatus of(Tables tables, Config config, FabricQuery sweeps, Instant now) {
    return Contained.attempt(
        () -> of(tables, config, sweeps.state(tables), null, now),
        damage -> of(tables, config, FabricState.UNSWEPT, damage.message(), now));
  }

  private static ClusterStatus of(
      Tables tables, Config config, FabricState fabric, @Nullable String damage, Instant now) {
    PollerStatus poller = PollerStatus.readFrom(tables).orElse(null);
    SweepFailures sweeps = SweepFailures.read(tables);
    return new ClusterStatus(
        Overview.of(tables, config, fabric, now),
        fabric,
        now,
        poller,
        poller != null && poller.life(now) == PollerStatus.Life.RUNNING
            ? poller.mode()
            : config.closing().mode(),
        tables.facts().find(Facts.Fact.LSF_ANSWERED).map(Instant::parse).orElse(null),
        sweeps.inARow() == 0 || config.sweep().interval() == null ? damage : sweeps.problem(),
        !fabric.caveats(config.sweep(), now).isEmpty(),
        tables.facts().find(Facts.Fact.BADMIN_FAILURE).filter(text -> !text.isEmpty()).isPresent(),
        tables.incidents().since(now, MOST_INCIDENTS).stream()
            .flatMap(id -> IncidentSummary.read(tables, id).stream())
            .filter(incident -> incident.end() == null)
            .toList(),
        new Notifications(tables).queues().stream().filter(queue -> queue.waiting() > 0).toList());
  }

  public PollerStatus.Life life() {
    return poller == null ? PollerStatus.Life.STOPPED : poller.life(now);
  }

  /** Oldest first. */
  public List<HostSummary> closedByUs() {
    return overview.in(HostGroup.CLOSED).stream()
        .sorted(
            Comparator.comparing(host -> Objects.requireNonNullElse(host.standing().since(), now)))
        .toList();
  }

  public List<HostSummary> closedByOthers() {
    return Stream.of(HostGroup.FAILING, HostGroup.CLOSED_BY_OTHERS)
        .flatMap(group -> overview.in(group).stream())
        .filter(host -> host.standing().closure() == Closure.SOMEONE_ELSES)
        .toList();
  }

  /** The most pressing first. */
  public List<Todo> todo() {
    List<Todo> todo = new ArrayList<>();
    own().forEach(text -> todo.add(new Todo(text, List.of())));
    Set<String> inIncidents =
        incidents.stream().flatMap(one -> one.stillOut().stream()).collect(Collectors.toSet());
    incidents.forEach(
        one ->
            todo.add(
                new Todo(
                    "find the one cause of incident " + one.id() + ", such as a switch",
                    one.stillOut())));
    Map<String, List<String>> alike = new LinkedHashMap<>();
    for (HostGroup group : HostGroup.values()) {
      for (HostSummary host : overview.in(group)) {
        String need = need(group, host);
        if (need != null && !(inIncidents.contains(host.name()) && isOnlyOut(host))) {
          alike.computeIfAbsent(need, unused -> new ArrayList<>()).add(host.name());
        }
      }
    }
    alike.forEach((text, hosts) -> todo.add(new Todo(text, hosts)));
    int links = BadLink.among(overview.linkFaults()).size();
    if (links > 0) {
      todo.add(
          new Todo(
              "repair " + Words.count(links, "link") + " between switches: `bhealth fabric`",
              List.of()));
    }
    return todo;
  }

  private List<String> own() {
    List<String> own = new ArrayList<>();
    if (life() == PollerStatus.Life.STOPPED || life() == PollerStatus.Life.SILENT) {
      own.add(
          "start the poller, without which nothing is closed or opened: `systemctl restart bhealth-poll`");
    } else if (poller != null && !poller.mistakes().isEmpty()) {
      own.add("mend the configuration, which the poller has rejected: `bhealth doctor`");
    } else if (poller != null && !poller.awaitingRestart().isEmpty()) {
      own.add("restart the poller, for the new " + String.join(", ", poller.awaitingRestart()));
    }
    if (life() != PollerStatus.Life.STOPPED
        && (lsfAnswered == null || HostQuery.isLsfQuiet(lsfAnswered, now))) {
      own.add(
          "find out why LSF does not answer the poller, which can close and open nothing: `bhealth doctor`");
    }
    if (badminFails) {
      own.add("find out why badmin fails: the poller's log has what it said");
    }
    if (sweepProblem != null) {
      own.add("mend the sweeps: `bhealth sweep` shows what fails");
    }
    if (notifications.stream().anyMatch(ClusterStatus::isFailing)) {
      own.add("mend the notifications: `bhealth notify --test`");
    }
    return own;
  }

  /** Whether a try has failed since the oldest began to wait. */
  public static boolean isFailing(Notifications.Queue queue) {
    return queue.lastFailure() != null
        && queue.since() != null
        && !queue.lastFailure().time().isBefore(queue.since());
  }

  private static boolean isOnlyOut(HostSummary host) {
    return host.standing().way() != ClosedHost.Way.BY_HAND
        && host.failures().stream().allMatch(Finding::isState);
  }

  private static @Nullable String need(HostGroup group, HostSummary host) {
    ClosedHost.Way way = host.standing().way();
    return switch (group) {
      case HELD -> "failing, and left open at the cap: close by hand, or make room";
      case CLOSED ->
          way == ClosedHost.Way.BY_HAND
              ? "repair, then `bhealth open`"
              : way == ClosedHost.Way.VERIFY
                  ? "repair, then `bhealth verify`"
                  : host.failures().isEmpty() ? null : "get the link back, and it opens by itself";
      case FAILING ->
          host.standing().exemption() != null
              ? null
              : host.isPending()
                  ? "failing behind someone else's closure: tell them"
                  : "failing, and not closed: `bhealth host` says why";
      case SILENT -> "no longer reporting: `bhealth doctor` there";
      case CLOSED_BY_OTHERS, UNAVAILABLE, WARNING, UNMEASURED, OK, UNWATCHED -> null;
    };
  }
}
