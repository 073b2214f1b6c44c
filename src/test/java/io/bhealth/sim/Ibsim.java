package io.bhealth.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A fabric in ibsim, with the real OpenSM, for the real infiniband-diags. Each has a socket name of
 * its own, so several can run at once. The tools run on {@code n01}: leave its cable in.
 */
public final class Ibsim implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofSeconds(60);
  private static final List<String> TOOLS =
      List.of(
          "ibqueryerrors",
          "iblinkinfo",
          "ibnetdiscover",
          "perfquery",
          "dump_fts",
          "ibroute",
          "ibportstate",
          "ibtracert",
          "ibstat",
          "sminfo",
          "smpquery",
          "saquery");

  private final Path folder;
  private final FatTree tree;
  private final String socket = "bhealth" + UUID.randomUUID().toString().substring(0, 8);
  private final Deque<Process> started = new ArrayDeque<>();
  // Left alone with its console closed, ibsim spins for ever.
  private final Thread onExit = new Thread(this::stop);
  private Process simulator;

  private Ibsim(Path folder, FatTree tree) {
    this.folder = folder.toAbsolutePath();
    this.tree = tree;
  }

  public static boolean isInstalled() {
    return library().isPresent()
        && Stream.concat(Stream.of("ibsim", "opensm"), TOOLS.stream())
            .allMatch(name -> program(name).isPresent());
  }

  /** Returns when the subnet is up. */
  public static Ibsim start(Path folder, FatTree tree) {
    return start(folder, tree, true);
  }

  /** A fabric whose links stay in Initialize. */
  public static Ibsim withoutSubnetManager(Path folder, FatTree tree) {
    return start(folder, tree, false);
  }

  private static Ibsim start(Path folder, FatTree tree, boolean managed) {
    Ibsim fabric = new Ibsim(folder, tree);
    Runtime.getRuntime().addShutdownHook(fabric.onExit);
    try {
      fabric.startSimulator();
      if (managed) {
        fabric.startSubnetManager();
      }
      return fabric;
    } catch (RuntimeException e) {
      fabric.close();
      throw e;
    }
  }

  /** For {@code infiniband_diags.bin_dir}: the real tools, attached to this fabric. */
  public Path binDir() {
    return folder.resolve("bin");
  }

  /** Lets the cluster's management host sweep this fabric, and brings its hosts' links to HDR. */
  public Ibsim serve(SimCluster cluster) {
    cluster.configureManagement("infiniband_diags: {bin_dir: '" + binDir() + "'}");
    cluster.hosts().forEach(host -> host.port(0).link(200, 4));
    return this;
  }

  /** Runs one of the tools. */
  public Ran run(String tool, String... arguments) {
    List<String> command = new ArrayList<>(List.of(binDir().resolve(tool).toString()));
    command.addAll(List.of(arguments));
    return Ran.run(command, Map.of());
  }

  /**
   * Sets a counter, by perfquery's name: {@code SymbolErrorCounter}, or with its attribute, {@code
   * PortCountersExtended.PortXmitData}.
   */
  public Ibsim set(String node, int port, String counter, long value) {
    String field = counter.contains(".") ? counter : "PortCounters." + counter;
    String reply = console("PerformanceSet \"%s\"[%d] %s=%d".formatted(node, port, field, value));
    if (!reply.contains("has been set to")) {
      throw new IllegalStateException(reply);
    }
    return this;
  }

  /** Pulls a cable. As in ibsim itself, LinkDownedCounter is left to the caller. */
  public Ibsim unlink(String node, int port) {
    console("Unlink \"%s\"[%d]".formatted(node, port));
    return this;
  }

  /** Puts the cable in a switch's port back, and waits until the link is active. */
  public Ibsim relink(String switchName, int port) {
    console("ReLink \"%s\"[%d]".formatted(switchName, port));
    String lid = Integer.toString(tree.lid(switchName));
    await(
        "an active link",
        () ->
            run("smpquery", "portinfo", lid, Integer.toString(port))
                .stdout()
                .matches("(?s).*\nLinkState:\\.+Active.*"));
    return this;
  }

  /**
   * Changes the link on a switch's port to 1, 2 or 4 lanes, at both ends. The change traps OpenSM
   * into a sweep, during which ibsim can show the old width again, so this waits for its end.
   */
  public Ibsim width(String switchName, int port, int lanes) {
    String mask = Map.of(1, "1", 2, "16", 4, "2").get(lanes);
    Path log = folder.resolve("opensm.log");
    int known = SimFiles.read(log).length();
    run("ibportstate", "" + tree.lid(switchName), "" + port, "width", mask).ok();
    await(
        "OpenSM's sweep after a change of width",
        () -> SimFiles.read(log).substring(known).matches("(?s).* num:144 .*SUBNET UP.*"));
    return this;
  }

  /** Gives ibsim a console line, and returns its reply once it has been carried out. */
  public String console(String line) {
    Path log = folder.resolve("ibsim.log");
    int known = SimFiles.read(log).length();
    try {
      // Many commands have no reply. This one always has, and changes nothing.
      simulator.getOutputStream().write((line + "\nVerbose\n").getBytes(UTF_8));
      simulator.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    await("a reply to " + line, () -> SimFiles.read(log).indexOf("verbose level", known) >= 0);
    return SimFiles.read(log).substring(known);
  }

  public Process startSubnetManager(String... options) {
    Path log = folder.resolve("opensm.log");
    SimFiles.write(log, "");
    // -d2 flushes the log.
    List<String> command =
        new ArrayList<>(
            List.of(binDir().resolve("opensm").toString(), "-d2", "-f", log.toString()));
    command.addAll(List.of(options));
    Process manager = launch("opensm.out", command.toArray(String[]::new));
    await("the subnet", () -> SimFiles.read(log).contains("SUBNET UP"));
    return manager;
  }

  /** The links stay active, as on hardware, but nothing answers for the subnet. */
  public void stopSubnetManager() {
    while (started.size() > 1) {
      end(started.pop());
    }
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private void startSimulator() {
    Path topology = folder.resolve("fabric.net");
    SimFiles.write(topology, IbsimTopology.of(tree));
    int nodes = tree.nodes().size();
    TOOLS.forEach(this::writeWrapper);
    writeWrapper("opensm");
    simulator =
        launch(
            "ibsim.log",
            program("ibsim").orElseThrow().toString(),
            "-s",
            "-N",
            "" + (nodes + 1),
            "-S",
            "" + (nodes + 1),
            "-P",
            "" + (tree.ports().size() + 2 * nodes),
            topology.toString());
    Path sockets = Path.of("/proc/net/unix");
    await("ibsim", () -> SimFiles.read(sockets).contains("@" + socket + ":ctl"));
  }

  /** The library goes into the tool alone, and writes a tree into the working directory. */
  private void writeWrapper(String tool) {
    Path script = binDir().resolve(tool);
    SimFiles.write(
        script,
        """
        #!/bin/sh
        cd '%s' || exit
        export IBSIM_SOCKNAME=%s OSM_CACHE_DIR="$PWD" OSM_TMP_DIR="$PWD"
        LD_PRELOAD='%s' exec '%s' "$@"\
        """
            .formatted(folder, socket, library().orElseThrow(), program(tool).orElseThrow()));
    try {
      Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process launch(String log, String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(log).toFile());
    builder.environment().put("IBSIM_SOCKNAME", socket);
    try {
      started.push(builder.start());
      return started.peek();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void await(String what, BooleanSupplier isThere) {
    long deadline = System.nanoTime() + DEADLINE.toNanos();
    while (!isThere.getAsBoolean()) {
      if (System.nanoTime() > deadline || !started.stream().allMatch(Process::isAlive)) {
        throw new IllegalStateException(
            "gave up waiting for " + what + ": " + SimFiles.read(folder.resolve("ibsim.log")));
      }
      java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private void stop() {
    while (!started.isEmpty()) {
      end(started.pop());
    }
  }

  /** OpenSM takes seconds to end politely, and has nothing worth saving. */
  private static void end(Process process) {
    process.destroyForcibly().onExit().join();
  }

  private static Optional<Path> program(String name) {
    return Arrays.stream((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":"))
        .map(directory -> Path.of(directory, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static Optional<Path> library() {
    try (Stream<Path> architectures = Files.list(Path.of("/usr/lib"))) {
      return Stream.concat(architectures.toList().stream(), Stream.of(Path.of("/usr/lib64")))
          .map(directory -> directory.resolve("umad2sim/libumad2sim.so"))
          .filter(Files::exists)
          .findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
