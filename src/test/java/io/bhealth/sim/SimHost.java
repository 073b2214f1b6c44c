package io.bhealth.sim;

import io.bhealth.model.JobId;
import io.bhealth.testing.Wait;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * A directory that stands in for an execution host: {@code sys}, {@code proc}, a {@code perfquery}
 * and a clock that moves only when told to. The commands that run on it are the built ones.
 */
public final class SimHost {
  /** For a loaded test machine, where a hook that gave up would lose a record. */
  public static final String PATIENT = "deadline: 50s";

  /** The key that has bhealth read what {@link #log} writes. */
  public static final String KERNEL_LOG = "kmsg_path: kmsg";

  private static final Path STAND_INS = Path.of("examples/stand-ins").toAbsolutePath();

  private final Path directory;
  private final Path installation;
  private final String name;
  private final List<SimPort> ports = new ArrayList<>();
  private final SimKernelLog kernelLog;
  private Instant booted;
  private Instant now;

  private boolean hasPrograms;

  /**
   * A host that has been up for three days, with healthy 400 Gb/s ports from {@code mlx5_0/1} on.
   *
   * @param installation the tree that holds {@code bin} and {@code lsf-hooks}
   * @param number distinguishes this host's LIDs and GUIDs
   */
  public SimHost(
      Path directory, Path installation, String name, int number, int portCount, Instant start) {
    this.directory = directory;
    this.installation = installation;
    this.name = name;
    this.kernelLog = new SimKernelLog(directory.resolve("kmsg"));
    this.now = start.truncatedTo(ChronoUnit.SECONDS);
    this.booted = now.minus(Duration.ofDays(3));
    for (int index = 0; index < portCount; index++) {
      ports.add(new SimPort(directory.resolve("sys"), index, number * 16 + index));
    }
    SimFiles.link(directory.resolve("bin/perfquery"), STAND_INS.resolve("perfquery"));
    SimFiles.write(directory.resolve("proc/sys/kernel/hostname"), name);
    showBoot();
  }

  /** Gives it IPv4 addresses besides loopback, and IPv6 ones as 32 hex digits. */
  public void address(String... ips) {
    String local = "           |-- %s\n              /32 host LOCAL\n";
    StringBuilder trie =
        new StringBuilder("Local:\n  +-- 0.0.0.0/0 3 0 5\n" + local.formatted("127.0.0.1"));
    StringBuilder inet6 = new StringBuilder("%032d 01 80 10 80       lo\n".formatted(1));
    for (String ip : ips) {
      if (ip.contains(".")) {
        trie.append(local.formatted(ip));
      } else {
        inet6.append(ip).append(" 04 40 00 80      ib0\n");
      }
    }
    SimFiles.write(
        directory.resolve("proc/net/fib_trie"),
        trie + "        |-- 10.255.255.255\n           /32 link BROADCAST");
    SimFiles.write(directory.resolve("proc/net/if_inet6"), inet6.toString().stripTrailing());
  }

  public String name() {
    return name;
  }

  public Path directory() {
    return directory;
  }

  public Path configFile() {
    return directory.resolve("bhealth.yaml");
  }

  public Instant now() {
    return now;
  }

  /** The port {@code mlx5_INDEX/1}. */
  public SimPort port(int index) {
    return ports.get(index);
  }

  public List<SimPort> ports() {
    return List.copyOf(ports);
  }

  /** Lets time pass with the links idle. */
  public void advance(Duration length) {
    now = now.plus(length);
    ports.forEach(port -> port.pass(length));
    showUptime();
  }

  /** Lets time pass with every link that is up at a share of its rate. */
  public void advance(Duration length, double load) {
    ports.forEach(port -> port.carry(length, load));
    advance(length);
  }

  /** Sets the clock forward or back, as NTP or a person does. The uptime stays. */
  public void stepClock(Duration step) {
    booted = booted.plus(step);
    now = now.plus(step);
    showBootTime();
  }

  /** Takes two minutes, and clears every counter. */
  public void reboot() {
    booted = now.plusSeconds(60);
    now = booted.plusSeconds(60);
    ports.forEach(SimPort::powerOn);
    kernelLog.clear();
    showBoot();
  }

  /** Changes what the kernel calls the host. {@link #name} stays. */
  public void callItself(String kernelName) {
    SimFiles.write(directory.resolve("proc/sys/kernel/hostname"), kernelName);
  }

  /** The arguments of each call of {@code perfquery} so far. */
  public List<String> perfqueryCalls() {
    Path log = directory.resolve("perfquery.log");
    return Files.exists(log) ? SimFiles.read(log).lines().toList() : List.of();
  }

  /**
   * Installs the stand-in for {@code mlxlink} or {@code ethtool}. They show the cables as of the
   * last time that passed.
   */
  public SimHost install(String program) {
    SimFiles.link(directory.resolve("bin").resolve(program), STAND_INS.resolve(program));
    hasPrograms = true;
    showUptime();
    return this;
  }

  /**
   * Lets bhealth find a program in a host's directory, for a {@code Runner} that answers in its
   * place.
   */
  public static void pretend(Path directory, String program) {
    SimFiles.link(directory.resolve("bin").resolve(program), Path.of("/bin/true"));
  }

  /** The kernel logs a line now. */
  public void log(String line) {
    log(SimKernelLog.KERNEL, line);
  }

  /** A priority from 8 up is a program's. */
  public void log(int priority, String line) {
    kernelLog.append(priority, Duration.between(booted, now), line);
  }

  /** The kernel logged a line some time ago, and after all that it has logged so far. */
  public void log(Instant time, String line) {
    kernelLog.append(SimKernelLog.KERNEL, Duration.between(booted, time), line);
  }

  /** The driver of {@code mlx5_INDEX} logs a message now. */
  public void logDriver(int index, String message) {
    log("mlx5_core " + port(index).pciAddress() + ": poll_health:834:(pid 0): " + message);
  }

  /** So many records are overwritten before anyone reads them. */
  public void loseKernelRecords(long records) {
    kernelLog.lose(records);
  }

  public void breakPerfquery() {
    SimFiles.write(directory.resolve("perfquery.fails"), "");
  }

  /** Runs the hook as LSF would for {@code 4711} or {@code 4800[3]}. */
  public Ran preExec(String job) {
    return hook("pre-exec", job);
  }

  public Ran postExec(String job) {
    return hook("post-exec", job);
  }

  public Ran sample() {
    return bhealth("sample").ok();
  }

  /** Runs {@code bhealth} with this host's configuration: {@code bhealth("check", "--json")}. */
  public Ran bhealth(String... arguments) {
    List<String> command = command("bin/bhealth");
    command.addAll(List.of(arguments));
    return Ran.run(command, Map.of());
  }

  /** The keys that point bhealth at this directory, relative to {@link #configFile}. */
  public static String settings(String moreHostKeys) {
    return """
        host: {infiniband_path: sys/class/infiniband, proc_path: proc, state_dir: state, run_dir: run, mlxlink: bin/mlxlink, ethtool: bin/ethtool, %s}
        infiniband_diags: {bin_dir: bin}
        """
        .formatted(moreHostKeys);
  }

  private Ran hook(String hook, String job) {
    JobId id = JobId.parse(job).orElseThrow();
    return Ran.run(
        command("lsf-hooks/" + hook),
        Map.of("LSB_JOBID", Long.toString(id.id()), "LSB_JOBINDEX", Integer.toString(id.index())));
  }

  private List<String> command(String program) {
    return new ArrayList<>(
        List.of(installation.resolve(program).toString(), "--config", configFile().toString()));
  }

  private void showBoot() {
    SimFiles.write(directory.resolve("proc/sys/kernel/random/boot_id"), UUID.randomUUID());
    showBootTime();
  }

  private void showBootTime() {
    SimFiles.write(
        directory.resolve("proc/stat"),
        "cpu  4705 356 584 3699176 23060 0 277 0 0 0\nctxt 1990473\nbtime "
            + booted.getEpochSecond()
            + "\nprocesses 2915");
    showUptime();
  }

  private void showUptime() {
    BigDecimal seconds = BigDecimal.valueOf(Duration.between(booted, now).toMillis() / 10, 2);
    SimFiles.write(directory.resolve("proc/uptime"), seconds + " " + seconds);
    if (hasPrograms) {
      ports.forEach(port -> port.showCable(directory));
    }
  }

  /** Runs {@code verify}, whose load waits while ten minutes are played on the host. */
  public Ran verify(double load, Runnable meanwhile, String... options) throws Exception {
    Path running = directory().resolve("load-is-running");
    List<String> words = new ArrayList<>(List.of("verify"));
    words.addAll(List.of(options));
    words.addAll(
        List.of(
            "--",
            "sh",
            "-c",
            ": >\"$0\"; while [ -e \"$0\" ]; do sleep 0.05; done",
            running.toString()));
    CompletableFuture<Ran> ran =
        CompletableFuture.supplyAsync(() -> bhealth(words.toArray(String[]::new)));
    Wait.until("the load", () -> Files.exists(running) || ran.isDone());
    advance(Duration.ofMinutes(10), load);
    meanwhile.run();
    Files.deleteIfExists(running);
    return ran.get();
  }
}
