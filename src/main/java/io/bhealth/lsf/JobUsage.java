package io.bhealth.lsf;

import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code bjobs -u all}: what each unfinished job has used, the dispatched ones first. */
final class JobUsage {
  // The project is the submitter's own text, so it comes last.
  private static final String FIELDS =
      "jobid jobindex stat queue user from_host exec_host run_time cpu_used mem time_left swap"
          + " idle_factor %complete proj_name";
  private static final List<String> WIDE = List.of("-w", "-u", "all");
  private static final Pattern NONE = Pattern.compile("(?m)^No (?:\\w+ )?job found");

  private final Forms best;
  private final Forms plain;

  JobUsage(Client client, Dialect dialect) {
    List<List<String>> tables =
        List.of(Forms.fields(FIELDS, "-u", "all", "-X"), Forms.fields(FIELDS, "-u", "all"), WIDE);
    List<String> json = List.of("-o", FIELDS, "-u", "all", "-X", "-json");
    // Volclava has -o, and crashes on it.
    this.plain = new Forms(client, "bjobs", dialect == Dialect.IBM ? tables : List.of(WIDE));
    this.best =
        dialect == Dialect.IBM
            ? new Forms(client, "bjobs", Stream.concat(Stream.of(json), tables.stream()).toList())
            : plain;
  }

  List<Row> ask() throws LsfException {
    List<Row> rows;
    try {
      rows = parse(best.ask());
    } catch (IOException brokenJson) {
      // One job's project can break it, so it is tried again the next time.
      rows = table(plain.ask());
    }
    return rows.stream()
        .flatMap(row -> id(row).map(row::with).stream())
        .sorted(Comparator.comparing(row -> row.get("STAT").matches("PEND|PSUSP|WAIT")))
        .toList();
  }

  private static List<Row> parse(Reply reply) throws LsfException, IOException {
    if (!reply.stdout().contains("{")
        || reply.lines().stream().anyMatch(line -> line.startsWith("JOBID"))) {
      return table(reply);
    }
    // An outage, too, gives an empty list of records.
    reply.orThrowUnlessAbsent(reply.complaints().stream().allMatch(NONE.asPredicate()));
    return JsonRows.of(reply.json(), "RECORDS");
  }

  private static List<Row> table(Reply reply) throws LsfException {
    String heading =
        reply.lines().stream().filter(line -> line.startsWith("JOBID")).findFirst().orElse("");
    if (heading.contains("|")) {
      return new Table("JOBID", "JOBID").parse(reply);
    }
    return Bjobs.parseWide(reply).stream().map(JobUsage::row).toList();
  }

  /** Who runs it and where, without any figure. */
  static Row row(LsfJob job) {
    String hosts =
        job.hosts().entrySet().stream()
            .map(host -> (host.getValue() == 1 ? "" : host.getValue() + "*") + host.getKey())
            .collect(Collectors.joining(":"));
    return new Row(
        Map.of(
            "JOBID", job.id().toString(),
            "STAT", job.status(),
            "USER", job.user(),
            "QUEUE", Objects.requireNonNullElse(job.queue(), ""),
            "JOB_NAME", Objects.requireNonNullElse(job.name(), ""),
            "EXEC_HOST", hosts));
  }

  private static Optional<JobId> id(Row row) {
    String id = row.get("JOBID");
    String index = row.get("JOBINDEX");
    return JobId.parse(id.endsWith("]") || index.isEmpty() ? id : id + "[" + index + "]")
        .filter(parsed -> !row.get("STAT").isEmpty());
  }
}
