package io.bhealth.judge.suspects;

import io.bhealth.model.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the hosts where jobs exit abnormally more often than chance explains. One user's jobs of
 * one width on one day are a single trial, since an array or a broken script fails as one.
 */
public final class ExitJudge {
  private static final int FEWEST_DAYS = 3;

  /** Without the user who fared worst, the rest must still be this unlikely. */
  private static final double WITHOUT_WORST_USER = 0.05;

  /** A host's finished jobs, and how often each sort fails on other hosts. */
  public record Candidate(String host, List<HostJob> jobs, Map<HostJob.Sort, Double> elsewhere) {}

  private record Batch(HostJob.Sort sort, LocalDate day) {}

  private record Trial(String owner, double failed, double expected) {}

  private record Tested(Candidate candidate, List<HostJob> jobs, double chance) {}

  private ExitJudge() {}

  /** A failed job counts against one host only, so that a bad host's neighbours are not blamed. */
  public static List<Sign> signs(Stream<Candidate> candidates, int hostsTested) {
    List<Sign> signs = new ArrayList<>();
    Set<Long> explained = new HashSet<>();
    List<Tested> unlikely = unlikely(candidates, explained, hostsTested);
    while (!unlikely.isEmpty()) {
      Tested worst = unlikely.get(0);
      List<Tested> rest = unlikely.subList(1, unlikely.size());
      signs.add(sign(worst, rest, hostsTested));
      worst.jobs().forEach(job -> explained.add(job.key()));
      unlikely = unlikely(rest.stream().map(Tested::candidate), explained, hostsTested);
    }
    return signs;
  }

  private static List<Tested> unlikely(
      Stream<Candidate> candidates, Set<Long> explained, int hostsTested) {
    return candidates
        .map(candidate -> test(candidate, explained))
        .filter(tested -> Chance.margin(tested.chance(), hostsTested) >= 1)
        .sorted(
            Comparator.comparingDouble(Tested::chance)
                .thenComparing(tested -> tested.candidate().host()))
        .toList();
  }

  private static Tested test(Candidate candidate, Set<Long> explained) {
    List<HostJob> jobs =
        candidate.jobs().stream()
            .filter(
                job -> job.outcome() != HostJob.Outcome.UNKNOWN && !explained.contains(job.key()))
            .toList();
    List<Trial> trials = new ArrayList<>();
    jobs.stream()
        .collect(
            Collectors.groupingBy(
                job -> new Batch(job.sort(), Days.of(job.start())),
                Collectors.averagingInt(job -> job.exited() ? 1 : 0)))
        .forEach(
            (batch, failed) ->
                trials.add(
                    new Trial(batch.sort().owner(), failed, expected(candidate, batch.sort()))));
    Map<String, Double> excess = new TreeMap<>();
    trials.forEach(
        trial -> excess.merge(trial.owner(), trial.failed() - trial.expected(), Double::sum));
    if (exitDays(jobs).size() < FEWEST_DAYS) {
      return new Tested(candidate, jobs, 1);
    }
    String worstUser = Collections.max(excess.entrySet(), Map.Entry.comparingByValue()).getKey();
    List<Trial> others = trials.stream().filter(trial -> !trial.owner().equals(worstUser)).toList();
    return new Tested(candidate, jobs, chance(others) > WITHOUT_WORST_USER ? 1 : chance(trials));
  }

  /** A sort with no known rate can prove nothing. */
  private static double expected(Candidate candidate, HostJob.Sort sort) {
    return candidate.elsewhere().getOrDefault(sort, 1.0);
  }

  private static double chance(List<Trial> trials) {
    return Chance.ofAtLeast(
        trials.stream().mapToDouble(Trial::failed).sum(),
        trials.stream().map(Trial::expected).toList());
  }

  private static SortedSet<LocalDate> exitDays(List<HostJob> jobs) {
    return jobs.stream()
        .filter(HostJob::exited)
        .map(job -> Days.of(job.end()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Sign sign(Tested tested, List<Tested> rest, int hostsTested) {
    List<HostJob> exited = tested.jobs().stream().filter(HostJob::exited).toList();
    SortedSet<LocalDate> days = exitDays(exited);
    double expected =
        tested.jobs().stream().mapToDouble(job -> expected(tested.candidate(), job.sort())).sum();
    double anywhere = tested.chance() * hostsTested;
    String words =
        "%d of %d jobs exited abnormally, from %d users on %d days from %s to %s, where those users' jobs on other hosts predict %d; chance would do that to any of %s less than once in %s such periods"
            .formatted(
                exited.size(),
                tested.jobs().size(),
                exited.stream().map(HostJob::owner).distinct().count(),
                days.size(),
                days.first(),
                days.last(),
                Math.round(expected),
                Words.count(hostsTested, "host"),
                anywhere < 1e-6 ? "a million" : Long.toString((long) (1 / anywhere)));
    return new Sign(
        new Subject.Host(tested.candidate().host()),
        Sign.Kind.EXITS,
        Chance.margin(tested.chance(), hostsTested),
        days,
        words + companions(exited, rest));
  }

  /** Hosts that always run together cannot be told apart. */
  private static String companions(List<HostJob> exited, List<Tested> rest) {
    Set<HostJob> failures = new HashSet<>(exited);
    List<String> hosts =
        rest.stream()
            .filter(
                other ->
                    other.jobs().stream().filter(failures::contains).count()
                        >= 0.9 * failures.size())
            .map(other -> other.candidate().host())
            .toList();
    int named = Math.min(8, hosts.size());
    return hosts.isEmpty()
        ? ""
        : "; nearly all of them also ran on "
            + String.join(", ", hosts.subList(0, named))
            + (hosts.size() > named ? " and " + (hosts.size() - named) + " more" : "")
            + ", where the fault may lie instead";
  }
}
