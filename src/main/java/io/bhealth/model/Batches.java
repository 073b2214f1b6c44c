package io.bhealth.model;

import java.util.ArrayList;
import java.util.List;

/** Cuts a long list into parts that are worked on one at a time. */
@Internal
public final class Batches {
  private Batches() {}

  public static <T> List<List<T>> of(List<T> all, int size) {
    List<List<T>> batches = new ArrayList<>();
    for (int start = 0; start < all.size(); start += size) {
      batches.add(all.subList(start, Math.min(all.size(), start + size)));
    }
    return batches;
  }
}
