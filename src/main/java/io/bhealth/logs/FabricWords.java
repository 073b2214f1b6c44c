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
          "no active ports");

  /** Programs say these of web servers and sockets too. */
  private static final Pattern ELSEWHERE = Pattern.compile("http|tcp|socket|serial");

  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "retry count exceeded|\\bport err(?:ors?)?\\b|\\bport (?:\\d+ )?(?:is )?(?:down|not active)\\b");
  private static final Pattern NCCL = Pattern.compile("net/ib ?: got (?:completion|async)");

  private FabricWords() {}

  static boolean occurIn(String line) {
    String words = line.toLowerCase(Locale.ROOT).replace('_', ' ');
    if (words.contains("net/ib") && NCCL.matcher(words).find()) {
      return true;
    }
    boolean ambiguous =
        (words.contains("port ") || words.contains("retry count"))
            && AMBIGUOUS.matcher(words).find();
    return (ambiguous && !ELSEWHERE.matcher(words).find())
        || PLAIN.stream().anyMatch(words::contains);
  }
}
