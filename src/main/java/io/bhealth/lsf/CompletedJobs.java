package io.bhealth.lsf;

import io.bhealth.model.JobId;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code bhist -C}: the jobs that ended in a span of time, and their seconds in each state. */
final class CompletedJobs {
  private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("yyyy/MM/dd/HH:mm");
  private static final Duration OVERLAP = Duration.ofMinutes(1);
  private static final Duration LONGEST_CATCH_UP = Duration.ofHours(2);
  private static final List<String> STATES =
      List.of("PEND", "PSUSP", "RUN", "USUSP", "SSUSP", "UNKWN", "TOTAL");
  private static final Pattern START = Pattern.compile("(\\d{1,10}(?:\\[\\d{1,9}])?) +(\\S+) ");
  private static final Pattern END = Pattern.compile("(?<! )(?: +\\d+){7} *\\z");

  /** What LSF listed, and those of them that the reader has not had. */
  record Batch(Instant until, List<Row> listed, List<Row> fresh) {}

  private record Listing(Instant from, Instant to, List<Row> jobs) {}

  private final Client client;
  private @Nullable Listing last;

  CompletedJobs(Client client) {
    this.client = client;
  }

  /** One reader's place in the history. It is given each job once. */
  final class Cursor {
    private final Duration interval;
    private @Nullable Instant reached;
    private Set<Row> seen = Set.of();

    Cursor(Duration interval) {
      this.interval = interval;
    }

    /** The same jobs come again until their batch is passed, so a failure loses none. */
    Batch next(Instant now) throws LsfException {
      List<Row> listed = list(from(now), now);
      return new Batch(now, listed, listed.stream().filter(job -> !seen.contains(job)).toList());
    }

    void pass(Batch batch) {
      seen = new HashSet<>(batch.listed());
      reached = batch.until();
    }

    private Instant from(Instant now) {
      if (reached == null || reached.isAfter(now)) {
        return now.minus(interval);
      }
      // LSF takes whole minutes, and logs an end a little after it happened.
      return Collections.max(List.of(reached.minus(OVERLAP), now.minus(LONGEST_CATCH_UP)));
    }
  }

  /** Cursors that move together share one scan of the event log. */
  private synchronized List<Row> list(Instant from, Instant to) throws LsfException {
    if (last == null || !last.from().equals(from) || !last.to().equals(to)) {
      LocalDateTime end = LocalDateTime.ofInstant(to, ZoneId.systemDefault());
      // When summer time ends, the start can read later than the end.
      LocalDateTime start =
          Collections.min(
              List.of(
                  LocalDateTime.ofInstant(from, ZoneId.systemDefault()),
                  end.minus(Duration.between(from, to))));
      String span = MINUTE.format(start) + "," + MINUTE.format(end);
      last =
          new Listing(from, to, parse(client.run("bhist", List.of("-C", span, "-w", "-u", "all"))));
    }
    return last.jobs();
  }

  static List<Row> parse(Reply reply) throws LsfException {
    if (!reply.stdout().contains("JOBID")) {
      if (reply.says("No matching job found")) {
        return List.of();
      }
      throw reply.orThrow().lacks("jobs, and did not say that there are none");
    }
    List<Row> jobs = new ArrayList<>();
    ListIterator<String> lines = reply.orThrow().lines().listIterator();
    while (lines.hasNext()) {
      String line = lines.next();
      Matcher start = START.matcher(line);
      if (start.lookingAt()) {
        Row job = new Row(Map.of("USER", start.group(2)));
        withRest(
                job.with(JobId.parse(start.group(1)).orElseThrow()),
                line.substring(start.end() - 1),
                lines)
            .ifPresent(jobs::add);
      }
    }
    return jobs;
  }

  /** The name runs up to the seven figures, on whichever line they are. */
  private static Optional<Row> withRest(Row job, String rest, ListIterator<String> lines) {
    StringBuilder name = new StringBuilder();
    String line = rest;
    while (true) {
      Matcher end = END.matcher(line);
      if (end.find()) {
        Map<String, String> cells = new HashMap<>(job.cells());
        String whole = name.append(line, 0, end.start()).toString().strip();
        String index = "[" + job.get("TASK") + "]";
        boolean element = !job.get("TASK").isEmpty() && whole.endsWith(index);
        cells.put(
            "JOB_NAME", element ? whole.substring(0, whole.length() - index.length()) : whole);
        String[] figures = end.group().strip().split(" +", -1);
        for (int at = 0; at < figures.length; at++) {
          cells.put(STATES.get(at), figures[at]);
        }
        return Optional.of(new Row(cells));
      }
      if (!lines.hasNext()) {
        return Optional.empty();
      }
      name.append(line).append('\n');
      line = lines.next();
      if (START.matcher(line).lookingAt()) {
        // Figures too long for their columns run together. The next job's are not this one's.
        lines.previous();
        return Optional.empty();
      }
    }
  }
}
