package io.bhealth.report;

import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's id as people type it, or as they paste it from LSF: {@code Job <101> is submitted}. */
@Internal
public final class TypedJobId {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:job(?: ?id)?[ :#=]*)?(?:([\\d\\[\\]]+)|<([\\d\\[\\]]+)>(?:[ ,:.].*)?)");

  private TypedJobId() {}

  public static Optional<JobId> parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    return form.matches()
        ? JobId.parse(Objects.requireNonNullElse(form.group(1), form.group(2)))
        : Optional.empty();
  }
}
