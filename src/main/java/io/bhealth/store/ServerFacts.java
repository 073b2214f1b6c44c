package io.bhealth.store;

import io.bhealth.store.Database.Access;

/**
 * What a PostgreSQL server says of itself and of the role that connects.
 *
 * @param mayWrite whether the role may make tables, and change those that are there
 * @param durable whether a commit is on disk when it returns
 */
public record ServerFacts(String version, String role, boolean mayWrite, boolean durable) {
  /** Changes nothing, and needs no store to have been made. */
  public static ServerFacts of(String location) {
    Database database = new PostgresDatabase(new PostgresUrl(location));
    try {
      Sql sql = database.begin(Access.READ);
      return sql.one(
          """
              SELECT split_part(current_setting('server_version'), ' ', 1), current_user,
                has_schema_privilege(current_schema(), 'CREATE') AND NOT EXISTS (
                  SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND NOT pg_has_role(tableowner, 'USAGE')),
                current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'
              """,
          row ->
              new ServerFacts(
                  row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)));

    } finally {
      database.close();
    }
  }
}
