package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Path;

/** The installed tree: the directory that holds {@code bin} and {@code lib}. */
@Internal
public final class Home {
  private Home() {}

  public static Path path() {
    return Path.of(System.getProperty("bhealth.home", "/opt/bhealth"));
  }
}
