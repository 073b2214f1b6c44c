package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.lsf.HostGroups;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.HostGlob;
import io.bhealth.model.HostMembers;
import io.bhealth.model.HostNames;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.TypedGuid;
import io.bhealth.store.Facts;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the names and patterns of hosts that people type. */
final class HostChoice {
  /** Any user can have the poller match a pattern, and a longer one can cost it without bound. */
  private static final Pattern CHEAP =
      Pattern.compile("(?=.{0,200}$)(?!(?:[^*]*+\\*){5})(?!(?:[^\\[]*+\\[){2}).*");

  private HostChoice() {}

  /** The store's spelling of a host's name. */
  static String find(Tables tables, String name) {
    return KnownHosts.find(tables, name).orElseThrow(() -> new CommandFailure(unknown(name)));
  }

  /**
   * The known hosts that a pattern matches, parted by commas. None gives an empty list, and says
   * why.
   */
  static @Nullable String filter(Invocation invocation, Tables tables, @Nullable String pattern) {
    if (pattern == null) {
      return null;
    }
    if (invocation.isRemote() && !CHEAP.matcher(pattern).matches()) {
      throw CommandFailure.usage(
          "the poller takes a host pattern of at most 200 characters, with at most four * and one [");
    }
    List<String> known =
        KnownHosts.find(tables, pattern)
            .map(List::of)
            .orElseGet(() -> hosts(invocation, tables, pattern));
    if (known.isEmpty()) {
      invocation.message(unknown(pattern));
    }
    return String.join(",", known);
  }

  /** The known hosts that names, globs, ranges and LSF's host groups stand for, in order. */
  static List<String> hosts(Invocation invocation, Tables tables, String pattern) {
    return KnownHosts.matching(tables, widened(invocation, tables, parse(pattern, HostGlob::of)));
  }

  /** The same for several patterns, each of which has to match a host. */
  static List<String> each(Invocation invocation, Tables tables, List<String> patterns) {
    Set<String> hosts = new TreeSet<>(NaturalOrder::compare);
    for (String pattern : patterns.stream().flatMap(typed -> parts(typed).stream()).toList()) {
      List<String> matching = hosts(invocation, tables, pattern);
      if (matching.isEmpty()) {
        throw new CommandFailure(
            "no known host matches '" + pattern + "'; `bhealth hosts` lists them");
      }
      hosts.addAll(matching);
    }
    return List.copyOf(hosts);
  }

  private static List<String> parts(String typed) {
    return HostGlob.split(parse(typed, HostGlob::of).toString());
  }

  /** The pattern with the hosts that it names in another way than they name themselves. */
  static HostGlob widened(Invocation invocation, Tables tables, HostGlob pattern) {
    Set<String> members =
        new TreeSet<>(members(invocation, tables, List.of(pattern)).widen(pattern).members());
    HostNames known = new HostNames(KnownHosts.all(tables));
    for (String word : pattern.words()) {
      known
          .find(word)
          .filter(host -> !pattern.matches(host))
          .map(HostNames::shortName)
          .ifPresent(members::add);
    }
    Stream.concat(
            KnownHosts.aliased(tables, pattern).stream(),
            KnownHosts.ofGuids(tables, pattern).stream())
        .filter(host -> !pattern.matches(host))
        .map(HostNames::shortName)
        .forEach(members::add);
    return pattern.with(members);
  }

  /** Asks LSF about any word that is no known host. Without an answer, the poller's last stands. */
  static HostMembers members(Invocation invocation, Tables tables, List<HostGlob> patterns) {
    Map<String, String> lsfNames = KnownHosts.lsfNames(tables);
    Set<String> words = HostGroups.possible(patterns, KnownHosts.all(tables));
    words.removeAll(lsfNames.values());
    words.removeIf(word -> TypedGuid.parse(word).isPresent());
    if (invocation.isRemote()) {
      return asLastKnown(tables, patterns, lsfNames);
    }
    try {
      Lsf lsf = new LsfCommands(invocation.config().lsf(), invocation.runner());
      return HostMembers.of(patterns, HostGroups.ask(lsf, words), lsfNames);
    } catch (LsfException | ConfigException e) {
      if (tables.facts().find(Facts.Fact.LSF_ANSWERED).isPresent()) {
        invocation.message(
            "cannot ask LSF whether "
                + String.join(" or ", words)
                + " is a host group: "
                + e.getMessage());
      }
      return asLastKnown(tables, patterns, lsfNames);
    }
  }

  private static HostMembers asLastKnown(
      Tables tables, List<HostGlob> patterns, Map<String, String> lsfNames) {
    Map<String, List<String>> known =
        new TreeMap<>(HostMembers.of(patterns, Map.of(), lsfNames).byPattern());
    known.putAll(StoredMembers.read(tables).byPattern());
    return new HostMembers(known);
  }

  private static String unknown(String name) {
    return TypedGuid.parse(name).isPresent()
        ? "no known host has the GUID '"
            + name
            + "', or several do; a node's GUID is known only from sweeps"
        : "no known host is named '" + name + "', or several are; `bhealth hosts` lists them";
  }

  /** For the commands that have always read {@code [10-12]} as a set of characters too. */
  static HostGlob glob(String pattern) {
    return parse(pattern, HostGlob::new);
  }

  private static HostGlob parse(String typed, Function<String, HostGlob> compiler) {
    String pattern = typed.strip().replaceAll(" *, *", ",");
    try {
      if (HostGlob.split(pattern).isEmpty()
          || pattern.contains(" ")
          || !typed.equals(Words.printable(typed))) {
        throw new IllegalArgumentException("no host has such a name");
      }
      return compiler.apply(pattern);
    } catch (IllegalArgumentException e) {
      throw CommandFailure.usage(
          "'"
              + typed
              + "' is not a host pattern; write one such as n01, 'gpu*', n01,n17 or 'gpu[001-016,020]'");
    }
  }
}
