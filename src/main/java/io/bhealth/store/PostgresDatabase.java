package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.store.Database.Access;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A store in PostgreSQL. It connects when first used and again after a restart, unless it has a
 * lease: then it uses that session and no other.
 */
final class PostgresDatabase implements Database {
  private final PostgresUrl url;
  private final @Nullable Lease lease;
  private @Nullable PostgresSession session;
  private boolean closed;

  PostgresDatabase(PostgresUrl url) {
    this.url = url;
    this.lease = null;
  }

  PostgresDatabase(Lease lease) {
    this.url = lease.url();
    this.lease = lease;
  }

  @Override
  public String name() {
    return url.name();
  }

  @Override
  public Sql begin(Access access) {
    try {
      if (lease != null) {
        session = lease.session();
        return session.begin(access);
      }
      if (closed) {
        throw new SQLException("it has been closed");
      }
      if (session != null) {
        try {
          return session.begin(access);
        } catch (SQLException e) {
          if (!session.isClosed()) {
            throw e;
          }
        }
      }
      session = new PostgresSession(url, PostgresSession.STATEMENT);
      return session.begin(access);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void commit() {
    end(true);
  }

  @Override
  public void rollBack() {
    end(false);
  }

  @Override
  public Database another() {
    return new PostgresDatabase(url);
  }

  @Override
  public void migrate() {
    int version;
    Sql sql = begin(Access.READ);
    try {
      version = Schema.versionOf(sql);
    } finally {
      rollBack();
    }
    if (version < Schema.VERSION) {
      Schema.Migrations.applyToPostgres(url);
    }
  }

  @Override
  public void confirmLead() {
    if (lease != null) {
      lease.confirm();
    }
  }

  @Override
  public void close() {
    closed = true;
    if (lease != null) {
      lease.close();
    } else if (session != null) {
      session.close();
    }
  }

  @Override
  public StoreException failure(Exception e) {
    return url.failure("use", e);
  }

  private void end(boolean commit) {
    try {
      requireNonNull(session).end(commit);
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
