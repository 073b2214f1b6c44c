package io.bhealth.store;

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
  Sql begin(Access access);

  void commit();

  void rollBack();

  /** A further connection to the same store, which neither owns it nor leads. */
  Database another();

  /** Applies the migrations that are missing. */
  void migrate();

  /** Throws if this connection had the lead and has lost it. Any thread may call it. */
  default void confirmLead() {}

  void close();

  default StoreException failure(Exception e) {
    return new StoreException("cannot use the store " + name() + ": " + e, e);
  }
}
