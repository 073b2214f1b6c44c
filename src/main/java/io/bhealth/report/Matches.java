package io.bhealth.report;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Limits;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.JobFilter;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a word may name.
 *
 * @param hosts the one of that name or GUID; or else, if the word names nothing, those whose names
 *     hold it
 * @param user set if someone of that name has a job
 * @param switches found as the hosts are, in the last sweep
 * @param unknownJob set if the word reads as a job's id, and is the name of nothing
 */
public record Matches(
    @Nullable JobId job,
    List<String> hosts,
    @Nullable String user,
    @Internal List<Switch> switches,
    @Internal @Nullable JobId unknownJob) {

  @Internal
  public record Switch(String guid, String name) {}

  /** Of a word that names no switch. */
  public Matches(@Nullable JobId job, List<String> hosts, @Nullable String user) {
    this(job, hosts, user, List.of(), null);
  }

  public static Matches of(Tables tables, String word) {
    return of(tables, word, new FabricQuery(Limits.defaults()));
  }

  /** The same with the switches that a query has kept. */
  @Internal
  public static Matches of(Tables tables, String word, FabricQuery fabric) {
    if (word.isEmpty()) {
      return new Matches(null, List.of(), null);
    }
    Optional<JobId> id = TypedJobId.parse(word);
    JobId job = id.filter(tables.jobs()::isKnown).orElse(null);
    boolean hasJobs =
        !tables.jobSummaries().list(new JobFilter(null, word, null, Set.of(), 1, 0)).isEmpty();
    String user = hasJobs ? word : null;
    List<Switch> switches =
        job != null
            ? List.of()
            : fabric.state(tables).switches().stream()
                .map(node -> new Switch(node.guid(), node.name()))
                .toList();
    List<Switch> named =
        switches.stream()
            .filter(
                node ->
                    Stream.of(word, word.replaceFirst("(/| port )\\d+$", ""))
                        .anyMatch(name -> SwitchName.matches(name, node.name(), node.guid())))
            .toList();
    List<String> hosts =
        named.isEmpty() || TypedGuid.parse(word).isEmpty()
            ? KnownHosts.find(tables, word).stream().toList()
            : List.of();
    if (job != null || !hosts.isEmpty() || !named.isEmpty()) {
      return new Matches(job, hosts, user, named, null);
    }
    return new Matches(
        null,
        holding(tables, word),
        user,
        switches.stream().filter(node -> holds(node.name(), word)).toList(),
        hasJobs ? null : id.orElse(null));
  }

  public int count() {
    return (job == null ? 0 : 1) + hosts.size() + (user == null ? 0 : 1) + switches.size();
  }

  /** Whether one thing is surely meant. A host whose name holds an unknown job's id is not. */
  @Internal
  public boolean isCertain() {
    return count() == 1 && unknownJob == null;
  }

  private static boolean holds(String name, String word) {
    return name.toLowerCase(Locale.ROOT).contains(word.toLowerCase(Locale.ROOT));
  }

  private static List<String> holding(Tables tables, String word) {
    return KnownHosts.all(tables).stream()
        .filter(name -> holds(name, word))
        .sorted(NaturalOrder::compare)
        .toList();
  }
}
