package io.bhealth.cli;

/** Something that a person puts on record: who, and their words. */
record Signed(String author, String text) {
  private static final int LONGEST = 500;

  /** Under sudo the person matters more than the account that they share. */
  static Signed of(String what, String text) {
    if (text.isBlank() || text.length() > LONGEST) {
      throw CommandFailure.usage(what + " must have 1 to " + LONGEST + " characters");
    }
    String account = System.getProperty("user.name", "?");
    String person = System.getenv().getOrDefault("SUDO_USER", account);
    return new Signed(person.equals(account) ? account : person + " as " + account, text);
  }
}
