package io.bhealth.lsf;

/** The comments that bhealth leaves with {@code badmin}, by which it later knows its own acts. */
public final class Comments {
  static final String CLOSED = "bhealth - ";

  // Lava goes on showing an opening's comment, which must never pass for a closure of ours.
  static final String OPENED = "bhealth opened - ";

  private static final int MAX_LENGTH = 200;

  private Comments() {}

  /** One line of at most 200 letters, digits, blanks and {@code . _ @ / -}. */
  public static String comment(String text) {
    String line =
        text.replaceAll("(?<=\\d)\\[(\\d+)]", ".$1")
            .replace("%", " percent")
            .replaceAll("[^A-Za-z0-9._@/-]+", " ")
            .strip();
    return line.substring(0, Math.min(line.length(), MAX_LENGTH)).strip();
  }

  /** The reduced text behind {@code bhealth - }, which it may already start with. */
  public static String closing(String text) {
    return marked(CLOSED, text);
  }

  /** The reduced text behind {@code bhealth opened - }. */
  public static String opening(String text) {
    return marked(OPENED, text);
  }

  private static String marked(String marker, String text) {
    String reason = comment(text).replaceFirst("^bhealth( opened)? -( |$)", "");
    return comment(marker + (reason.isEmpty() ? "no reason given" : reason));
  }

  static String unquoted(String shown) {
    return shown.strip().replaceFirst("^\"(.*?)\"?$", "$1");
  }
}
