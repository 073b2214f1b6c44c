package io.bhealth.web.job;

import java.util.List;

/**
 * The part of a long list that one page shows.
 *
 * @param number counts from 1
 */
public record Slice(int number, int size) {
  /** A file has no other pages to link to. */
  static final Slice WHOLE = new Slice(1, Integer.MAX_VALUE);

  public <T> List<T> of(List<T> all) {
    return all.stream().skip((number - 1L) * size).limit(size).toList();
  }

  public int pages(int total) {
    return Math.max(0, total - 1) / size + 1;
  }
}
