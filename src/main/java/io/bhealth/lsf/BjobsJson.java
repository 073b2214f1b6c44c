package io.bhealth.lsf;

import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The output of {@code bjobs -o ... -json}. */
final class BjobsJson {
  static final String FIELDS =
      "jobid jobindex stat user queue exec_host output_file error_file exec_cwd sub_cwd exec_home job_name";

  private BjobsJson() {}

  /** Empty if the output is not JSON with the fields that were asked for. */
  static Optional<List<LsfJob>> parse(Reply reply) throws LsfException {
    Map<String, Object> document;
    try {
      document = reply.json();
    } catch (IOException e) {
      return Optional.empty();
    }
    if (!(document.get("RECORDS") instanceof List<?> records)) {
      return Optional.empty();
    }
    List<LsfJob> jobs = new ArrayList<>();
    for (Object entry : records) {
      Map<?, ?> fields = entry instanceof Map<?, ?> map ? map : Map.of();
      String error = text(fields, "ERROR");
      if (error.isEmpty()) {
        Optional<LsfJob> job = job(fields);
        if (job.isEmpty()) {
          return Optional.empty();
        }
        jobs.add(job.get());
      } else if (!error.contains("found")) {
        throw new LsfException("bjobs failed: " + error);
      }
    }
    return Optional.of(jobs);
  }

  private static Optional<LsfJob> job(Map<?, ?> fields) {
    String status = text(fields, "STAT");
    String user = text(fields, "USER");
    String queue = text(fields, "QUEUE");
    String name = text(fields, "JOB_NAME");
    String id = text(fields, "JOBID");
    String index = text(fields, "JOBINDEX");
    boolean indexUnknown = !fields.containsKey("JOBINDEX") && name.endsWith("]");
    if (status.isEmpty() || user.isEmpty() || !fields.containsKey("EXEC_HOST") || indexUnknown) {
      return Optional.empty();
    }
    return JobId.parse(id.endsWith("]") || !index.matches("\\d+") ? id : id + "[" + index + "]")
        .map(
            jobId ->
                new LsfJob(
                    jobId,
                    user,
                    queue.isEmpty() ? null : queue,
                    name.isEmpty() ? null : name,
                    status,
                    Slots.of(status, text(fields, "EXEC_HOST")),
                    new OutputPaths(
                            jobId,
                            text(fields, "EXEC_CWD"),
                            text(fields, "SUB_CWD"),
                            text(fields, "EXEC_HOME"))
                        .resolve(text(fields, "OUTPUT_FILE"), text(fields, "ERROR_FILE"))));
  }

  private static String text(Map<?, ?> fields, String key) {
    return Objects.toString(fields.get(key), "");
  }
}
