package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Keeps one connection's prepared statements. SQLite's driver keeps none, and preparing a statement
 * costs more than running it. One that is in use is never handed out again.
 */
final class StatementCache extends DefaultStatementBuilder {
  /** Lists of values make new texts without end, so the one unused for longest goes. */
  private static final int MOST_KEPT = 200;

  /** A pragma whose row nobody reads, or a BEGIN that found the store busy, would stay open. */
  private static final Pattern WORTH_KEEPING = Pattern.compile("SELECT|INSERT|UPDATE|DELETE");

  private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();
  private final IdentityHashMap<Statement, String> lent = new IdentityHashMap<>();

  @Override
  public PreparedStatement create(Connection connection, String sql, StatementContext context)
      throws SQLException {
    return lend(connection, sql);
  }

  PreparedStatement lend(Connection connection, String sql) throws SQLException {
    PreparedStatement statement = idle.remove(sql);
    if (statement == null) {
      // SQLite plans many statements anew whenever a bare parameter is bound. The sign is a no-op.
      statement = connection.prepareStatement(sql.replace("?", "+?"));
    }
    if (WORTH_KEEPING.matcher(sql).lookingAt()) {
      lent.put(statement, sql);
    }
    return statement;
  }

  @Override
  public void close(Connection connection, String template, Statement statement)
      throws SQLException {
    String sql = lent.remove(statement);
    if (sql == null
        || idle.containsKey(sql)
        || !(statement instanceof PreparedStatement prepared)
        || !reset(prepared)) {
      super.close(connection, template, statement);
      return;
    }
    idle.put(sql, prepared);
    if (idle.size() > MOST_KEPT) {
      requireNonNull(idle.remove(idle.keySet().iterator().next())).close();
    }
  }

  /** False for a statement that the driver has discarded, as it does after most errors. */
  private static boolean reset(PreparedStatement statement) {
    try {
      statement.clearParameters();
      return true;
    } catch (SQLException discarded) {
      return false;
    }
  }
}
