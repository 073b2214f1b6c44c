package io.bhealth.config;

import java.util.List;

/** A configuration that cannot be used, with every mistake in it, one a line. */
public final class ConfigException extends Exception {
  private final List<String> mistakes;

  public ConfigException(List<String> mistakes) {
    super(String.join("\n", mistakes));
    this.mistakes = List.copyOf(mistakes);
  }

  /** Each starts with the file's name and, where there is one, the line. */
  public List<String> mistakes() {
    return mistakes;
  }
}
