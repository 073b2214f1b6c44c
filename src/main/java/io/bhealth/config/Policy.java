package io.bhealth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeSet;

/** The part of a configuration that findings depend on, named by a hash. */
@Internal
public final class Policy {
  private static final int HASH_BYTES = 6;

  private Policy() {}

  /** Equal for two configurations under which all evidence gives the same findings. */
  public static String hashOf(Config config) {
    return hash(
        List.of(
            config.limits(),
            config.links(),
            config.closing().maxAge(),
            config.host().silentAfter(),
            new TreeSet<>(config.host().excludeCounters())));
  }

  private static String hash(List<Object> parts) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(parts.toString().getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, HASH_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
