package io.bhealth.setup;

import io.bhealth.lsf.Dialect;

/** One of the two scripts that a queue runs around a job, and the keys that can name it. */
enum Hook {
  PRE("pre-exec", "PRE_EXEC"),
  POST("post-exec", "POST_EXEC");

  private final String script;
  private final String firstHostKey;

  Hook(String script, String firstHostKey) {
    this.script = script;
    this.firstHostKey = firstHostKey;
  }

  /** The key of a command that runs only on a job's first host. */
  String firstHostKey() {
    return firstHostKey;
  }

  /** The key that reaches the most of a job's hosts. Lava ignores the host keys. */
  String key(Dialect dialect) {
    return dialect == Dialect.IBM ? "HOST_" + firstHostKey : firstHostKey;
  }

  String script() {
    return script;
  }

  /** Where it is in an installed tree. */
  String file() {
    return "lsf-hooks/" + script;
  }

  boolean isRunBy(String command) {
    return command.contains(file());
  }

  /** The shipped lines, which are IBM's, under the keys that this dialect takes. */
  static String rekey(String lines, Dialect dialect) {
    String text = lines;
    for (Hook hook : values()) {
      text = text.replaceAll("(?m)^" + hook.key(Dialect.IBM), hook.key(dialect));
    }
    return text;
  }
}
