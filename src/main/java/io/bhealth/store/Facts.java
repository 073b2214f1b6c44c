package io.bhealth.store;

import java.util.Optional;

/** Single values that the poller leaves for queries. */
public final class Facts {
  /** What can be known. */
  public enum Fact {
    /** How many spool files have ever been set aside. */
    REJECTIONS,
    /** The cluster's name, from {@code lsid}. */
    CLUSTER,
    /** When {@code bhosts} last answered, as an ISO instant. */
    LSF_ANSWERED,
    /** The hosts that {@code bhosts} lists and that have sent no record, separated by blanks. */
    UNHEARD_HOSTS,
    /** What the leading poller runs with, as JSON. */
    POLLER
  }

  private final Sql sql;

  Facts(Sql sql) {
    this.sql = sql;
  }

  public void put(Fact fact, String value) {
    sql.execute(
        "INSERT INTO fact VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        fact,
        value);
  }

  public Optional<String> find(Fact fact) {
    return sql.find("SELECT value FROM fact WHERE name = ?", Sql.TEXT, fact);
  }
}
