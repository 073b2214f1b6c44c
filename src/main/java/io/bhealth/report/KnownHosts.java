package io.bhealth.report;

import io.bhealth.model.HostGlob;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Situation;
import io.bhealth.store.Tables;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The hosts that have reported, and those that LSF lists and that have not. */
public final class KnownHosts {
  private KnownHosts() {}

  public static List<String> all(Tables tables) {
    return Stream.concat(tables.hosts().names().stream(), unheard(tables).stream()).toList();
  }

  /**
   * The host that has a name, or had it, whatever its letter case and with or without its domain.
   * Or else the one with an adapter of that GUID.
   */
  public static Optional<String> find(Tables tables, String name) {
    Map<String, List<String>> aliases = tables.identities().aliases();
    return new HostNames(all(tables))
        .find(name.strip())
        .or(
            () ->
                new HostNames(aliases.keySet())
                    .find(name.strip())
                    .map(aliases::get)
                    .filter(hosts -> hosts.size() == 1)
                    .map(hosts -> hosts.get(0)))
        .or(() -> byGuid(tables, name));
  }

  private static Optional<String> byGuid(Tables tables, String word) {
    return TypedGuid.parse(word).flatMap(guid -> GuidOwners.find(tables, guid));
  }

  /** The hosts whose GUIDs are among a pattern's words. */
  @Internal
  public static Set<String> ofGuids(Tables tables, HostGlob pattern) {
    return pattern.words().stream()
        .flatMap(word -> byGuid(tables, word).stream())
        .collect(Collectors.toSet());
  }

  /** The hosts that a pattern matches under another name than they are kept under. */
  @Internal
  public static Set<String> aliased(Tables tables, HostGlob pattern) {
    HostNames hosts = new HostNames(tables.hosts().names());
    return tables.identities().aliases().entrySet().stream()
        .filter(alias -> pattern.matches(alias.getKey()) && hosts.find(alias.getKey()).isEmpty())
        .flatMap(alias -> alias.getValue().stream())
        .collect(Collectors.toSet());
  }

  /** Those that have sent records and have not left. */
  @Internal
  public static List<String> reporting(Tables tables) {
    Map<String, HostIdentity.Presence> absences = tables.identities().absences();
    return tables.hosts().all().stream()
        .filter(HostRow::isHeard)
        .map(HostRow::name)
        .filter(host -> !absences.containsKey(host))
        .sorted(NaturalOrder::compare)
        .toList();
  }

  @Internal
  public static List<String> matching(Tables tables, HostGlob pattern) {
    Set<String> byGuid = ofGuids(tables, pattern);
    return all(tables).stream()
        .filter(host -> pattern.matches(host) || byGuid.contains(host))
        .sorted(NaturalOrder::compare)
        .toList();
  }

  /** LSF's names for the hosts that have reported, by their own. */
  @Internal
  public static Map<String, String> lsfNames(Tables tables) {
    Map<String, String> names = new HashMap<>();
    for (Situation host : tables.rounds().latestSituations()) {
      if (host.lsfName() != null) {
        names.put(host.host(), host.lsfName());
      }
    }
    return names;
  }

  static List<String> unheard(Tables tables) {
    String listed = tables.facts().find(Facts.Fact.UNHEARD_HOSTS).orElse("");
    if (listed.isBlank()) {
      return List.of();
    }
    // A host's first record may have come since LSF last answered.
    HostNames heard = new HostNames(tables.hosts().names());
    return Arrays.stream(listed.strip().split(" +"))
        .filter(name -> heard.find(name).isEmpty())
        .toList();
  }
}
