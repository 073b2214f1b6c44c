package io.bhealth.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A simulated LSF: installs the scripts of {@code examples/stand-ins/lsf} in a folder, and plays
 * the scheduler and the administrators by writing their state. The folder goes on working without
 * it.
 */
public final class SimLsf {
  private static final String SCRIPTS = "examples/stand-ins/lsf";
  private static final Set<String> ONLY_ON_IBM = Set.of("lsclusters", "bapp", "bslots", "bpost");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss", Locale.US);

  private final Path dir;
  private final Dialect dialect;
  private final Map<String, String> conditions = new HashMap<>();
  private final Map<JobId, Job> jobs = new HashMap<>();

  private final Map<JobId, String> outputs = new HashMap<>();

  private record Job(String user, String queue, String name, String status, List<String> hosts) {
    Job with(String newStatus, List<String> newHosts) {
      return new Job(user, queue, name, newStatus, List.copyOf(newHosts));
    }
  }

  /** A cluster named {@code sim}, with no hosts yet, that the current user administers. */
  public SimLsf(Path dir, Dialect dialect) {
    this.dir = dir.toAbsolutePath();
    this.dialect = dialect;
    try (Stream<Path> scripts = Files.list(scripts())) {
      Files.createDirectories(binDir());
      Files.createDirectories(dir.resolve("faults"));
      Files.createDirectories(dir.resolve("etc"));
      for (Path script : scripts.toList()) {
        if (dialect == Dialect.LAVA && ONLY_ON_IBM.contains(script.getFileName().toString())) {
          continue;
        }
        Path copy = Files.copy(script, binDir().resolve(script.getFileName()));
        copy.toFile().setExecutable(true, false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List.of("hosts", "aliases", "groups", "events", "jobs", "applications", "calls")
        .forEach(table -> write(table, ""));
    write("dialect", dialect + "\n");
    write("user", System.getProperty("user.name") + "\n");
    write("queues", "normal\n");
    nameAdministrators("lsfadmin " + System.getProperty("user.name"));
  }

  /** Adds the queue if it is new. With an empty key, that is all. */
  public void setQueueHook(String queue, String key, String command) {
    append("queues", queue, key, command);
  }

  /** The same for an application profile. */
  public void setApplicationHook(String profile, String key, String command) {
    append("applications", profile, key, command);
  }

  /** The value for {@code lsf.bin_dir}. */
  public Path binDir() {
    return dir.resolve("bin");
  }

  public void addHost(String host) {
    setStatus(host, "ok");
  }

  /** Commands take the alias, and answer with the host's name. */
  public void addAlias(String alias, String host) {
    append("aliases", alias, host);
  }

  public void removeHost(String host) {
    conditions.remove(host);
    rewrite("hosts", lines("hosts").stream().filter(line -> !line.startsWith(host + "\t")));
  }

  /**
   * As Volclava does it: of all events, each standing closure is left, with its time and account
   * and without its comment. {@code bhosts -l} shows that until {@link #reconfigure}.
   */
  public void switchEventLog() {
    Map<String, String[]> last = new LinkedHashMap<>();
    lines("events").stream()
        .map(line -> line.split("\t", -1))
        .forEach(event -> last.put(event[1], event));
    rewrite(
        "events",
        last.values().stream()
            .filter(event -> event[2].equals("closed"))
            .map(
                event ->
                    String.join(
                        "\t",
                        event[0],
                        event[1],
                        event[2],
                        event[3],
                        event[4],
                        "",
                        event[5] + (event.length > 6 ? event[6] : ""))));
  }

  /** mbatchd reads its event log again, and forgets what is not in it. */
  public void reconfigure() {
    rewrite(
        "events",
        lines("events").stream()
            .map(line -> String.join("\t", List.of(line.split("\t", -1)).subList(0, 6))));
  }

  /** Someone closes the host with no comment, under an account and at a time of their own. */
  public void closeAs(String account, String host, LocalDateTime time) {
    append("events", TIME.format(time), host, "closed", account, "", "");
  }

  /** A condensed group is one row in IBM's list of hosts, unless {@code -X} is given. */
  public void addGroup(String group, boolean condensed, List<String> hosts) {
    append("groups", group, String.join(" ", hosts), condensed ? "1" : "0");
  }

  /** The status apart from any closure, such as {@code unavail} or {@code closed_Full}. */
  public void setStatus(String host, String status) {
    conditions.put(host, status);
    append("hosts", host, status);
  }

  /** A person closes the host. The comment may be empty. */
  public void closeByAdministrator(String host, String comment) {
    closeByAdministrator(host, comment, "");
  }

  public void closeByAdministrator(String host, String comment, String lockId) {
    if (dialect == Dialect.IBM || locks(host).isEmpty()) {
      append("events", now(), host, "closed", "lsfadmin", lockId, comment);
    }
  }

  /** A person opens the host, whoever closed it. */
  public void openByAdministrator(String host) {
    if (!locks(host).isEmpty()) {
      append("events", now(), host, "opened", "lsfadmin", "", "");
    }
  }

  /** The word that {@code bhosts -w} shows. */
  public String status(String host) {
    String condition = requireNonNull(conditions.get(host), host);
    boolean down = condition.equals("unavail") || condition.equals("unreach");
    return down || locks(host).isEmpty() ? condition : "closed_Adm";
  }

  /** The comment of the host's newest standing closure; empty if it is open. */
  public String comment(String host) {
    return locks(host).values().stream().reduce("", (older, newer) -> newer);
  }

  /** A pending job. An array element's name gains its index, as in LSF. */
  public void submit(JobId id, String user, String queue, String name) {
    update(id, new Job(user, queue, name, "PEND", List.of()), true);
  }

  /** Dispatches a submitted job, with one entry for each slot. */
  public void run(JobId id, List<String> hosts) {
    update(id, job(id).with("RUN", hosts), true);
  }

  /** Submits and dispatches a job. */
  public void run(JobId id, String user, String queue, String name, List<String> hosts) {
    update(id, new Job(user, queue, name, "RUN", List.copyOf(hosts)), true);
  }

  /** As if the job had been submitted in a directory with {@code -o} and {@code -e}. */
  public void redirect(JobId id, Path directory, String stdout, String stderr) {
    outputs.put(id, "\t" + directory + "\t" + stdout + "\t" + stderr);
    update(id, job(id), true);
  }

  public void requeue(JobId id) {
    update(id, job(id).with("PEND", List.of()), true);
  }

  public void finish(JobId id) {
    finish(id, 0);
  }

  public void finish(JobId id, int exitCode) {
    update(id, job(id).with(exitCode == 0 ? "DONE" : "EXIT", job(id).hosts()), true);
  }

  /** From now on only {@code bhist} knows the job. */
  public void forget(JobId id) {
    update(id, job(id), false);
  }

  /** The command, such as {@code bhosts}, fails as it does with the daemons down. */
  public void fail(String command) {
    write("faults/" + command, "fail\n");
  }

  public void hang(String command) {
    write("faults/" + command, "hang\n");
  }

  /** The command does nothing, says nothing and exits 0. */
  public void silence(String command) {
    write("faults/" + command, "silent\n");
  }

  public void restore(String command) {
    write("faults/" + command, "\n");
  }

  /** The current user is no longer an administrator. */
  public void denyAdministrator() {
    write("denied", "");
    nameAdministrators("lsfadmin");
  }

  private void nameAdministrators(String names) {
    if (dialect == Dialect.LAVA) {
      write("etc/lsf.conf", "");
      write(
          "etc/lsf.cluster.sim",
          "Begin ClusterAdmins\nAdministrators = " + names + "\nEnd ClusterAdmins\n");
    }
  }

  /** Makes IBM's commands reject {@code -X}, {@code -json} and {@code -i}. */
  public void useOldFixPack() {
    write("old", "");
  }

  /** A line of LSF's log: {@code closed} or {@code opened}, and the comment. */
  public record Event(String action, String comment) {}

  /** Every close and open of the host so far, whoever made it. */
  public List<Event> events(String host) {
    return lines("events").stream()
        .map(line -> line.split("\t", -1))
        .filter(event -> event[1].equals(host))
        .map(event -> new Event(event[2], event[5]))
        .toList();
  }

  /** Every call so far, with its words joined by blanks: {@code bhosts -w -X}. */
  public List<String> calls() {
    return lines("calls");
  }

  private Job job(JobId id) {
    return requireNonNull(jobs.get(id), "no job " + id);
  }

  private void update(JobId id, Job job, boolean knownToBjobs) {
    jobs.put(id, job);
    String name = job.name().replace("\\", "\\b").replace("\n", "\\n").replace("\t", "\\t");
    append(
        "jobs",
        Long.toString(id.id()),
        Integer.toString(id.index()),
        job.user(),
        job.queue(),
        job.status(),
        String.join(":", job.hosts()),
        knownToBjobs ? "1" : "0",
        name + outputs.getOrDefault(id, ""));
  }

  /** The comment of each standing closure, by lock id. */
  private Map<String, String> locks(String host) {
    Map<String, String> locks = new LinkedHashMap<>();
    for (String line : lines("events")) {
      String[] event = line.split("\t", -1);
      if (!event[1].equals(host)) {
        continue;
      }
      locks.remove(event[4]);
      if (event[2].equals("closed")) {
        locks.put(event[4], event[5]);
      } else if (event[4].isEmpty()) {
        locks.clear();
      }
    }
    return locks;
  }

  private static String now() {
    return TIME.format(LocalDateTime.now(ZoneId.systemDefault()));
  }

  private void rewrite(String table, Stream<String> lines) {
    write(table, lines.map(line -> line + "\n").collect(Collectors.joining()));
  }

  private void append(String table, String... fields) {
    write(table, String.join("\t", fields) + "\n", StandardOpenOption.APPEND);
  }

  private void write(String file, String text, StandardOpenOption... options) {
    try {
      Files.write(dir.resolve(file), text.getBytes(UTF_8), options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> lines(String file) {
    try {
      return Files.readAllLines(dir.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Found above the compiled classes, or else the working directory. */
  private static Path scripts() {
    try {
      Path classes =
          Path.of(SimLsf.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return Stream.iterate(classes, Objects::nonNull, Path::getParent)
          .map(parent -> parent.resolve(SCRIPTS))
          .filter(Files::isDirectory)
          .findFirst()
          .orElse(Path.of(SCRIPTS));
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
