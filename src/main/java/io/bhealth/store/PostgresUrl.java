package io.bhealth.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Where a PostgreSQL store is. The URL may hold a password, so it is never shown whole. */
final class PostgresUrl {
  /** The driver logs a URL that it cannot parse. Held here, since loggers are weakly referenced. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  private static final int CONNECT_SECONDS = 5;
  private static final int LOGIN_SECONDS = 15;

  static {
    DRIVER_LOG.setLevel(Level.OFF);
  }

  private final String url;
  private final String name;

  PostgresUrl(String url) {
    this.url = url;
    this.name = Store.nameOf(url);
    if (!url.startsWith("jdbc:postgresql:") || !url.startsWith(name)) {
      throw malformed();
    }
  }

  String name() {
    return name;
  }

  /**
   * Reads the password file afresh. These settings win over the URL's.
   *
   * @param patience how long to wait for any one answer
   */
  DataSource source(Duration patience) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setApplicationName("bhealth");
    source.setTargetServerType("primary");
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(LOGIN_SECONDS);
    source.setSocketTimeout((int) patience.toSeconds());
    source.setTcpKeepAlive(true);
    // A server's detail can quote a whole row.
    source.setLogServerErrorDetail(false);
    try {
      source.setUrl(url);
    } catch (IllegalArgumentException quotesTheUrl) {
      throw malformed();
    }
    return source;
  }

  /** It has no cause, since the driver's messages can quote the URL. */
  StoreException failure(String doing, Exception e) {
    Throwable cause = e;
    while (!(cause instanceof SQLException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String said = String.valueOf(cause.getMessage()).replaceAll("jdbc:postgresql:\\S*", "the URL");
    StoreException failure =
        new StoreException(
            "cannot " + doing + " the store " + name + ": " + said.replaceAll("\\s+", " "), null);
    failure.setStackTrace(e.getStackTrace());
    return failure;
  }

  private static StoreException malformed() {
    return new StoreException(
        "the store's URL must be like jdbc:postgresql://HOST:5432/DATABASE?user=NAME, with the password in ~/.pgpass",
        null);
  }
}
