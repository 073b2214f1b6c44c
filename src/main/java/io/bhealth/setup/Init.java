package io.bhealth.setup;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Internal;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * Makes a set-up: the configuration, the key, the directories, and the lines for LSF, sudo and
 * systemd. It replaces no file, and changes no directory that was there before.
 */
public final class Init {
  private static final List<String> UNIT_DIRECTORIES =
      List.of("/usr/lib/systemd/system", "/usr/local/lib/systemd/system");

  private final Layout layout;
  private final Machine machine;
  private final Ways ways;

  /** For a site whose records go by the spool alone. */
  public Init(Layout layout, Machine machine) {
    this(layout, machine, Ways.SPOOL_ALONE);
  }

  @Internal
  public Init(Layout layout, Machine machine, Ways ways) {
    this.ways = ways;
    this.layout = layout;
    this.machine = machine;
  }

  /** Returns what is left for the administrator to do. */
  public String run() throws IOException, SetupException {
    Site shipped =
        Site.of(
            ConfigFile.defaults(),
            layout.configFile(),
            machine,
            new Site.Given(Set.of(Role.MANAGEMENT), layout.pollerUser(), null),
            new ProcessRunner(),
            Clock.systemUTC());
    return run(SweepProspect.of(shipped, SweepProspect.DEVICES));
  }

  String run(SweepProspect prospect) throws IOException, SetupException {
    SweepProspect sweeps = prospect.in(layout);
    Snippet.requireQuotable(machine.home());
    Snippet.requireQuotable(layout.directory());
    Dialect dialect = layout.lsf().dialect(new ProcessRunner()).orElse(null);
    Map<Snippet, String> snippets = snippets(Objects.requireNonNullElse(dialect, Dialect.IBM));
    Map<Path, String> files = new LinkedHashMap<>();
    files.put(layout.configFile(), ConfigTemplate.fill(machine.home(), layout, ways, sweeps.way()));
    if (sweeps.way() == SweepProspect.Way.SUDO) {
      files.put(layout.sweepRule(), sweepRule());
    }
    boolean unitsInstalled = isInstalled(Snippet.SAMPLE_SERVICE, snippets);
    if (unitsInstalled) {
      // Copies in /etc/systemd/system would hide the units that later upgrades bring.
      snippets.keySet().retainAll(Set.of(Snippet.QUEUES, Snippet.SUDOERS));
      files.put(layout.pollerDropIn(), "[Service]\n" + accountLines() + "\n");
    }
    snippets.forEach(
        (snippet, text) -> files.put(layout.directory().resolve(snippet.fileName()), text));
    refuseConflicts(files.keySet());

    makeDirectory(layout.directory());
    if (ways.spool()) {
      makeDirectory(requireNonNull(layout.spool().getParent()));
      Spool.createDirectory(layout.spool());
    }
    boolean storeDirectoryIsOurs = makeStoreDirectory();
    if (layout.trial()) {
      makeDirectory(layout.stateDir());
    }
    boolean keyKept = Files.exists(layout.keyFile());
    if (!keyKept) {
      SiteKey.create(layout.keyFile());
      giveToPoller(layout.keyFile());
    }
    for (Map.Entry<Path, String> file : files.entrySet()) {
      Files.writeString(file.getKey(), file.getValue(), StandardOpenOption.CREATE_NEW);
      Files.setPosixFilePermissions(file.getKey(), PosixFilePermissions.fromString("rw-r--r--"));
    }
    return new Instructions(layout, machine, ways, snippets, unitsInstalled, sweeps, dialect)
        .write(keyKept, storeDirectoryIsOurs);
  }

  private Map<Snippet, String> snippets(Dialect dialect) throws IOException {
    Map<Snippet, String> snippets = new EnumMap<>(Snippet.class);
    for (Snippet snippet : Snippet.values()) {
      String text = snippet.render(machine.home(), layout.configFile());
      snippets.put(
          snippet,
          switch (snippet) {
            case POLL_SERVICE -> text.replace("User=lsfadmin", accountLines());
            case QUEUES -> Hook.rekey(text, dialect);
            default -> text;
          });
    }
    return snippets;
  }

  /** Whether a package or the install script gave this host the unit, for these very paths. */
  private static boolean isInstalled(Snippet unit, Map<Snippet, String> snippets)
      throws IOException {
    for (String directory : UNIT_DIRECTORIES) {
      Path file = Path.of(directory, unit.fileName());
      if (Files.isReadable(file) && Files.readString(file).equals(snippets.get(unit))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The shipped rule for this account. Scheduled sweeps clear nothing, so it allows no clearing.
   */
  private String sweepRule() throws IOException {
    String account = '"' + layout.pollerUser().replaceAll("[\"\\\\]", "\\\\$0") + '"';
    return Files.readString(machine.home().resolve("config/sudoers-sweep"))
        .replaceFirst(
            "(?m)^lsfadmin .*$",
            Matcher.quoteReplacement(
                "# Add BHEALTH_CLEAR to clear counters, and BHEALTH_SUBNETS for sweep.subnets.\n"
                    + account
                    + " ALL = (root) NOPASSWD: BHEALTH_SWEEP"));
  }

  private String accountLines() {
    String lines = "User=" + layout.pollerUser();
    if (layout.lsf().profile() == null && layout.lsf().confDir() != null) {
      lines += "\nEnvironment=" + Shell.word("LSF_ENVDIR=" + layout.lsf().confDir());
    }
    return lines;
  }

  private void refuseConflicts(Set<Path> files) throws IOException, SetupException {
    for (Path file : files) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new SetupException(
            file + " exists, and init overwrites nothing: move it away, or name another directory");
      }
    }
    if (Files.isDirectory(layout.store())) {
      throw new SetupException("--store names a file, such as " + layout.store() + "/bhealth.db");
    }
    for (Path own : List.of(layout.directory(), layout.store(), layout.stateDir())) {
      if (own.startsWith(layout.spool())) {
        throw new SetupException(
            own
                + " is inside the spool, where anyone may write: give the spool a directory of its own");
      }
    }
    if (Files.exists(layout.keyFile())) {
      SiteKey.read(layout.keyFile());
    }
  }

  /** False if it is a directory with other uses, whose owner is not ours to set. */
  private boolean makeStoreDirectory() throws IOException {
    Path directory = layout.storeDirectory();
    if (Files.exists(directory)) {
      return directory.endsWith("bhealth");
    }
    if (Files.isWritable(Disks.nearestExisting(directory))) {
      makeDirectory(directory);
      giveToPoller(directory);
    }
    return true;
  }

  private void giveToPoller(Path path) throws IOException {
    if (machine.isRoot()) {
      Files.setOwner(path, Machine.account(layout.pollerUser()).orElseThrow());
    }
  }

  /** Whatever the umask: jobs' owners and the poller have to pass through. */
  private static void makeDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      makeDirectory(requireNonNull(directory.getParent()));
      Files.createDirectory(directory);
      Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }
}
