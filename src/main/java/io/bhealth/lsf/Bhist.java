package io.bhealth.lsf;

import io.bhealth.model.Batches;
import io.bhealth.model.LsfJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;

/** {@code bhist -l}: jobs that mbatchd has forgotten. */
final class Bhist {
  /** Each file is read from end to end on every call. */
  private static final int EVENT_FILES = 5;

  /** Well within what the kernel allows a command line. */
  static final int IDS_PER_CALL = 20_000;

  private final Forms forms;

  Bhist(Client client) {
    List<String> olderFiles = List.of("-n", String.valueOf(EVENT_FILES));
    this.forms = new Forms(client, "bhist", List.of(olderFiles, List.of()));
  }

  List<LsfJob> ask(SortedSet<Long> ids) throws LsfException {
    List<LsfJob> jobs = new ArrayList<>();
    for (List<String> batch :
        Batches.of(ids.stream().map(String::valueOf).toList(), IDS_PER_CALL)) {
      jobs.addAll(parse(forms.ask(List.of("-l"), batch)));
    }
    return jobs.stream().filter(job -> ids.contains(job.id().id())).toList();
  }

  /** Each job or array element. Of a reused id, only the newest job. */
  static List<JobHistory> histories(Reply reply) throws LsfException {
    boolean listsJobs =
        reply.stdout().contains("Summary of time") || reply.stdout().contains("Submitted from");
    boolean saysNone =
        reply.says("No matching job found") || reply.stderr().contains("is not found");
    reply.orThrowUnlessAbsent(saysNone);
    if (!listsJobs && !saysNone) {
      throw reply.lacks("jobs, and did not say that there are none");
    }
    // The logs are read oldest first, so a later submission under an id replaces an earlier one.
    Map<Long, List<JobHistory>> newest = new LinkedHashMap<>();
    JobBlock.allIn(reply).stream()
        .flatMap(block -> JobHistory.of(block).stream())
        .forEach(history -> add(history, newest));
    return newest.values().stream().flatMap(List::stream).toList();
  }

  static List<LsfJob> parse(Reply reply) throws LsfException {
    return histories(reply).stream().map(JobHistory::job).toList();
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
