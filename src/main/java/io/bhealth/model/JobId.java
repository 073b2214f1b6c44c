package io.bhealth.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job, or one element of an array. The index is 0 outside arrays. */
public record JobId(long id, int index) implements Comparable<JobId> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,10})(?:\\[(\\d{1,9})])?");

  /** Reads {@code 4711} or {@code 4800[3]}. */
  public static Optional<JobId> parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return Optional.empty();
    }
    int index = form.group(2) == null ? 0 : Integer.parseInt(form.group(2));
    return Optional.of(new JobId(Long.parseLong(form.group(1)), index));
  }

  @Override
  public int compareTo(JobId other) {
    return id != other.id ? Long.compare(id, other.id) : Integer.compare(index, other.index);
  }

  @Override
  public String toString() {
    return index == 0 ? Long.toString(id) : id + "[" + index + "]";
  }

  /** Stands for one of several jobs that the reader may not know. No job has the id 0. */
  @Internal
  public static JobId withheld(int number) {
    return new JobId(0, number);
  }

  @Internal
  public boolean isWithheld() {
    return id == 0;
  }
}
