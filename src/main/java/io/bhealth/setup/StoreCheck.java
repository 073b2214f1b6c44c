package io.bhealth.setup;

import io.bhealth.config.Judges;
import io.bhealth.evaluator.HostFindings;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.store.Tables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that the poller can keep its store, and that this version can read it. */
final class StoreCheck {
  private static final int MOST_NAMED = 10;

  private StoreCheck() {}

  static Result store(Site site) {
    Result usable = usable(site);
    return usable.status() == Result.Status.FAIL ? usable : damage(site).orElse(usable);
  }

  /** Judges every host, since a row may have been damaged after the poller last read it. */
  private static Optional<Result> damage(Site site) {
    List<String> problems;
    try (Store store = Store.open(site.config().store())) {
      problems = store.read(tables -> unjudged(tables, site));
    } catch (StoreException notMadeOrNotReadable) {
      return Optional.empty();
    }
    return problems.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Result.fail(
                String.join("\n", problems.subList(0, Math.min(MOST_NAMED, problems.size())))
                    + (problems.size() > MOST_NAMED
                        ? "\nand " + (problems.size() - MOST_NAMED) + " more"
                        : ""),
                "these show as unknown, and nothing else is affected. A host mends as its damaged rows age; check the store's disk, or restore a backup"));
  }

  private static List<String> unjudged(Tables tables, Site site) {
    List<String> problems = new ArrayList<>();
    new HostFindings(tables, Judges.ofHosts(site.config()), site.clock().instant())
        .judge(tables.hosts().all(), (evidence, health) -> {})
        .forEach(
            (name, host) -> {
              if (!host.known()) {
                problems.add(
                    name + " cannot be judged: " + host.health().findings().get(0).message());
              }
            });
    tables
        .judgements()
        .unjudgedJobs()
        .forEach(job -> problems.add("job " + job + " cannot be judged"));
    return problems;
  }

  private static Result usable(Site site) {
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
