package io.bhealth.store;

import org.jdbi.v3.core.Handle;

/**
 * One connection, and all that differs between SQLite and PostgreSQL. It need not be threadsafe.
 */
interface Database {
  /** What a transaction may do. Writers take turns, across all processes. */
  enum Access {
    READ,
    WRITE
  }

  /** For messages: it holds no password. */
  String name();

  /** Starts a transaction, and returns the connection that it runs on. */
  Handle begin(Access access);

  void commit();

  void rollBack();

  /** Applies the migrations that are missing. */
  void migrate();

  /** Throws if this connection had the lead and has lost it. Any thread may call it. */
  default void confirmLead() {}

  void close();

  default StoreException failure(Exception e) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    return new StoreException("cannot use the store " + name() + ": " + cause, e);
  }
}
