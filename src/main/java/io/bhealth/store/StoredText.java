package io.bhealth.store;

import java.sql.Types;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;

/** PostgreSQL's text cannot hold NUL, so both stores keep and seek U+FFFD in its place. */
final class StoredText extends AbstractArgumentFactory<String> {
  private StoredText() {
    super(Types.VARCHAR);
  }

  static Jdbi on(Jdbi jdbi) {
    return jdbi.registerArgument(new StoredText());
  }

  static String of(String text) {
    return text.replace('\0', '\uFFFD');
  }

  @Override
  protected Argument build(String value, ConfigRegistry config) {
    return (position, statement, context) -> statement.setString(position, of(value));
  }
}
