package io.bhealth.sim;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A cluster in a folder: hosts {@code n01}, {@code n02} and so on, a simulated LSF, a key, a spool
 * and a store. The hooks, the poller and the queries that run on it are the built ones.
 *
 * <p>The poller goes by the real clock, so the hosts' clocks start in the past: play about as much
 * time as that, and the evidence is as fresh as on a real cluster.
 */
public final class SimCluster {
  public static final Path BUILT = Path.of("target/bhealth").toAbsolutePath();

  private final Path folder;
  private final Path installation;
  private final SimLsf lsf;
  private final Map<String, SimHost> hosts = new LinkedHashMap<>();
  private final Map<String, List<String>> running = new HashMap<>();
  private final List<String> settings = new ArrayList<>();
  private final List<String> managementSettings = new ArrayList<>();

  /** IBM LSF, two ports a host, and clocks that start 20 minutes ago. */
  public SimCluster(Path folder, int hostCount) {
    this(folder, BUILT, Dialect.IBM, hostCount, 2, Duration.ofMinutes(20));
  }

  public SimCluster(
      Path folder, Path installation, Dialect dialect, int hostCount, int ports, Duration ago) {
    this.folder = folder.toAbsolutePath();
    this.installation = installation;
    this.lsf = new SimLsf(this.folder.resolve("lsf"), dialect);
    try {
      SiteKey.create(keyFile());
      Spool.createDirectory(spoolDir());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Instant start = Instant.now().minus(ago);
    for (int number = 1; number <= hostCount; number++) {
      String name = "n%02d".formatted(number);
      Path directory = this.folder.resolve("hosts").resolve(name);
      hosts.put(name, new SimHost(directory, installation, name, number, ports, start));
      lsf.addHost(name);
    }
    writeConfigs();
  }

  /** Lays YAML over every configuration file, key by key: {@code closing: {max_share: 50%}}. */
  public SimCluster configure(String yaml) {
    settings.add(yaml);
    writeConfigs();
    return this;
  }

  /** Lays YAML over the management host's file alone. */
  public SimCluster configureManagement(String yaml) {
    managementSettings.add(yaml);
    writeConfigs();
    return this;
  }

  public Path folder() {
    return folder;
  }

  /** The management host's. */
  public Path configFile() {
    return folder.resolve("bhealth.yaml");
  }

  public Path keyFile() {
    return folder.resolve("bhealth.key");
  }

  public Path spoolDir() {
    return folder.resolve("spool");
  }

  public SimLsf lsf() {
    return lsf;
  }

  public SimHost host(String name) {
    return requireNonNull(hosts.get(name), name);
  }

  public List<SimHost> hosts() {
    return List.copyOf(hosts.values());
  }

  /** The hosts that LSF shows as {@code closed_Adm}. */
  public List<String> closedHosts() {
    return hosts.keySet().stream().filter(name -> lsf.status(name).equals("closed_Adm")).toList();
  }

  /** Every {@code badmin hclose} and {@code hopen} so far. */
  public List<String> changesAsked() {
    return lsf.calls().stream().filter(call -> call.matches("(?s)badmin h(close|open).*")).toList();
  }

  /**
   * Starts a job of {@code user1}, such as {@code 4711} or {@code 4800[3]}, that no host refuses.
   */
  public void start(String job, String... onHosts) {
    List<String> refusing = dispatch(job, "user1", "solver", onHosts);
    if (!refusing.isEmpty()) {
      throw new IllegalStateException(refusing + " refused job " + job);
    }
  }

  /** Runs pre-exec on the hosts, and returns those that refused. The job then pends again. */
  public List<String> dispatch(String job, String user, String name, String... onHosts) {
    JobId id = JobId.parse(job).orElseThrow();
    lsf.run(id, user, "normal", name, List.of(onHosts));
    List<String> refusing =
        List.of(onHosts).parallelStream().filter(on -> host(on).preExec(job).exit() != 0).toList();
    if (refusing.isEmpty()) {
      running.put(job, List.of(onHosts));
    } else {
      lsf.requeue(id);
    }
    return refusing;
  }

  /** Runs post-exec on the job's hosts. */
  public void finish(String job) {
    finish(job, 0);
  }

  public void finish(String job, int exitCode) {
    running.remove(job).parallelStream().forEach(on -> host(on).postExec(job).ok());
    lsf.finish(JobId.parse(job).orElseThrow(), exitCode);
  }

  /** Lets time pass everywhere. Hosts with a job carry that load, and the rest are idle. */
  public void advance(Duration length, double load) {
    Set<String> busy = running.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    hosts.forEach((name, host) -> host.advance(length, busy.contains(name) ? load : 0));
  }

  /** Brings the hosts' clocks up to the real one, by which sweeps go. */
  public void catchUp(double load) {
    advance(Duration.between(hosts().get(0).now(), Instant.now()), load);
  }

  /** What the timer does, on every host. */
  public void sample() {
    hosts().parallelStream().forEach(SimHost::sample);
  }

  /** One round of the poller, which has to succeed. */
  public Ran poll() {
    return bhealth("poll", "--once").ok();
  }

  /** Runs {@code bhealth} on the management host. */
  public Ran bhealth(String... arguments) {
    return Ran.run(command(arguments), Map.of());
  }

  /** A query's answer: {@code query("job", "4711")}. */
  public JsonNode query(String... arguments) {
    List<String> command = command(arguments);
    command.add("--json");
    return Ran.run(command, Map.of()).ok().json();
  }

  /** The command line, for a caller that keeps the process running. */
  public List<String> command(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(installation.resolve("bin/bhealth").toString());
    command.addAll(List.of("--config", configFile().toString()));
    command.addAll(List.of(arguments));
    return command;
  }

  private void writeConfigs() {
    writeConfig(
        configFile(),
        "{key_file: bhealth.key, spool_dir: spool, store: bhealth.db, lsf: {bin_dir: lsf/bin},"
            + " web: {listen: '127.0.0.1:0'}}",
        managementSettings);
    for (SimHost host : hosts.values()) {
      writeConfig(
          host.configFile(),
          "key_file: ../../bhealth.key\nspool_dir: ../../spool\n"
              + SimHost.settings(SimHost.PATIENT),
          List.of());
    }
  }

  private void writeConfig(Path file, String own, List<String> last) {
    DumperOptions block = new DumperOptions();
    block.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    Yaml yaml = new Yaml(block);
    Object config = yaml.load(own);
    for (String layer : Stream.concat(settings.stream(), last.stream()).toList()) {
      config = merged(config, yaml.load(layer));
    }
    SimFiles.write(file, yaml.dump(config).strip());
  }

  private static Object merged(Object under, Object over) {
    if (under instanceof Map<?, ?> lower && over instanceof Map<?, ?> upper) {
      Map<Object, Object> both = new LinkedHashMap<>(lower);
      upper.forEach((key, value) -> both.merge(key, value, SimCluster::merged));
      return both;
    }
    return over;
  }
}
