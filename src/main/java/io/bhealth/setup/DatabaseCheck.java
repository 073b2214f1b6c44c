package io.bhealth.setup;

import io.bhealth.store.ServerFacts;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.util.Locale;

/** Checks that the poller can keep its store in a PostgreSQL database. */
final class DatabaseCheck {
  private DatabaseCheck() {}

  static Result of(String location) {
    String name = Store.nameOf(location);
    ServerFacts server;
    try {
      server = ServerFacts.of(location);
    } catch (StoreException e) {
      return Result.fail(
          String.valueOf(e.getMessage()),
          "check the URL, the server's pg_hba.conf and ~/.pgpass, and run doctor as the poller's account");
    }
    if (!server.mayWrite()) {
      return Result.fail(
          "the role " + server.role() + " may not make or change tables in " + name,
          "the poller's role must own the database and its tables: createdb -O ROLE");
    }
    String state = "has this version's schema";
    try {
      Store.open(location).close();
    } catch (StoreException e) {
      if (!e.isMissing()) {
        return Result.fail(
            String.valueOf(e.getMessage()), "then see what bhealth poll --once says of it");
      }
      state = "is ready for the poller to make its tables";
    }
    if (location.toLowerCase(Locale.ROOT).contains("password=")) {
      return Result.warn(
          "the store's URL holds a password, and every user can read the configuration",
          "change the password, and keep the new one in the poller's ~/.pgpass, mode 0600");
    }
    if (!server.durable()) {
      return Result.warn(
          "a crash of " + name + " can lose records that have already left the spool",
          "turn on fsync and synchronous_commit");
    }
    return Result.ok(name + ", on PostgreSQL " + server.version() + ", " + state);
  }
}
