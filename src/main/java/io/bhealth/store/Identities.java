package io.bhealth.store;

import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.LsfJob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hosts' other names, and whether they are still there. */
@Internal
public final class Identities {
  private final Sql sql;
  private final Memo<String, List<HostIdentity>> byName;
  private @Nullable Map<String, List<String>> aliases;

  Identities(Sql sql) {
    this.sql = sql;
    this.byName =
        Memo.sorting(
            names ->
                sql.list(
                    "SELECT * FROM host_identity WHERE host IN (?) OR own_name IN (?)",
                    Identities::read,
                    names,
                    names),
            one -> Stream.of(one.host(), one.ownName()));
  }

  /** By host. One that no closing round has seen may be missing. */
  public Map<String, HostIdentity> all() {
    Map<String, HostIdentity> all = new HashMap<>();
    sql.list("SELECT * FROM host_identity", Identities::read)
        .forEach(one -> all.put(one.host(), one));
    return all;
  }

  /**
   * By the name that each host is kept under and by its own, as the last round that found it
   * listed.
   */
  public Map<String, String> lsfNames() {
    Map<String, String> names = new HashMap<>();
    sql.forEach(
        "SELECT host, own_name, lsf_name FROM host_identity WHERE lsf_name IS NOT NULL",
        row -> {
          names.put(row.getString(1), row.getString(3));
          names.putIfAbsent(row.getString(2), row.getString(3));
        });
    return names;
  }

  /** Of the hosts that are not simply here. */
  public Map<String, HostIdentity.Presence> absences() {
    return sql
        .list("SELECT * FROM host_identity WHERE presence <> 'here'", Identities::read)
        .stream()
        .collect(Collectors.toMap(HostIdentity::host, HostIdentity::presence));
  }

  public void readAhead(Stream<String> names) {
    byName.readAhead(names);
  }

  /** The host of that name, and those that report under it now. */
  public List<HostIdentity> named(String name) {
    return byName.get(name);
  }

  public Optional<HostIdentity> find(String host) {
    return named(host).stream().filter(one -> one.host().equals(host)).findFirst();
  }

  /** The hosts that have each name besides the one that they are kept under. */
  public Map<String, List<String>> aliases() {
    Map<String, List<String>> known = aliases;
    if (known == null) {
      known = new TreeMap<>();
      for (HostIdentity one :
          sql.list(
              "SELECT * FROM host_identity WHERE own_name <> host OR lsf_name <> host OR former_names <> '' ORDER BY host",
              Identities::read)) {
        for (String name : one.names().subList(1, one.names().size())) {
          known.computeIfAbsent(name, unused -> new ArrayList<>()).add(one.host());
        }
      }
      aliases = known;
    }
    return known;
  }

  /** The job with LSF's names of hosts replaced by those that they are kept under. */
  LsfJob translate(LsfJob job, Set<String> measured) {
    if (measured.containsAll(job.hosts().keySet())) {
      return job;
    }
    Map<String, Integer> hosts = new LinkedHashMap<>();
    HostNames spelled = new HostNames(measured);
    job.hosts()
        .forEach(
            (name, slots) -> {
              List<String> known =
                  spelled.find(name).isPresent()
                      ? List.of()
                      : aliases().getOrDefault(name, List.of());
              hosts.merge(
                  known.stream().filter(measured::contains).findFirst().orElse(name),
                  slots,
                  Integer::sum);
            });
    return new LsfJob(
        job.id(),
        job.user(),
        job.queue(),
        job.name(),
        job.status(),
        hosts,
        job.files(),
        job.length());
  }

  public void put(HostIdentity one) {
    sql.execute(
        """
        INSERT INTO host_identity VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (host) DO UPDATE SET own_name = excluded.own_name, former_names = excluded.former_names,
          lsf_name = excluded.lsf_name, presence = excluded.presence, unlisted_since = excluded.unlisted_since
        """,
        one.host(),
        one.ownName(),
        String.join(" ", one.formerNames()),
        one.lsfName(),
        one.presence(),
        one.since(),
        one.unlistedSince());
    if (one.presence().isGone()) {
      // Its links will never be seen to return, and no incident may wait for that.
      sql.execute(
          "UPDATE symptom SET ended = seen WHERE host = ? AND ended + 0 IS NULL", one.host());
    }
    one.names().forEach(byName::forget);
    aliases = null;
  }

  public void remove(String host) {
    sql.execute("DELETE FROM host_identity WHERE host = ?", host);
    byName.forgetAll();
    aliases = null;
  }

  /** A presence that cannot be read hides no host. */
  private static HostIdentity read(ResultSet row) throws SQLException {
    String presence = row.getString("presence");
    String former = row.getString("former_names");
    return new HostIdentity(
        row.getString("host"),
        row.getString("own_name"),
        former.isEmpty() ? List.of() : List.of(former.split(" ", -1)),
        row.getString("lsf_name"),
        Stream.of(HostIdentity.Presence.values())
            .filter(one -> Labels.of(one).equals(presence))
            .findFirst()
            .orElse(HostIdentity.Presence.HERE),
        Columns.time(row, "since"),
        Columns.timeOrNull(row, "unlisted_since"));
  }
}
