package io.bhealth.lsf;

import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The output of {@code bjobs -w}. Every field that matters comes before the job's name, so only a
 * line feed in a name, or an index at its end, can mislead.
 */
final class BjobsWide {
  // A job without hosts has "-" there, or in old versions nothing.
  private static final Pattern ROW =
      Pattern.compile(
          "(\\d{1,10}(?:\\[\\d{1,9}])?) +(\\S+) +([A-Z]+) +(\\S+) +\\S+(?: +- +| {13,}| +(\\S+) +)");
  private static final Pattern SUBMIT_TIME =
      Pattern.compile("(?:^| )[A-Z][a-z]{2} +\\d{1,2} \\d\\d:\\d\\d(?::\\d\\d)?(?: \\d{4})? *\\z");
  private static final Pattern INDEX = Pattern.compile("\\[([1-9]\\d{0,8})]\\z");
  private static final Pattern PLAIN_JOB = Pattern.compile("(?md)^Job <(\\d{1,10})>,");

  private BjobsWide() {}

  static List<LsfJob> parse(Reply reply) throws LsfException {
    List<LsfJob> jobs = new ArrayList<>();
    Iterator<String> lines = reply.lines().iterator();
    while (lines.hasNext()) {
      String line = lines.next();
      Matcher row = ROW.matcher(line);
      if (row.lookingAt()) {
        String name = name(line.substring(row.end()), lines, reply);
        String hosts = Objects.requireNonNullElse(row.group(5), "");
        jobs.add(
            new LsfJob(
                id(row.group(1), name),
                row.group(2),
                row.group(4),
                name.isEmpty() ? null : name,
                row.group(3),
                Slots.of(row.group(3), hosts)));
      }
    }
    return jobs;
  }

  /** The name runs up to the time of submission, on whichever line that is. */
  private static String name(String start, Iterator<String> lines, Reply reply)
      throws LsfException {
    StringBuilder name = new StringBuilder();
    for (String line = start; ; line = lines.next()) {
      Matcher time = SUBMIT_TIME.matcher(line);
      if (time.find()) {
        return name.append(line, 0, time.start()).toString().stripTrailing();
      }
      if (!lines.hasNext()) {
        throw reply.lacks("end to its last row");
      }
      name.append(line).append('\n');
    }
  }

  private static JobId id(String column, String name) {
    JobId id = JobId.parse(column).orElseThrow();
    Matcher index = INDEX.matcher(name);
    return id.index() == 0 && index.find()
        ? new JobId(id.id(), Integer.parseInt(index.group(1)))
        : id;
  }

  /** Leaves out each id whose rows contradict each other, since one of them is forged. */
  static List<LsfJob> undisputed(List<LsfJob> jobs) {
    return byId(jobs).values().stream().filter(BjobsWide::agree).flatMap(List::stream).toList();
  }

  private static boolean agree(List<LsfJob> rows) {
    return rows.size() == 1
        || (rows.stream().map(LsfJob::user).distinct().count() == 1
            && rows.stream()
                    .map(row -> row.id().index())
                    .filter(index -> index > 0)
                    .distinct()
                    .count()
                == rows.size());
  }

  /** Ids with one row and an index: an array of one element, or a job such as {@code echo x[3]}. */
  static SortedSet<Long> doubtfulArrays(List<LsfJob> jobs) {
    return byId(jobs).values().stream()
        .filter(rows -> rows.size() == 1 && rows.get(0).id().index() != 0)
        .map(rows -> rows.get(0).id().id())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Takes the index from each doubtful job that the long format shows without one. */
  static List<LsfJob> settleArrays(List<LsfJob> jobs, Set<Long> doubtful, Reply longForm) {
    Set<Long> plain =
        PLAIN_JOB
            .matcher(longForm.stdout())
            .results()
            .map(job -> Long.valueOf(job.group(1)))
            .filter(doubtful::contains)
            .collect(Collectors.toSet());
    return jobs.stream()
        .map(job -> plain.contains(job.id().id()) ? withoutIndex(job) : job)
        .toList();
  }

  private static LsfJob withoutIndex(LsfJob job) {
    return new LsfJob(
        new JobId(job.id().id(), 0),
        job.user(),
        job.queue(),
        job.name(),
        job.status(),
        job.hosts());
  }

  private static Map<Long, List<LsfJob>> byId(List<LsfJob> jobs) {
    return jobs.stream()
        .collect(
            Collectors.groupingBy(job -> job.id().id(), LinkedHashMap::new, Collectors.toList()));
  }
}
