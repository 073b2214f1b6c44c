package io.bhealth.logs;

import io.bhealth.model.JobId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One message of a daemon, or one line of a job.
 *
 * @param continued whether it carries on the entry before it in the same file
 */
public record LogEntry(
    Path file,
    LogName name,
    @Nullable Instant time,
    @Nullable String level,
    @Nullable Long pid,
    @Nullable JobId job,
    String message,
    boolean continued) {
  public static final String SOURCE = "ibm_spectrum_lsf";

  /** False for a daemon's message whose heading was not understood. A job's line needs none. */
  private boolean isUnderstood() {
    return name.job() != null || pid != null;
  }

  /** Every field is always there, and null if unknown. */
  public Map<String, @Nullable Object> json(String service) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", time == null ? null : time.toString());
    json.put("level", level);
    json.put("source", SOURCE);
    json.put("service", service);
    json.put("log_type", name.job() == null ? "system" : "job");
    json.put("daemon", name.daemon());
    json.put("host", name.host());
    json.put("job", job == null ? null : job.toString());
    json.put("pid", pid);
    json.put("file", file.toString());
    json.put("continued", continued);
    json.put("understood", isUnderstood());
    json.put("message", message);
    return json;
  }
}
