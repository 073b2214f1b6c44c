package io.bhealth.logs;

import io.bhealth.model.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one of a job's files says of the fabric. It is for the person who asked, and is never
 * stored.
 *
 * @param lines the first few different ones
 * @param matches how many lines speak of the fabric, repeats included
 * @param partial whether the middle of a large file was passed over
 * @param mayBeShared whether its path lacks the job's id, so that other jobs may write to it too
 * @param problem why it was not read
 */
public record Excerpt(
    String file,
    List<String> lines,
    int matches,
    boolean partial,
    boolean mayBeShared,
    @Nullable String problem,
    @Internal List<Mention> mentions) {

  /** Of a file that names no peer. */
  public Excerpt(
      String file,
      List<String> lines,
      int matches,
      boolean partial,
      boolean mayBeShared,
      @Nullable String problem) {
    this(file, lines, matches, partial, mayBeShared, problem, List.of());
  }

  static Excerpt unread(String file, String problem) {
    return new Excerpt(file, List.of(), 0, false, false, problem);
  }
}
