package io.bhealth.lsf;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The commands that give one table of clusters, hosts, queues or slots. */
final class ClusterTables {
  private static final String HARDWARE =
      "HOST_NAME type model cpuf ncpus maxmem maxswp server nprocs ncores nthreads maxtmp";
  private static final String LOAD = "HOST_NAME status r15s r1m r15m ut pg io ls it tmp swp mem";
  private static final String GPU_USE =
      "HOST_NAME ngpus ngpus_alloc ngpus_excl_alloc ngpus_shared_alloc ngpus_shared_jexcl_alloc"
          + " ngpus_excl_avail ngpus_shared_avail";
  private static final String QUEUES =
      "QUEUE_NAME PRIO STATUS MAX JL_U JL_P JL_H NJOBS PEND RUN SUSP";
  private static final List<String> WIDE = List.of("-w");
  private static final Pattern NO_SLOTS = Pattern.compile("(?im)^no .*(backfill|slot)");

  private final Client client;
  private final Dialect dialect;
  private final ClusterFile clusterFile;
  private final Forms lshosts;
  private final Forms lsload;
  private final Forms bhosts;
  private final Forms bqueues;
  private final Forms gpuUse;

  ClusterTables(Client client, Dialect dialect) {
    this.client = client;
    this.dialect = dialect;
    this.clusterFile = new ClusterFile(client);
    this.lshosts = Forms.of(client, dialect, "lshosts", Forms.fields(HARDWARE), WIDE);
    this.lsload = Forms.of(client, dialect, "lsload", Forms.fields(LOAD), WIDE);
    this.bhosts = Forms.of(client, dialect, "bhosts", List.of("-w", "-X"), WIDE);
    this.bqueues = Forms.of(client, dialect, "bqueues", Forms.fields(QUEUES), WIDE);
    this.gpuUse =
        new Forms(client, "bhosts", List.of(Forms.fields(GPU_USE, "-X"), Forms.fields(GPU_USE)));
  }

  List<Row> clusters() throws LsfException {
    return dialect == Dialect.LAVA
        ? List.of(ownCluster())
        : new Table("CLUSTER_NAME", "HOSTS").parse(client.run("lsclusters", WIDE));
  }

  /** Lava has no {@code lsclusters}, and only one cluster, which is ok if its LIM answers. */
  private Row ownCluster() throws LsfException {
    Cluster cluster = Lsid.ask(client);
    List<Row> hosts = hardware();
    long servers = hosts.stream().filter(host -> !host.get("SERVER").equals("No")).count();
    return new Row(
        Map.of(
            "CLUSTER_NAME", cluster.name(),
            "STATUS", "ok",
            "MASTER_HOST", cluster.master(),
            "ADMIN", primaryAdministrator(cluster),
            "HOSTS", Integer.toString(hosts.size()),
            "SERVERS", Long.toString(servers)));
  }

  private String primaryAdministrator(Cluster cluster) {
    try {
      return clusterFile.administrators(cluster).get(0);
    } catch (LsfException onlyATagIsLost) {
      return "";
    }
  }

  List<Row> hardware() throws LsfException {
    return new Table("HOST_NAME", "NCPUS").parse(lshosts.ask());
  }

  List<Row> load() throws LsfException {
    Reply reply = lsload.ask().orThrow();
    // The star before a value can take the place of the blank that parts it from the last.
    List<String> lines = reply.lines().stream().map(line -> line.replace('*', ' ')).toList();
    return new Table("HOST_NAME", "R15S").parse(reply, lines);
  }

  List<Row> servers(Optional<Reply> overheard) throws LsfException {
    return new Table("HOST_NAME", "NJOBS")
        .parse(overheard.isPresent() ? overheard.get() : bhosts.ask());
  }

  List<Row> queues() throws LsfException {
    return new Table("QUEUE_NAME", "PRIORITY").parse(bqueues.ask());
  }

  /** The backfill window with the most slots. */
  List<Row> slots() throws LsfException {
    Reply reply = client.run("bslots", List.of());
    Row none = new Row(Map.of("SLOTS", "0"));
    if (NO_SLOTS.matcher(reply.stdout() + "\n" + reply.stderr()).find()) {
      return List.of(none);
    }
    Comparator<Row> bySlots =
        Comparator.comparing(
            row -> Objects.requireNonNullElse(Quantities.number(row.get("SLOTS")), 0.0));
    return List.of(new Table("SLOTS", "SLOTS").parse(reply).stream().max(bySlots).orElse(none));
  }

  List<Row> gpuUse() throws LsfException {
    return new Table("HOST_NAME", "NGPUS").parse(gpuUse.ask());
  }

  List<Row> gpuLoad() throws LsfException {
    Reply reply = client.run("lsload", List.of("-gpuload", "-w")).orThrow();
    List<String> lines = new ArrayList<>();
    String host = "";
    for (String line : reply.lines()) {
      // Only a host's first GPU has its name.
      boolean further = line.matches("\\s+\\d+\\s.*");
      host = further ? host : line.strip().split("\\s", 2)[0];
      lines.add(further ? host + line : line);
    }
    return new Table("HOST_NAME", "GPUID")
        .parse(reply, lines).stream()
            .filter(row -> !row.get("GPUID").isEmpty())
            .map(ClusterTables::withFault)
            .toList();
  }

  /** In this one column a dash is an answer: no error. */
  private static Row withFault(Row gpu) {
    return gpu.cells().containsKey("GPU_ERROR")
        ? gpu.with("HAS_ERROR", gpu.get("GPU_ERROR").isEmpty() ? "0" : "1")
        : gpu;
  }
}
