package io.bhealth.setup;

/** Writes commands that a person may paste into a shell. */
final class Shell {
  private Shell() {}

  static String word(Object value) {
    String text = value.toString();
    return text.matches("[\\w./+@:=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
