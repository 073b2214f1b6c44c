package io.bhealth.logs;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells the lines in which MPI, UCX, NCCL or the verbs library complain of the fabric. */
final class FabricWords {
  /** In lower case, with blanks for underscores. */
  private static final List<String> PLAIN =
      List.of(
          "retry exc",
          "retry counter exceeded",
          "ibv event port err",
          "ibv wc wr flush err",
          "ibv wc resp timeout err",
          "ibv event device fatal",
          "completion with error",
          "error polling lp cq",
          "error polling hp cq",
          "call to ibv modify qp failed",
          "infiniband retry count",
          "no active ports");

  /** Programs say these of web servers and sockets too. */
  private static final Pattern ELSEWHERE = Pattern.compile("http|tcp|socket|serial");

  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "retry count exceeded|\\bport err(?:ors?)?\\b|\\bport (?:\\d+ )?(?:is )?(?:down|not active)\\b");

  /** NCCL's own transport and its plugins: IB, IB/GIN, IBP and gIB. */
  private static final Pattern NCCL = Pattern.compile("net/g?ib(?:p|/gin)? ?:");

  private static final List<String> OF_NCCL =
      List.of("got completion", "got async", "got non-fatal async", "async fatal event");

  /** The two lines of a failed completion, and an event. */
  private static final List<String> OF_UCX = List.of("(synd 0x", " wqe[", "ib async event on ");

  /** UCX logs the flush of every connection that it closes. */
  private static final Pattern ROUTINE = Pattern.compile("ucx +(?:debug|trace)|was flushed");

  /** A file may hold millions of shorter lines. */
  private static final int SHORTEST = "port err".length();

  private FabricWords() {}

  static boolean occurIn(String line) {
    if (line.length() < SHORTEST) {
      return false;
    }
    String words = line.toLowerCase(Locale.ROOT).replace('_', ' ');
    if (hasAny(words, OF_NCCL) && NCCL.matcher(words).find()) {
      return true;
    }
    if (hasAny(words, OF_UCX) && !ROUTINE.matcher(words).find()) {
      return true;
    }
    boolean ambiguous =
        (words.contains("port ") || words.contains("retry count"))
            && AMBIGUOUS.matcher(words).find();
    return (ambiguous && !ELSEWHERE.matcher(words).find()) || hasAny(words, PLAIN);
  }

  private static boolean hasAny(String words, List<String> phrases) {
    for (String phrase : phrases) {
      if (words.contains(phrase)) {
        return true;
      }
    }
    return false;
  }
}
