package io.bhealth.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Looks into a database behind the store's back. */
public final class Jdbc {
  private Jdbc() {}

  /** Runs a statement on a connection of its own, and gives its rows if it has any. */
  public static List<Object[]> run(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<Object[]> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet result = statement.getResultSet(); result.next(); ) {
          Object[] row = new Object[result.getMetaData().getColumnCount()];
          for (int i = 0; i < row.length; i++) {
            row[i] = result.getObject(i + 1);
          }
          rows.add(row);
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static List<String> column(String url, String query) {
    return run(url, query).stream().map(row -> Objects.toString(row[0], null)).toList();
  }
}
