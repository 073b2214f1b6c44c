package io.bhealth.report.text;

import io.bhealth.closing.Closure;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import io.bhealth.model.Words;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostStanding;
import io.bhealth.report.HostSummary;
import io.bhealth.store.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lists, one line an item. */
public final class ListText {
  private ListText() {}

  public static String jobs(List<JobSummary> jobs, Style style) {
    return jobTable(jobs, style).render(style);
  }

  public static String hosts(List<HostSummary> hosts, Instant now, Style style) {
    Table table =
        new Table("HOST", "HEALTH", "LSF", "LINKS", "SAMPLED", "NOTES").withStatusIn("HEALTH");
    for (HostSummary host : hosts) {
      table.row(
          host.name(),
          Labels.of(host.health()),
          host.standing().lsfStatus(),
          host.links(),
          age(host.sampled(), now),
          HostWords.notes(host, now));
    }
    return table.render(style);
  }

  /** {@code 16 hosts: 2 fail, 14 ok; 2 closed by bhealth}. */
  public static String tally(List<HostSummary> hosts) {
    return tally(new HostQuery.Head(hosts, 0));
  }

  public static String tally(HostQuery.Head head) {
    List<HostSummary> hosts = head.hosts();
    Map<HostSummary.Health, Integer> counts = new EnumMap<>(HostSummary.Health.class);
    if (head.moreOk() > 0) {
      counts.put(HostSummary.Health.OK, head.moreOk());
    }
    hosts.forEach(host -> counts.merge(host.health(), 1, Integer::sum));
    StringJoiner text = new StringJoiner(", ", Words.count(head.total(), "host") + ": ", "");
    counts.forEach((health, count) -> text.add(count + " " + Labels.of(health)));
    Map<String, Predicate<HostStanding>> out = new LinkedHashMap<>();
    out.put("closed by bhealth", one -> "bhealth".equals(one.closedBy()));
    out.put("closed by others", one -> one.closure() == Closure.SOMEONE_ELSES);
    out.put("unavailable", HostStanding::isUnavailable);
    StringBuilder line = new StringBuilder(text.toString());
    out.forEach(
        (words, test) -> {
          long count = hosts.stream().map(HostSummary::standing).filter(test).count();
          line.append(count == 0 ? "" : "; " + count + " " + words);
        });
    return line.toString();
  }

  public static String actions(List<Decision> decisions, Style style) {
    List<String> headings = new ArrayList<>(List.of("TIME", "HOST", "ACTION", "REASON"));
    if (decisions.stream().anyMatch(decision -> !HostWords.cables(decision).isEmpty())) {
      headings.add("CABLE");
    }
    Table table = new Table(headings.toArray(String[]::new)).withStatusIn("ACTION");
    for (Decision decision : decisions) {
      table.row(
          Stream.of(
                  style.time(decision.time()),
                  decision.host(),
                  Labels.of(decision.action()),
                  decision.reason(),
                  String.join("; ", HostWords.cables(decision)))
              .limit(headings.size())
              .toArray());
    }
    return table.render(style);
  }

  @Internal
  public static String notes(List<HostNote> notes, Style style) {
    Table table = new Table("TIME", "HOST", "BY", "CLEARED", "NOTE");
    for (HostNote note : notes) {
      Instant cleared = note.cleared();
      table.row(
          style.time(note.time()),
          note.host(),
          note.author(),
          cleared == null ? null : style.time(cleared),
          note.text());
    }
    return table.render(style);
  }

  public static String exemptions(List<Exemption> exemptions, Style style) {
    Table table = new Table("HOSTS", "FROM", "UNTIL", "BY", "REASON");
    exemptions.forEach(
        exemption ->
            table.row(
                exemption.hosts()
                    + (exemption.switchName() == null ? "" : " on " + exemption.switchName()),
                style.time(exemption.from()),
                style.time(exemption.until()),
                exemption.author(),
                exemption.reason()));
    return table.render(style);
  }

  static Table jobTable(List<JobSummary> jobs, Style style) {
    Table table =
        new Table("JOB", "USER", "QUEUE", "STARTED", "RAN", "HOSTS", "VERDICT", "WORST FINDING")
            .withStatusIn("VERDICT");
    for (JobSummary job : jobs) {

      table.row(
          job.id(),
          job.user(),
          job.queue(),
          style.time(job.start()),
          ran(job),
          job.hostCount(),
          job.outcome(),
          Objects.toString(job.headline(), ""));
    }
    return table;
  }

  /** {@code 5 min ago}, or {@code never}. */
  public static String age(@Nullable Instant time, Instant now) {
    if (time == null) {
      return "never";
    }
    return time.isAfter(now) ? "just now" : Words.duration(Duration.between(time, now)) + " ago";
  }

  /** For how long a job ran, or null if that is unknown. */
  public static @Nullable String ran(JobSummary job) {
    if (job.running()) {
      return "running";
    }
    Duration length = Duration.between(job.start(), job.end());
    return length.isZero() && job.verdict() == Verdict.INCOMPLETE ? null : Words.duration(length);
  }
}
