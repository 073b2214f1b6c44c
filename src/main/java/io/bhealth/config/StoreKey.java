package io.bhealth.config;

/** {@code store}: a file, or a JDBC URL. */
final class StoreKey {
  private static final String DEFAULT = "/var/lib/bhealth/bhealth.db";

  private StoreKey() {}

  static String read(Value store) {
    String text = store.text("a file or a jdbc: URL");
    if (text == null) {
      return DEFAULT;
    }
    if (text.regionMatches(true, 0, "jdbc:", 0, 5)) {
      return "jdbc:" + text.substring(5);
    }
    if (text.contains("://")) {
      // Not quoted back: it may hold a password.
      store.mistake("expected a file, or a URL that starts with jdbc:");
      return DEFAULT;
    }
    return store.path(DEFAULT).toString();
  }
}
