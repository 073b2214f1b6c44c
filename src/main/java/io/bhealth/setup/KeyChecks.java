package io.bhealth.setup;

import io.bhealth.model.Words;
import io.bhealth.spool.Rejection;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks that the site key is sound, and that this host has the same one as the others. */
final class KeyChecks {
  private static final int RECORDS_TO_TRY = 200;

  private KeyChecks() {}

  static Result file(Site site) throws IOException {
    Path file = site.config().keyFile();
    String poller = site.pollerUser();
    if (site.is(Role.MANAGEMENT) && Files.exists(file) && site.mayNot(poller, "-r", file)) {
      return Result.fail(
          "the poller's account, " + poller + ", cannot read " + file,
          "chown " + poller + " " + Shell.word(file) + ", and let it enter the directories above");
    }
    if (!site.machine().isRoot() && !Files.notExists(file) && !Files.isReadable(file)) {
      return Result.unknown(
          site.machine().user() + " cannot read " + file + ", and no ordinary user should",
          "run doctor as root to check it");
    }
    SiteKey key;
    try {
      key = SiteKey.read(file);
    } catch (IOException e) {
      return Result.fail(
          String.valueOf(e.getMessage()),
          "copy the key that bhealth init made to this host's own disk, with mode 0600");
    }
    if ((Modes.of(file) & 0002) != 0) {
      return Result.fail(file + " is writable by anyone", "chmod 600 " + Shell.word(file));
    }
    if ((Modes.of(file) & 0060) != 0) {
      return Result.warn(
          "everyone in the group of " + file + " can forge records",
          "chmod 600 " + Shell.word(file) + ", unless they are all administrators");
    }
    return Result.ok(file + " is private; its fingerprint is " + key.fingerprint());
  }

  static Result sameEverywhere(Site site) throws IOException {
    Optional<Spool> spool =
        site.spool().filter(unused -> Files.isReadable(site.config().spoolDir()));
    if (spool.isEmpty()) {
      return Result.unknown("needs the key and the spool", null);
    }
    String copy = "copy the management host's " + site.config().keyFile() + " to ";
    Optional<String> noticeProblem = spool.get().noticeProblem().filter(Spool::isAnotherKey);
    if (noticeProblem.isPresent()) {
      return Result.fail(
          "wrong key: the poller's policy message is " + noticeProblem.get(),
          copy + "this host; if the key was changed, restart the poller");
    }
    Spool.Inspection records = spool.get().inspect(RECORDS_TO_TRY);
    Optional<Rejection> waiting = withAnotherKey(records.unusable());
    if (waiting.isPresent()) {
      return Result.fail(
          "wrong key: the waiting record "
              + waiting.get().fileName()
              + " is "
              + waiting.get().reason(),
          copy + "every host; a record's name starts with its host's");
    }
    Optional<Rejection> setAside = withAnotherKey(records.setAside());
    if (setAside.isPresent()) {
      return Result.warn(
          "wrong key: the poller set aside "
              + setAside.get().fileName()
              + ", "
              + setAside.get().reason(),
          copy + "that host, then empty " + site.config().spoolDir().resolve("rejected"));
    }
    if (spool.get().readNotice().isPresent()) {
      return Result.ok("the poller's policy message is signed with this key");
    }
    return records.genuine() > 0
        ? Result.ok("this key signed " + Words.count(records.genuine(), "waiting record"))
        : Result.unknown(
            "the spool holds no policy message or record to compare the key with", null);
  }

  private static Optional<Rejection> withAnotherKey(List<Rejection> rejections) {
    return rejections.stream().filter(one -> Spool.isAnotherKey(one.reason())).findFirst();
  }
}
