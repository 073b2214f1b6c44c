package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** The absolute paths of a job's output and error files, where LSF has named them. */
public record JobFiles(@Nullable String stdout, @Nullable String stderr) {
  public static final JobFiles UNKNOWN = new JobFiles(null, null);
}
