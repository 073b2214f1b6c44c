package io.bhealth.poller;

import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostIdentity.Presence;
import io.bhealth.model.HostNames;
import io.bhealth.model.Sample;
import io.bhealth.store.DamagedException;
import io.bhealth.store.PackedSample;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which host each record of a transaction is from. The name in a record is a label: a machine
 * may have used another before, and another machine may use the same. What only LSF can tell is
 * left to the {@link Census}.
 */
final class Senders {
  private static final Logger LOG = LoggerFactory.getLogger(Senders.class);

  private final Tables tables;
  private final Instant now;
  private @Nullable Map<String, Set<String>> byShortName;

  Senders(Tables tables, Instant now) {
    this.tables = tables;
    this.now = now;
  }

  /** Reads in a few round trips what filing these samples will ask for. */
  void readAhead(List<Sample> batch) {
    tables.identities().readAhead(batch.stream().map(Sample::host));
    tables.readAheadFor(
        batch.stream()
            .flatMap(sample -> candidates(sample.host()).stream().map(host -> under(host, sample)))
            .toList());
  }

  /** Has a record filed under its host. Empty for a repeat. */
  Optional<SampleFiler.Filed> file(
      PackedSample record, Function<PackedSample, Optional<SampleFiler.Filed>> filer) {
    Optional<SampleFiler.Filed> filed = filer.apply(record.revised(place(record.sample())));
    filed
        .filter(one -> !one.late())
        .ifPresent(one -> heard(one.sample().host(), record.sample().host()));
    return filed;
  }

  /** The sample under the name and the state that it is to be stored with. */
  private Sample place(Sample delivered) {
    Sample sample = under(hostOf(delivered), delivered);
    try {
      return newestOf(sample.host())
          .map(newest -> Restores.place(tables, sample, newest))
          .orElse(sample);
    } catch (DamagedException e) {
      return sample;
    }
  }

  /** Notes that a host's newest record has come under this name. */
  private void heard(String host, String ownName) {
    HostIdentity was = tables.identities().find(host).orElseGet(() -> HostIdentity.of(host, now));
    if (was.presence().isGone()) {
      LOG.info("{} reports again, and is taken up again", host);
    }
    if (!was.ownName().equals(ownName)) {
      LOG.info("{} reports as {}", host, ownName);
    }
    if (was.presence() != Presence.HERE || !was.ownName().equals(ownName)) {
      tables.identities().put(was.callingItself(ownName).with(Presence.HERE));
    }
    if (byShortName != null) {
      index(byShortName, ownName, host);
    }
  }

  private String hostOf(Sample sample) {
    String name = sample.host();
    List<String> named = candidates(name);
    return first(named, newest -> Machines.areOne(newest, sample))
        .or(() -> first(named, newest -> Restores.continues(newest, sample)))
        .or(
            () ->
                tables.hosts().find(name).isEmpty()
                    ? first(
                        index().getOrDefault(HostNames.shortName(name), Set.of()),
                        newest -> Machines.areOne(newest, sample))
                    : Optional.empty())
        .orElseGet(() -> firstFree(sample));
  }

  /** The host that goes by the name, unless a machine that is not this one is that host. */
  private String firstFree(Sample sample) {
    String bearer = bearerOf(sample.host());
    String host = bearer;
    for (int twin = 2; isHeldByAnother(host, sample); twin++) {
      host = HostIdentity.twinOf(bearer, twin);
    }
    return host;
  }

  /** A host whose name has changed is still kept under its first. */
  private String bearerOf(String name) {
    return tables.identities().named(name).stream()
        .filter(identity -> identity.ownName().equals(name) && !identity.isTwin())
        .map(HostIdentity::host)
        .min(Comparator.comparing((String host) -> !host.equals(name)).thenComparing(host -> host))
        .orElse(name);
  }

  /** By the poller's clock too: a new board's may be hours wrong. */
  private boolean isHeldByAnother(String host, Sample sample) {
    Instant booted = now.minus(sample.at().uptime());
    return tables.hosts().find(host).filter(row -> row.received().isAfter(booted)).isPresent()
        && newestOf(host).filter(newest -> Machines.areTwo(newest, sample)).isPresent();
  }

  private List<String> candidates(String name) {
    return Stream.concat(
            Stream.of(name),
            tables.identities().named(name).stream().map(HostIdentity::host).sorted())
        .distinct()
        .toList();
  }

  private Optional<String> first(Collection<String> hosts, Predicate<Sample> test) {
    return hosts.stream().filter(host -> newestOf(host).filter(test).isPresent()).findFirst();
  }

  private Optional<Sample> newestOf(String host) {
    return tables.hosts().find(host).flatMap(row -> tables.samples().newestOf(row));
  }

  private Map<String, Set<String>> index() {
    if (byShortName == null) {
      Map<String, Set<String>> index = new HashMap<>();
      tables.hosts().names().forEach(host -> index(index, host, host));
      tables
          .identities()
          .aliases()
          .forEach((name, hosts) -> hosts.forEach(host -> index(index, name, host)));
      byShortName = index;
    }
    return byShortName;
  }

  private static void index(Map<String, Set<String>> index, String name, String host) {
    index.computeIfAbsent(HostNames.shortName(name), unused -> new TreeSet<>()).add(host);
  }

  private static Sample under(String host, Sample sample) {
    return host.equals(sample.host()) ? sample : sample.filedAs(host, sample.epoch());
  }
}
