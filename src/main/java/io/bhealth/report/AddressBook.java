package io.bhealth.report;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.NameService;
import io.bhealth.logs.PeerAddress;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a job's hosts were called and reached by in one run. A job's text is only ever compared with
 * it.
 */
@Internal
public final class AddressBook {
  /** LIDs and addresses pass to other hosts, so a record or sweep further off says nothing. */
  private static final Duration FRESH = Duration.ofDays(1);

  private static final int GUID_DIGITS = 16;

  private final Set<String> hosts = new TreeSet<>();
  private final Map<String, Set<String>> byName = new HashMap<>();
  private final Map<String, Set<String>> byLid = new HashMap<>();
  private final Map<String, Set<String>> byIp = new HashMap<>();
  private final Map<String, Set<String>> byGuid = new HashMap<>();
  private final HostNames names;

  private AddressBook(Dispatch dispatch, Map<String, List<String>> aliases) {
    dispatch.runs().forEach(run -> hosts.add(run.host()));
    hosts.addAll(dispatch.missingHosts());
    aliases.forEach(
        (alias, owners) ->
            owners.stream().filter(hosts::contains).forEach(host -> put(byName, alias, host)));
    hosts.forEach(host -> put(byName, host, host));
    names = new HostNames(byName.keySet());
  }

  /** Reads only what the kinds of address in the output call for. */
  public static AddressBook read(
      Tables tables, Dispatch dispatch, LinkPolicy policy, List<Excerpt> output) {
    AddressBook book = new AddressBook(dispatch, tables.identities().aliases());
    if (uses(output, PeerAddress.Kind.IP) || uses(output, PeerAddress.Kind.LID)) {
      for (HostRun run : dispatch.runs()) {
        book.addRecords(tables, run.host(), run.start(), run.end());
      }
      for (String host : dispatch.missingHosts()) {
        book.addRecords(tables, host, dispatch.start(), dispatch.end());
      }
    }
    if (uses(output, PeerAddress.Kind.LID)) {
      book.addSweeps(tables, dispatch, policy);
    }
    return book;
  }

  /**
   * Asks for the hosts that recorded no address, if the output has one that no record has. This may
   * take until the service's deadline, so hold no transaction.
   */
  public void complete(NameService service, List<Excerpt> output) {
    if (addresses(output)
        .anyMatch(address -> address.kind() == PeerAddress.Kind.IP && owners(address).isEmpty())) {
      service
          .ipsOf(absentFrom(byIp))
          .forEach((host, ips) -> ips.forEach(ip -> put(byIp, ip, host)));
    }
  }

  /** More than one where subnets repeat a LID, or hosts an address. */
  Set<String> owners(PeerAddress address) {
    String key = address.key();
    return switch (address.kind()) {
      case NAME -> named(key);
      case LID -> byLid.getOrDefault(key, Set.of());
      case IP ->
          byIp.getOrDefault(
              key,
              byGuid.getOrDefault(
                  "0x" + key.substring(Math.max(0, key.length() - GUID_DIGITS)), Set.of()));
    };
  }

  Set<String> named(String name) {
    return names.find(name).map(byName::get).orElse(Set.of());
  }

  /** Those at both ends of the run, since a subnet manager may give out new LIDs at any time. */
  private void addRecords(Tables tables, String host, Instant start, Instant end) {
    for (Instant time : List.of(start, end)) {
      tables
          .samples()
          .lastUntil(host, time)
          .filter(sample -> sample.at().time().plus(FRESH).isAfter(start))
          .ifPresent(sample -> add(host, sample));
    }
  }

  private void add(String host, Sample sample) {
    sample.addresses().lids().forEach(lid -> put(byLid, lid.toString(), host));
    sample.addresses().ips().forEach(ip -> put(byIp, ip, host));
    for (PortStatus port : sample.statuses()) {
      if (port.infiniband() && port.guid() != null) {
        put(byGuid, port.guid(), host);
      }
    }
  }

  /** For the hosts that recorded no LID. */
  private void addSweeps(Tables tables, Dispatch dispatch, LinkPolicy policy) {
    Set<String> lacking = absentFrom(byLid);
    List<SweepRow> near =
        tables.sweeps().around(dispatch.start(), dispatch.end()).stream()
            .filter(
                row ->
                    row.time().plus(FRESH).isAfter(dispatch.start())
                        && row.time().minus(FRESH).isBefore(dispatch.end()))
            .toList();
    if (lacking.isEmpty() || near.isEmpty()) {
      return;
    }
    AdapterOwners owners = tables.cables().owners(policy);
    Stream.of(near.get(0), near.get(near.size() - 1))
        .distinct()
        .flatMap(row -> tables.sweeps().topology(row).ports().values().stream())
        .map(SweptPort::port)
        .filter(port -> !port.onSwitch())
        .forEach(
            port ->
                owners
                    .of(port)
                    .filter(end -> lacking.contains(end.host()))
                    .ifPresent(end -> put(byLid, Integer.toString(port.lid()), end.host())));
  }

  private Set<String> absentFrom(Map<String, Set<String>> index) {
    Set<String> absent = new TreeSet<>(hosts);
    index.values().forEach(absent::removeAll);
    return absent;
  }

  private static boolean uses(List<Excerpt> output, PeerAddress.Kind kind) {
    return addresses(output).anyMatch(address -> address.kind() == kind);
  }

  private static Stream<PeerAddress> addresses(List<Excerpt> output) {
    return output.stream()
        .flatMap(file -> file.mentions().stream())
        .flatMap(mention -> mention.peer().stream());
  }

  private static void put(Map<String, Set<String>> index, String key, String host) {
    index.computeIfAbsent(key, unused -> new TreeSet<>()).add(host);
  }
}
