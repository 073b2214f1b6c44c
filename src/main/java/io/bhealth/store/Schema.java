package io.bhealth.store;

import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;

/** The store's version, and the migrations that reach it. */
final class Schema {
  static final int VERSION = 9;

  private Schema() {}

  /** The last migration applied; 0 for an empty database. */
  static int versionOf(Handle handle) {
    boolean migrated =
        handle
            .select("SELECT 1 FROM sqlite_master WHERE name = 'flyway_schema_history'")
            .mapTo(int.class)
            .findOne()
            .isPresent();
    return !migrated
        ? 0
        : handle
            .select(
                "SELECT COALESCE(MAX(CAST(version AS INTEGER)), 0) FROM flyway_schema_history WHERE success")
            .mapTo(int.class)
            .one();
  }

  /** Kept in a class of its own, so that queries never load Flyway. */
  static final class Migrations {
    private Migrations() {}

    static void apply(DataSource source, String location) {
      try {
        Flyway.configure()
            .dataSource(source)
            .placeholders(Map.of("key", "INTEGER PRIMARY KEY", "bytes", "BLOB"))
            .load()
            .migrate();
      } catch (FlywayException e) {
        throw new StoreException("cannot upgrade the store " + location + ": " + e.getMessage(), e);
      }
    }
  }
}
