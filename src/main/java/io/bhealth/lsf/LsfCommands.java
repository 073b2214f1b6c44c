package io.bhealth.lsf;

import io.bhealth.exec.Runner;
import io.bhealth.model.Internal;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks a real LSF, through its commands. Nothing is run until the first question. */
public final class LsfCommands implements Lsf {
  private final Client client;
  private final ClusterFile clusterFile;
  private final @Nullable String lockId;
  private final AtomicReference<Identified> identified = new AtomicReference<>();

  /** The commands that depend on the dialect. Each remembers the flags that LSF rejected. */
  private record Identified(
      Cluster cluster,
      Bhosts hosts,
      BhostsLong details,
      HostControl control,
      Bjobs jobs,
      Bhist pastJobs) {}

  public LsfCommands(LsfConfig config, Runner runner) {
    this.client = new Client(config, runner);
    this.clusterFile = new ClusterFile(client);
    this.lockId = config.lockId();
  }

  @Override
  public Cluster identify() throws LsfException {
    return commands().cluster();
  }

  @Override
  public List<LsfHost> hosts() throws LsfException {
    return commands().hosts().ask();
  }

  @Override
  public List<LsfHost> busyHosts() throws LsfException {
    return commands().hosts().busy();
  }

  @Override
  public List<String> members(String group) throws LsfException {
    return commands().hosts().members(group);
  }

  @Override
  public Optional<String> officialName(String name) throws LsfException {
    List<String> hosts = members(name);
    return hosts.size() != 1 || Bmgroup.knows(client, name)
        ? Optional.empty()
        : Optional.of(hosts.get(0));
  }

  @Override
  public Map<String, HostDetail> details(Collection<String> hosts) throws LsfException {
    return hosts.isEmpty() ? Map.of() : commands().details().ask(hosts);
  }

  @Override
  public void close(String host, String comment) throws LsfException {
    commands().details().requireHost(host);
    commands().control().run("hclose", host, Comments.closing(comment));
  }

  @Override
  public void open(String host, String comment) throws LsfException {
    commands().details().requireHost(host);
    commands().control().run("hopen", host, Comments.opening(comment));
  }

  @Override
  public List<HostEvent> hostHistory(String host) throws LsfException {
    return HostHistory.ask(client, host);
  }

  @Override
  public List<LsfJob> jobs(Set<Long> ids) throws LsfException {
    SortedSet<Long> possible = possible(ids);
    return possible.isEmpty() ? List.of() : commands().jobs().ask(possible);
  }

  @Override
  public List<LsfJob> pastJobs(Set<Long> ids) throws LsfException {
    SortedSet<Long> possible = possible(ids);
    return possible.isEmpty() ? List.of() : commands().pastJobs().ask(possible);
  }

  /** Whether this account may close hosts; empty if LSF does not tell. It changes nothing. */
  public Optional<Boolean> isAdministrator() throws LsfException {
    return isAdministrator(System.getProperty("user.name"));
  }

  /** The same for another account. */
  public Optional<Boolean> isAdministrator(String user) throws LsfException {
    Cluster cluster = identify();
    return cluster.dialect() == Dialect.LAVA
        ? clusterFile.isAdministrator(cluster, user)
        : Lsclusters.isAdministrator(client, cluster, user);
  }

  /** The administrators that LSF names. IBM's may name only the primary one. */
  @Internal
  public List<String> administrators() throws LsfException {
    Cluster cluster = identify();
    return cluster.dialect() == Dialect.LAVA
        ? clusterFile.administrators(cluster)
        : Lsclusters.administrators(client, cluster);
  }

  /** Every queue's hooks, as they are in force; never empty. */
  @Internal
  public List<Hooks> queueHooks() throws LsfException {
    return Hooks.ofQueues(client.run("bqueues", List.of("-l")));
  }

  /** Every application profile's hooks. Lava has no profiles. */
  @Internal
  public List<Hooks> applicationHooks() throws LsfException {
    return identify().dialect() == Dialect.LAVA
        ? List.of()
        : Hooks.ofApplications(client.run("bapp", List.of("-l")));
  }

  /** To LSF, 0 means every job, and one id out of range fails the whole call. */
  private static SortedSet<Long> possible(Set<Long> ids) {
    return ids.stream()
        .filter(id -> id > 0 && id < Integer.MAX_VALUE)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Identified commands() throws LsfException {
    Identified known = identified.get();
    if (known != null) {
      return known;
    }
    Cluster cluster = Lsid.ask(client);
    Bhosts hosts = new Bhosts(client, cluster.dialect());
    Identified fresh =
        new Identified(
            cluster,
            hosts,
            new BhostsLong(client, hosts, lockId),
            new HostControl(client, cluster.dialect(), lockId),
            new Bjobs(client, cluster.dialect()),
            new Bhist(client));
    return Objects.requireNonNullElse(identified.compareAndExchange(null, fresh), fresh);
  }
}
