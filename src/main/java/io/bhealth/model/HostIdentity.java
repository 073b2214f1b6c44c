package io.bhealth.model;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a host is called, and whether it is still there.
 *
 * @param host the name that its history is kept and shown under: the first that it reported
 * @param ownName what its kernel called it in its newest record
 * @param lsfName what LSF listed it as last; null if it never has
 * @param since when the poller first knew of it
 * @param unlistedSince the first of the rounds in a row in which LSF did not list it
 */
@Internal
public record HostIdentity(
    String host,
    String ownName,
    List<String> formerNames,
    @Nullable String lsfName,
    Presence presence,
    Instant since,
    @Nullable Instant unlistedSince) {
  /** A new record makes any host {@code HERE}. */
  public enum Presence {
    HERE,
    /** It has never reported, and is not expected to. */
    OUT_OF_SCOPE,
    /** It fell silent, and LSF no longer lists it or its name has passed to another machine. */
    RETIRED,
    FORGOTTEN,
    /** It had retired and LSF lists it again. Its records may be of the machine that left. */
    RELISTED;

    public boolean isGone() {
      return this == RETIRED || this == FORGOTTEN;
    }
  }

  /** A host of which nothing is known but its name. */
  public static HostIdentity of(String host, Instant since) {
    return new HostIdentity(host, host, List.of(), null, Presence.HERE, since, null);
  }

  /** Every name that it answers to, its host's first. */
  public List<String> names() {
    return Stream.of(Stream.of(host, ownName), Stream.ofNullable(lsfName), formerNames.stream())
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  /** The name of a further machine that reports under this one. Patterns take it for a domain. */
  public static String twinOf(String name, int number) {
    return name + ".twin" + number;
  }

  /** A twin's earlier names were never its own. */
  public boolean hasReportedAs(String name) {
    return ownName.equals(name) || (!isTwin() && (host.equals(name) || formerNames.contains(name)));
  }

  public boolean isTwin() {
    return !host.equals(ownName) && host.matches(".*\\.twin\\d+");
  }

  public HostIdentity callingItself(String name) {
    List<String> former =
        Stream.concat(formerNames.stream(), Stream.of(ownName))
            .filter(other -> !other.equals(name) && !other.equals(host))
            .distinct()
            .toList();
    return new HostIdentity(host, name, former, lsfName, presence, since, unlistedSince);
  }

  public HostIdentity with(Presence next) {
    return new HostIdentity(host, ownName, formerNames, lsfName, next, since, unlistedSince);
  }

  public HostIdentity listedAs(String name) {
    return new HostIdentity(host, ownName, formerNames, name, presence, since, null);
  }

  public HostIdentity unlistedAt(Instant now) {
    return unlistedSince != null
        ? this
        : new HostIdentity(host, ownName, formerNames, lsfName, presence, since, now);
  }
}
