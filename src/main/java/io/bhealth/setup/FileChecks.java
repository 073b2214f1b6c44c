package io.bhealth.setup;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks of the files that root runs or trusts. */
final class FileChecks {
  private static final List<String> HOOKS = List.of("lsf-hooks/pre-exec", "lsf-hooks/post-exec");

  private static final long ROOM_FOR_A_SAMPLE = 100_000;

  private FileChecks() {}

  static Result config(Site site) throws IOException {
    Optional<Result> open = openToOthers(site.configFile(), "choose what the hooks run as root");
    return open.orElse(
        Result.ok(site.configFile() + " is valid; mode: " + site.config().closing().mode()));
  }

  static Result stateDir(Site site) throws IOException {
    Path directory = site.config().host().stateDir();
    Optional<String> shared = Disks.sharedType(directory);
    if (shared.isPresent()) {
      return Result.fail(
          directory + " is on " + shared.get() + ", where hosts would mix their totals",
          "set host.state_dir to a directory on each host's own disk");
    }
    Path existing = Disks.nearestExisting(directory);
    if (!Files.isDirectory(existing)) {
      return Result.fail(
          existing + " is not a directory", "move it away, or change host.state_dir");
    }
    FileStore disk = Files.getFileStore(existing);
    if (disk.isReadOnly() || (site.machine().isRoot() && !Files.isWritable(existing))) {
      return Result.fail(
          existing + " is not writable", "set host.state_dir to a writable, local directory");
    }
    // A file system with no fixed size, such as ramfs, gives 0 for both.
    if (disk.getTotalSpace() > 0 && disk.getUnallocatedSpace() < ROOM_FOR_A_SAMPLE) {
      return Result.fail(
          existing + " is on a full disk, so no sample can be saved", "make room there");
    }
    if (!existing.equals(directory)) {
      return Result.unknown(
          directory + " does not exist yet",
          "the first sample makes it: run bhealth sample as root");
    }
    return openToOthers(directory, "forge this host's counters")
        .orElse(
            Result.ok(
                directory + " is local, and belongs to " + Files.getOwner(directory).getName()));
  }

  static Result hooks(Site site) throws IOException {
    Path home = site.machine().home();
    List<String> programs = new ArrayList<>(HOOKS);
    programs.add("libexec/bhealth-hook");
    for (String name : programs) {
      Path program = home.resolve(name);
      if (!Machine.isProgram(program)) {
        return Result.fail(
            program + " is missing or not executable",
            "unpack the tarball again, on a file system that is not mounted noexec");
      }
    }
    for (String directory : List.of("lsf-hooks", "libexec", "bin", "lib")) {
      try (Stream<Path> files = Files.list(home.resolve(directory))) {
        for (Path file : files.toList()) {
          Optional<Result> open = openToOthers(file, "run code as root");
          if (open.isPresent()) {
            return open.get();
          }
        }
      }
    }
    for (String name : HOOKS) {
      if (site.mayNot(site.jobUser(), "-x", home.resolve(name))) {
        return Result.fail(
            "the account "
                + site.jobUser()
                + " cannot run "
                + home.resolve(name)
                + ", so jobs would go unmeasured",
            "let everyone read and enter " + home + " and the directories above it");
      }
    }
    return Result.ok("executable, and only their owner can change " + home);
  }

  private static Optional<Result> openToOthers(Path file, String danger) throws IOException {
    return Modes.openToOthers(file)
        .map(
            open ->
                Result.fail(
                    open + " is writable by others, who could " + danger,
                    "chmod go-w " + Shell.word(open)));
  }
}
