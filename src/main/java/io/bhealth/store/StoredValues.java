package io.bhealth.store;

import java.lang.reflect.Type;
import java.sql.Types;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.config.ConfigRegistry;

/**
 * Binds the few types that the store has. JDBI would otherwise try all of its own for every
 * statement, which costs more than SQLite takes to run most.
 */
final class StoredValues implements ArgumentFactory.Preparable {
  private StoredValues() {}

  static Jdbi on(Jdbi jdbi) {
    return jdbi.registerArgument(new StoredValues());
  }

  /** PostgreSQL's text cannot hold NUL, so both stores keep and seek U+FFFD in its place. */
  static String text(String text) {
    return text.replace('\0', '\uFFFD');
  }

  @Override
  public Optional<Function<Object, Argument>> prepare(Type type, ConfigRegistry config) {
    if (type == String.class) {
      return binding(Types.VARCHAR);
    } else if (type == Long.class || type == long.class) {
      return binding(Types.BIGINT);
    } else if (type == Integer.class || type == int.class) {
      return binding(Types.INTEGER);
    }
    return type == byte[].class ? binding(Types.VARBINARY) : Optional.empty();
  }

  private static Optional<Function<Object, Argument>> binding(int sqlType) {
    return Optional.of(
        value ->
            (position, statement, context) -> {
              if (value == null) {
                statement.setNull(position, sqlType);
              } else {
                statement.setObject(position, value instanceof String text ? text(text) : value);
              }
            });
  }
}
