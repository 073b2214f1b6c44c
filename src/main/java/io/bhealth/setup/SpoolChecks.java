package io.bhealth.setup;

import io.bhealth.config.NamedHosts;
import io.bhealth.config.Policy;
import io.bhealth.model.FileProblems;
import io.bhealth.model.Notice;
import io.bhealth.model.Words;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Checks of the spool, and of what it tells about the poller and the clocks. */
final class SpoolChecks {
  private static final Duration TOLERATED_SKEW = Duration.ofSeconds(30);

  private SpoolChecks() {}

  static Result roundTrip(Site site) throws IOException {
    Path directory = site.config().spoolDir();
    String name = Shell.word(directory);
    String open = "chmod 0777 " + name + ", on a file system that is mounted read-write";
    if (!Files.isDirectory(directory)) {
      return Result.fail(
          "the spool " + directory + " does not exist, or cannot be reached",
          "mount its file system, or make it: mkdir -m 0777 " + name);
    }
    int mode = Modes.of(directory);
    // Root passes any mode on a local disk, which says nothing of root on another host.
    if ((mode & 0222) == 0) {
      return Result.fail("the spool " + directory + " is not writable by anyone", open);
    }
    if (site.is(Role.MANAGEMENT) && site.mayNot(site.pollerUser(), "-w", directory)) {
      return Result.fail(
          "the spool "
              + directory
              + " is not writable by the poller's account, "
              + site.pollerUser(),
          open);
    }
    if ((mode & Modes.STICKY) != 0) {
      return Result.fail(
          "the spool "
              + directory
              + " is sticky, which keeps the poller from removing others' files",
          "chmod -t " + name);
    }
    Optional<Spool> spool = site.spool();
    if (spool.isEmpty()) {
      return Result.unknown(directory + " is there, but a round trip needs the key", null);
    }
    try {
      spool.get().probe();
    } catch (IOException e) {
      return Result.fail(FileProblems.describe(e), open + " and has room");
    }
    if ((mode & 0007) != 0007) {
      return Result.warn(
          "the spool works from here, but is not writable by all, as NFS root_squash needs",
          "chmod 0777 " + name);
    }
    return Result.ok(
        "a signed file went to "
            + directory
            + " and back ("
            + Disks.sharedType(directory).orElse("this host's own disk")
            + ")");
  }

  static Result notice(Site site, Optional<Notice> notice) {
    if (site.key().isEmpty()) {
      return Result.unknown("needs the key", null);
    }
    String start = "on the management host: systemctl status bhealth-poll";
    if (notice.isEmpty()) {
      return site.spool()
          .flatMap(Spool::noticeProblem)
          .map(problem -> Result.warn("the poller's policy message is unusable: " + problem, start))
          .orElse(
              Result.warn(
                  site.spool().isEmpty()
                      ? "no poller has sent a policy message"
                      : "no poller has written a policy message to this spool yet",
                  start));
    }
    Instant now = site.clock().instant();
    Duration age = Duration.between(notice.get().written(), now);
    if (!notice.get().isFreshAt(now)) {
      return Result.fail(
          "the poller's policy message is "
              + Words.duration(age)
              + " old: it has stopped, or cannot reach LSF",
          start);
    }
    return Result.ok(
        "the poller wrote it " + Words.duration(age.isNegative() ? Duration.ZERO : age) + " ago");
  }

  static Result gate(Site site, Optional<Notice> notice) {
    String named = notice.map(Notice::policy).orElse(null);
    if (named == null) {
      return Result.unknown(
          notice.isEmpty()
              ? "needs the poller's policy message"
              : "the poller's policy message names no rules",
          null);
    }
    String own = Policy.gateHashOf(NamedHosts.with(site.config(), notice.orElseThrow().members()));
    return named.equals(own)
        ? Result.ok("this host has the poller's link rules and limits, " + own)
        : Result.warn(
            "this host refuses no job: its link rules and limits are "
                + own
                + ", and the poller's are "
                + named,
            "give both the same links, limits and host.exclude_devices");
  }

  static Result clock(Site site, DeliveryChecks delivery) {
    String remedy = "keep every host and the file server in step with NTP";
    Duration apart = delivery.pollerAhead().map(Duration::abs).orElse(null);
    if (apart != null) {
      String message = Words.duration(apart) + " from the poller's clock";
      return apart.compareTo(TOLERATED_SKEW) > 0
          ? Result.warn(message, remedy)
          : Result.ok(message);
    }
    Optional<Duration> behindPoller =
        site.spool()
            .flatMap(Spool::readNotice)
            .map(notice -> Duration.between(site.clock().instant(), notice.written()))
            .filter(lead -> lead.compareTo(TOLERATED_SKEW) > 0);
    if (behindPoller.isPresent()) {
      return Result.warn(
          "this host's clock is at least "
              + Words.duration(behindPoller.get())
              + " behind the poller's",
          remedy);
    }
    if (site.config().spool().flatMap(Disks::sharedType).isEmpty()) {
      return Result.skipped("the spool is on no file server whose clock could be compared");
    }
    try {
      Path probe = Files.createTempFile(site.config().spoolDir(), ".bhealth-clock-", "");
      Instant stamped = Files.getLastModifiedTime(probe).toInstant();
      Duration skew = Duration.between(stamped, site.clock().instant()).abs();
      Files.delete(probe);
      String message = Words.duration(skew) + " from the time that the spool gave a new file";
      return skew.compareTo(TOLERATED_SKEW) > 0 ? Result.warn(message, remedy) : Result.ok(message);
    } catch (IOException e) {
      return Result.unknown("needs a writable spool", null);
    }
  }
}
