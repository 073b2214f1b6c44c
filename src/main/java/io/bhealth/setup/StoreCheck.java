package io.bhealth.setup;

import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Checks that the poller can keep its store, and that this version can read it. */
final class StoreCheck {
  private StoreCheck() {}

  static Result store(Site site) {
    String location = site.config().store();
    if (Store.isUrl(location)) {
      return DatabaseCheck.of(location);
    }
    Path file = Path.of(location);
    Path directory = Site.storeDirectory(site.config());
    String poller = site.pollerUser();
    Optional<String> shared = Disks.sharedType(directory);
    if (shared.isPresent()) {
      return Result.fail(
          file + " is on " + shared.get() + ", where SQLite's locks cannot be trusted",
          "set store to a file on this host's own disk");
    }
    Path existing = Disks.nearestExisting(directory);
    Optional<Boolean> writable = site.may(poller, "-w", existing);
    if (!Files.isDirectory(existing) || !writable.orElse(true)) {
      return Result.fail(
          "the poller's account, " + poller + ", cannot write in " + directory,
          "give the store a directory of its own: install -d -o " + poller + " DIRECTORY");
    }
    if (!Files.exists(file)) {
      return writable.isPresent()
          ? Result.ok(poller + " can make " + file + ", on a local disk")
          : Result.unknown(file + " does not exist yet", "run doctor as " + poller + " or as root");
    }
    if (site.mayNot(poller, "-w", file)) {
      return Result.fail(
          "the poller's account, " + poller + ", cannot write " + file,
          "chown " + poller + " " + Shell.word(file) + "*");
    }
    return Files.isReadable(file)
        ? schema(location)
        : Result.unknown("cannot read " + file, "run doctor as " + poller + " or as root");
  }

  private static Result schema(String location) {
    try {
      Store.open(location).close();
      return Result.ok(location + " has this version's schema");
    } catch (StoreException e) {
      return Result.fail(
          String.valueOf(e.getMessage()), "then see what bhealth poll --once says of it");
    }
  }
}
