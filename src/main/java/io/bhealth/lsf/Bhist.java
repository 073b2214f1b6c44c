package io.bhealth.lsf;

import io.bhealth.model.LsfJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.regex.Pattern;

/** {@code bhist -l}: jobs that mbatchd has forgotten. */
final class Bhist {
  /** Each file is read from end to end on every call. */
  private static final int EVENT_FILES = 5;

  /** Well within what the kernel allows a command line. */
  private static final int IDS_PER_CALL = 20_000;

  private static final Pattern SEPARATOR = Pattern.compile("(?md)^-{60,}\\r?\\n(?=\\s*Job <\\d)");

  private final Client client;
  private final OptionalFlag olderFiles =
      new OptionalFlag(List.of("-n", String.valueOf(EVENT_FILES)));

  Bhist(Client client) {
    this.client = client;
  }

  List<LsfJob> ask(SortedSet<Long> ids) throws LsfException {
    List<String> words = ids.stream().map(String::valueOf).toList();
    List<LsfJob> jobs = new ArrayList<>();
    for (int from = 0; from < words.size(); from += IDS_PER_CALL) {
      List<String> batch = words.subList(from, Math.min(words.size(), from + IDS_PER_CALL));
      jobs.addAll(parse(olderFiles.run(client, "bhist", List.of("-l"), batch)));
    }
    return jobs.stream().filter(job -> ids.contains(job.id().id())).toList();
  }

  /** The lines of each job or array element. */
  static List<List<String>> blocks(Reply reply) throws LsfException {
    boolean listsJobs =
        reply.stdout().contains("Summary of time") || reply.stdout().contains("Submitted from");
    boolean saysNone =
        reply.says("No matching job found") || reply.stderr().contains("is not found");
    if (reply.status() != 0 && (reply.status() < 254 || !saysNone)) {
      throw reply.failure();
    }
    if (!listsJobs && !saysNone) {
      throw reply.lacks("jobs, and did not say that there are none");
    }
    return SEPARATOR
        .splitAsStream(reply.stdout())
        .map(block -> List.of(block.split("\r?\n", -1)))
        .toList();
  }

  static List<LsfJob> parse(Reply reply) throws LsfException {
    // The logs are read oldest first, so a later submission under an id replaces an earlier one.
    Map<Long, List<JobHistory>> newest = new LinkedHashMap<>();
    for (List<String> block : blocks(reply)) {
      JobHistory.parse(block).ifPresent(history -> add(history, newest));
    }
    return newest.values().stream().flatMap(List::stream).map(JobHistory::job).toList();
  }

  private static void add(JobHistory history, Map<Long, List<JobHistory>> newest) {
    List<JobHistory> elements =
        newest.computeIfAbsent(history.job().id().id(), id -> new ArrayList<>());
    if (!elements.isEmpty() && !elements.get(0).isSameArray(history)) {
      elements.clear();
    }
    elements.add(history);
  }
}
