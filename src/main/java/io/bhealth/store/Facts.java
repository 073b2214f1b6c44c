package io.bhealth.store;

import io.bhealth.model.Labels;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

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

  private final Handle handle;

  Facts(Handle handle) {
    this.handle = handle;
  }

  public void put(Fact fact, String value) {
    handle.execute(
        "INSERT INTO fact VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        Labels.of(fact),
        value);
  }

  public Optional<String> find(Fact fact) {
    return Sql.find(
        handle, "SELECT value FROM fact WHERE name = ?", row -> row.getString(1), Labels.of(fact));
  }
}
