package io.bhealth.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.config.Endpoint;
import io.bhealth.exec.Workers;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Plays a job on a made-up host in an empty directory, so that {@code libexec/bhealth-archive} can
 * learn which classes the hooks load.
 */
public final class Rehearsal {
  private static final String PORT = "sys/mlx5_0/ports/1/";
  private static final String CONFIG =
      """
      key_file: key # a comment
      spool_dir: spool
      store: store.db
      host: {infiniband_path: sys, proc_path: proc, state_dir: state, deadline: 1m,
        kmsg_path: kmsg, mlxlink: bin/mlxlink, ethtool: off}
      links:
        - {hosts: "n*", ports: ["mlx5_0/1"], rate: 400, width: 4X}
      closing: {hosts: ["*"], max_share: 10%}
      lsf: {bin_dir: bin}
      infiniband_diags: {bin_dir: bin}
      """;

  private static final String MLXLINK =
      """
      #!/bin/sh
      echo 'Vendor Serial Number: 1
      Temperature [C]: 50 [0..70]
      Time Since Last Clear [Min]: 1
      Effective Physical Errors: 0'
      """;

  private final Path directory;

  private Rehearsal(Path directory) {
    this.directory = directory;
  }

  public static void main(String[] arguments) throws Exception {
    Rehearsal rehearsal = new Rehearsal(Path.of(arguments[0]));
    rehearsal.build();
    rehearsal.play("pre", 1);
    rehearsal.play("sample", 200);
    rehearsal.play("sample", 200);
    rehearsal.play("post", 500);
    rehearsal.play("pre", 500);
    rehearsal.playOverHttp();
  }

  /** What answers is no poller, so the record goes on to the spool. */
  private void playOverHttp() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Workers.start(() -> answerOnce(server));
      URI url =
          URI.create(
              "http://"
                  + new Endpoint(server.getInetAddress().getHostAddress(), server.getLocalPort()));
      write("bhealth.yaml", CONFIG + "delivery: {urls: '" + url + "'}");
      play("post", 500);
    }
  }

  private static void answerOnce(ServerSocket server) {
    try (Socket host = server.accept()) {
      host.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n?".getBytes(UTF_8));
      host.getInputStream().readAllBytes();
    } catch (IOException e) {
      // The archive then lacks a few classes.
    }
  }

  private void build() throws IOException {
    write("bhealth.yaml", CONFIG);
    write("proc/sys/kernel/hostname", "n1");
    write("proc/sys/kernel/random/boot_id", "boot");
    write("proc/uptime", "100.00 0.00");
    write("proc/stat", "btime " + Instant.now().getEpochSecond());
    write(PORT + "state", "4: ACTIVE");
    write(PORT + "rate", "400 Gb/sec (4X NDR)");
    write(PORT + "link_layer", "InfiniBand");
    write(PORT + "lid", "0x1");
    write(PORT + "counters/port_xmit_data", "0");
    write("sys/mlx5_0/device/hwmon/hwmon0/temp1_input", "45000");
    Files.createDirectories(directory.resolve("bin"));
    Files.createSymbolicLink(directory.resolve("bin/perfquery"), Path.of("/bin/true"));
    write("sys/mlx5_0/device/hwmon/hwmon0/temp2_input", "45000");
    write("kmsg", "6,1,1000,-;a line\n3,2,2000,-;NVRM: Xid (PCI:0000:01:00): 13, an event");
    write("bin/mlxlink", MLXLINK);
    Files.setPosixFilePermissions(
        directory.resolve("bin/mlxlink"), PosixFilePermissions.fromString("rwx------"));
    Spool.createDirectory(directory.resolve("spool"));
    SiteKey.create(directory.resolve("key"));
  }

  private void play(String stage, int errors) throws IOException {
    write(PORT + "counters/symbol_error", Integer.toString(errors));
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.put("LSB_JOBID", "1");
    if (HookMain.run(stage, directory.resolve("bhealth.yaml"), variables, HookMain.watchdog())
        != Hook.DONE) {
      throw new IOException("the rehearsal of " + stage + " failed");
    }
  }

  private void write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text + "\n");
  }
}
