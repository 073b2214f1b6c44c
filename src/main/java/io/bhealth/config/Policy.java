package io.bhealth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Internal;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import io.bhealth.model.ObservedSignal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The part of a configuration that findings depend on, named by a hash. */
@Internal
public final class Policy {
  private static final int HASH_BYTES = 6;

  private Policy() {}

  /** Equal for two configurations under which all evidence gives the same findings. */
  public static String hashOf(Config config) {
    return hash(
        List.of(
            gateHashOf(config),
            config.closing().maxAge().toMillis(),
            config.host().silentAfter().toMillis(),
            new TreeSet<>(config.host().excludeCounters()),
            new TreeSet<>(config.names().hookUsers())));
  }

  /**
   * Equal where a host's gate and the poller agree on what fails: the link rules and the limits.
   */
  public static String gateHashOf(Config config) {
    List<Object> parts = new ArrayList<>(List.of(links(config.links()), limits(config.limits())));
    // What earlier versions lack counts only where it is used, so that their gates stay on.
    for (Limits.Group group : config.limits().groups()) {
      parts.add(List.of(group.hosts(), limits(group.limits())));
    }
    parts.addAll(NamedHosts.membersInRules(config).byPattern().entrySet());
    return hash(parts);
  }

  // These are spelled out as plain lists: a record's own text may differ from one Java to the next,
  // and takes a hook tens of milliseconds to link.

  private static List<Object> links(LinkPolicy links) {
    List<Object> parts = new ArrayList<>();
    parts.add(new TreeSet<>(links.excludeDevices()));
    Set<String> patterns = new HashSet<>();
    for (LinkRule rule : links.rules()) {
      parts.add(
          Arrays.asList(
              rule.hosts(),
              new TreeSet<>(rule.ports()),
              bits(rule.rateGbps()),
              rule.width(),
              new TreeSet<>(rule.excludeDevices())));
      boolean further = !patterns.add(rule.hosts().toString().toLowerCase(Locale.ROOT));
      if (further || rule.pcieWidth() != null || rule.onlyWarns()) {
        parts.add(Arrays.asList(further, rule.pcieWidth(), rule.onlyWarns()));
      }
    }
    return parts;
  }

  private static List<Object> limits(Limits limits) {
    Map<String, Object> counters = new TreeMap<>();
    for (Map.Entry<String, Limit> counter : limits.counters().entrySet()) {
      Limit limit = counter.getValue();
      counters.put(counter.getKey(), Arrays.asList(limit.warn(), limit.idleWarn(), limit.fail()));
    }
    Map<String, Object> observed = new TreeMap<>();
    for (ObservedSignal signal : limits.observed().values()) {
      observed.put(signal.name(), Arrays.asList(bits(signal.warn()), bits(signal.fail())));
    }
    return Arrays.asList(
        counters, observed, bits(limits.waitPerWord()), bits(limits.noticesPerMegabyte()));
  }

  /** Java 19 changed how some decimals are printed. */
  private static @Nullable Long bits(@Nullable Double number) {
    return number == null ? null : Double.doubleToLongBits(number);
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
