package io.bhealth.lsf;

import io.bhealth.model.JobId;
import java.util.HashMap;
import java.util.Map;

/**
 * One host, queue or job, in LSF's own text.
 *
 * @param cells by column, in upper case
 */
public record Row(Map<String, String> cells) {
  /** Empty if LSF has no such column, or gives no value in it. */
  public String get(String column) {
    String cell = cells.getOrDefault(column, "");
    return cell.equals("-") ? "" : cell;
  }

  Row with(String column, String cell) {
    Map<String, String> more = new HashMap<>(cells);
    more.put(column, cell);
    return new Row(more);
  }

  /** Adds the columns {@code JOBID}, {@code TASK} and {@code FULL_ID}. */
  Row with(JobId id) {
    return with("JOBID", Long.toString(id.id()))
        .with("TASK", id.index() == 0 ? "" : Integer.toString(id.index()))
        .with("FULL_ID", id.toString());
  }
}
