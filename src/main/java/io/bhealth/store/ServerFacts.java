package io.bhealth.store;

import io.bhealth.store.Database.Access;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/**
 * What a PostgreSQL server says of itself and of the role that connects.
 *
 * @param mayWrite whether the role may make tables, and change those that are there
 * @param durable whether a commit is on disk when it returns
 */
public record ServerFacts(String version, String role, boolean mayWrite, boolean durable) {
  /** Changes nothing, and needs no store to have been made. */
  public static ServerFacts of(String location) {
    Database database = new PostgresDatabase(location);
    try {
      Handle handle = database.begin(Access.READ);
      return handle
          .select(
              """
              SELECT split_part(current_setting('server_version'), ' ', 1), current_user,
                has_schema_privilege(current_schema(), 'CREATE') AND NOT EXISTS (
                  SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND NOT pg_has_role(tableowner, 'USAGE')),
                current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'
              """)
          .map(
              (row, unused) ->
                  new ServerFacts(
                      row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)))
          .one();
    } catch (JdbiException e) {
      throw database.failure(e);
    } finally {
      database.close();
    }
  }
}
