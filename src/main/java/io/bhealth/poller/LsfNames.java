package io.bhealth.poller;

import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostNames;
import io.bhealth.model.NamesConfig;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds LSF's name for each host: by the site's word, by its spelling, or else by asking LSF, which
 * knows aliases. One unknown name fails a whole call, so each takes a call of its own, and answers
 * are kept.
 */
final class LsfNames {
  private static final Logger LOG = LoggerFactory.getLogger(LsfNames.class);
  private static final Duration IF_FAILING = Duration.ofMinutes(1);
  private static final Duration IF_UNKNOWN = Duration.ofMinutes(10);
  private static final Duration IF_KNOWN = Duration.ofDays(1);

  /** No closure waits longer than this for questions about sound hosts. */
  private static final Duration LONGEST_ASKING = Duration.ofSeconds(3);

  /** A question that hangs is not to hold up every round. */
  private static final Duration AFTER_A_FAILURE = Duration.ofMinutes(5);

  private record Answer(Instant time, Optional<String> name) {}

  private final Lsf lsf;
  private final Clock clock;
  private final Map<String, Answer> answers = new HashMap<>();
  private Instant failedAt = Instant.EPOCH;

  LsfNames(Lsf lsf, Clock clock) {
    this.lsf = lsf;
    this.clock = clock;
  }

  /**
   * The name in the list, by host, for those that have one.
   *
   * @param failing the hosts that may be about to be closed, whose names have to be sure
   */
  Map<String, String> find(
      Collection<HostIdentity> hosts,
      HostNames listed,
      NamesConfig site,
      Supplier<Set<String>> failing) {
    Map<String, String> found = new HashMap<>();
    List<HostIdentity> rest = new ArrayList<>();
    for (HostIdentity host : hosts) {
      String own = host.ownName();
      site.stated(own)
          .flatMap(listed::find)
          .or(() -> listed.find(own))
          .or(() -> site.derived(own).flatMap(listed::find))
          .ifPresentOrElse(name -> found.put(host.host(), name), () -> rest.add(host));
    }
    answers
        .keySet()
        .retainAll(rest.stream().map(HostIdentity::ownName).collect(Collectors.toSet()));
    List<HostIdentity> present = rest.stream().filter(host -> !host.presence().isGone()).toList();
    if (!present.isEmpty()
        && Duration.between(failedAt, clock.instant()).abs().compareTo(AFTER_A_FAILURE) >= 0) {
      ask(present, listed, failing.get());
    }
    for (HostIdentity host : rest) {
      Answer answer = answers.get(host.ownName());
      (answer == null ? Optional.ofNullable(host.lsfName()) : answer.name())
          .flatMap(listed::find)
          .ifPresent(name -> found.put(host.host(), name));
    }
    return found;
  }

  /**
   * Whether LSF, when asked, has said that it knows no such host. A list may merely be cut short.
   */
  boolean isDenied(HostIdentity host) {
    Answer answer = answers.get(host.ownName());
    return answer != null && answer.name().isEmpty();
  }

  private void ask(List<HostIdentity> hosts, HostNames listed, Set<String> failing) {
    Instant began = clock.instant();
    Comparator<HostIdentity> byNeed =
        Comparator.comparing((HostIdentity host) -> !failing.contains(host.host()))
            .thenComparing(host -> answers.containsKey(host.ownName()))
            .thenComparing(host -> host.lsfName() != null);
    for (HostIdentity host : hosts.stream().sorted(byNeed).toList()) {
      Instant now = clock.instant();
      if (Duration.between(began, now).abs().compareTo(LONGEST_ASKING) > 0) {
        return;
      }
      Answer last = answers.get(host.ownName());
      if (last == null
          || Duration.between(last.time(), now)
                  .abs()
                  .compareTo(
                      failing.contains(host.host())
                          ? IF_FAILING
                          : last.name().flatMap(listed::find).isPresent() ? IF_KNOWN : IF_UNKNOWN)
              >= 0) {
        try {
          answers.put(host.ownName(), new Answer(now, ask(host.ownName())));
        } catch (LsfException e) {
          LOG.warn("cannot ask LSF about {}: {}", host.ownName(), e.getMessage());
          failedAt = clock.instant();
          return;
        }
      }
    }
  }

  /** An alias may lack the domain. The same name in another domain is another host. */
  private Optional<String> ask(String name) throws LsfException {
    Optional<String> official = lsf.officialName(name);
    String brief = HostNames.shortName(name);
    return official.isPresent() || !name.contains(".")
        ? official
        : lsf.officialName(brief).filter(other -> !HostNames.shortName(other).equals(brief));
  }
}
