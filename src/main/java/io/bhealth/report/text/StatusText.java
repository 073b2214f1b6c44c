package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.report.ClusterStatus;
import io.bhealth.report.HostGroup;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostSummary;
import io.bhealth.report.Overview;
import io.bhealth.store.Notifications;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The status on one screen, and the phrases that the overview page shares with it. */
@Internal
public final class StatusText {
  private static final int ROWS = 6;

  /** One of bhealth's own parts. {@code tone} is a word that {@link Status} knows. */
  public record Part(String name, String tone, String text) {}

  private StatusText() {}

  public static List<Part> parts(ClusterStatus status) {
    List<Part> parts = new ArrayList<>(List.of(poller(status), lsf(status), sweeps(status)));
    for (Notifications.Queue queue : status.notifications()) {
      boolean failing = ClusterStatus.isFailing(queue);
      parts.add(
          new Part(
              "Notify",
              failing ? "fail" : "ok",
              queue.waiting()
                  + " waiting for the "
                  + Labels.of(queue.destination())
                  + ", the oldest from "
                  + ListText.age(queue.since(), status.now())
                  + (failing ? ": " + requireNonNull(queue.lastFailure()).problem() : "")));
    }
    return parts;
  }

  public static String of(ClusterStatus status, Style style) {
    Page page = new Page(style);
    Overview overview = status.overview();
    Folding folding = new Folding(false);
    parts(status).forEach(part -> page.field(part.name(), part.text()));
    page.field("Hosts", counts(overview));
    List<String> exempt =
        overview.hosts().values().stream()
            .flatMap(List::stream)
            .filter(host -> host.standing().exemption() != null)
            .map(HostSummary::name)
            .toList();
    if (!exempt.isEmpty()) {
      page.field("Exempt", folding.hosts(exempt) + "; `bhealth exempt --list` says until when");
    }
    page.field("Note", overview.caveats());
    closed(page, status, style);
    if (!status.closedByOthers().isEmpty()) {
      page.line(
          "Closed by others: "
              + folding.hosts(status.closedByOthers().stream().map(HostSummary::name).toList())
              + "; `bhealth hosts --closed` has their comments.");
    }
    page.gap();
    page.line("Open incidents:" + (status.incidents().isEmpty() ? " none" : ""));
    for (IncidentSummary one : status.incidents().stream().limit(ROWS).toList()) {
      page.field(
          "Incident",
          one.id()
              + ", since "
              + style.time(one.start())
              + ": "
              + IncidentText.what(one)
              + "; "
              + one.stillOut().size()
              + " of "
              + one.hosts().size()
              + " hosts still out");
    }
    page.gap();
    List<ClusterStatus.Todo> todo = status.todo();
    page.line("Waiting for a person:" + (todo.isEmpty() ? " nothing" : ""));
    todo.forEach(
        one ->
            page.item(
                (one.hosts().isEmpty() ? "" : folding.hosts(one.hosts()) + ": ") + one.text()));
    return page.text();
  }

  private static void closed(Page page, ClusterStatus status, Style style) {
    List<HostSummary> closed = status.closedByUs();
    page.gap();
    page.line(
        "Closed by bhealth:"
            + (closed.isEmpty()
                ? " none"
                : closed.size() <= ROWS
                    ? ""
                    : " the oldest "
                        + ROWS
                        + " of "
                        + closed.size()
                        + "; `bhealth hosts --closed` lists all"));
    Table table = new Table("HOST", "SINCE", "OPENS", "REASON");
    for (HostSummary host : closed.stream().limit(ROWS).toList()) {
      Instant since = host.standing().since();
      table.row(
          host.name(),
          since == null ? null : style.time(since),
          HostWords.way(host),
          Objects.toString(
                  host.closeReason(),
                  host.standing().closure().isInDoubt() ? "not yet confirmed" : "not on record")
              + HostWords.latestRemark(host, status.now()).map(note -> "; " + note).orElse(""));
    }
    if (!closed.isEmpty()) {
      page.table(table);
    }
  }

  private static String counts(Overview overview) {
    return overview.hostCount() == 0
        ? "none has reported yet"
        : Stream.of(HostGroup.values())
            .filter(group -> !overview.in(group).isEmpty())
            .map(group -> overview.in(group).size() + " " + group.title().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", ", overview.hostCount() + ": ", ""));
  }

  private static Part poller(ClusterStatus status) {
    PollerStatus poller = status.poller();
    String mode =
        status.mode()
            + " mode"
            + (status.mode().equals("enforce")
                ? ""
                : status.overview().enforcing()
                    ? ", but for some groups"
                    : ", so no host is closed");
    if (poller == null) {
      return new Part("Poller", "fail", "not running: none of this version has used this store");
    }
    String heard = ListText.age(poller.time(), status.now());
    return switch (status.life()) {
      case RUNNING -> new Part("Poller", "ok", "running in " + mode + "; heard " + heard);
      case SILENT -> new Part("Poller", "fail", "killed or hung: last heard " + heard);
      case STOPPED -> new Part("Poller", "fail", "not running: it stopped " + heard);
      case ONCE ->
          new Part(
              "Poller", "unknown", "no service; `poll --once` last ran " + heard + ", in " + mode);
    };
  }

  private static Part lsf(ClusterStatus status) {
    Instant answered = status.lsfAnswered();
    return answered == null
        ? new Part("LSF", "fail", "has never answered")
        : new Part(
            "LSF",
            HostQuery.isLsfQuiet(answered, status.now()) ? "fail" : "ok",
            "last answered " + ListText.age(answered, status.now()));
  }

  private static Part sweeps(ClusterStatus status) {
    Instant last = status.overview().lastSweep();
    String stored =
        last == null
            ? "none, so switches and the far ends of cables are unseen"
            : "the last was " + ListText.age(last, status.now());
    return status.sweepProblem() == null
        ? new Part(
            "Sweeps", last == null ? "unknown" : status.sweepsInDoubt() ? "warn" : "ok", stored)
        : new Part("Sweeps", "fail", stored + "; the latest try failed: " + status.sweepProblem());
  }
}
