package io.bhealth.report;

import io.bhealth.model.JobId;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.JobFilter;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a word may name.
 *
 * @param hosts the one of that name; or else, unless it is a job's id, those whose names hold it
 * @param user set if someone of that name has a job
 */
public record Matches(@Nullable JobId job, List<String> hosts, @Nullable String user) {
  public static Matches of(Tables tables, String word) {
    if (word.isEmpty()) {
      return new Matches(null, List.of(), null);
    }
    JobId job = JobId.parse(word).filter(tables.jobs()::isKnown).orElse(null);
    List<String> hosts =
        KnownHosts.find(tables, word)
            .map(List::of)
            .orElseGet(() -> job == null ? holding(tables, word) : List.of());
    boolean hasJobs =
        !tables.jobSummaries().list(new JobFilter(null, word, null, Set.of(), 1, 0)).isEmpty();
    return new Matches(job, hosts, hasJobs ? word : null);
  }

  public int count() {
    return (job == null ? 0 : 1) + hosts.size() + (user == null ? 0 : 1);
  }

  private static List<String> holding(Tables tables, String word) {
    String part = word.toLowerCase(Locale.ROOT);
    return KnownHosts.all(tables).stream()
        .filter(name -> name.toLowerCase(Locale.ROOT).contains(part))
        .sorted(NaturalOrder::compare)
        .toList();
  }
}
