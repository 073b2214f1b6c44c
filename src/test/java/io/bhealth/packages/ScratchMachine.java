package io.bhealth.packages;

import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A private mount namespace whose /etc, /usr, /opt and /var are overlays in memory, so that root
 * can install there and leave nothing behind. Its systemctl only writes down what it is asked.
 */
final class ScratchMachine implements AutoCloseable {
  private static final String MOUNTS =
      """
      set -e
      hosts=$(cat /etc/hosts)
      mount -t tmpfs -o mode=755 scratch /run
      for top in etc usr opt var; do
        layer=/run/layers/$top
        mkdir -p $layer/upper $layer/work
        mount -t overlay -o lowerdir=/$top,upperdir=$layer/upper,workdir=$layer/work scratch /$top
      done
      echo "$hosts" >/etc/hosts
      mkdir -p /run/systemd/system
      rm -rf /usr/bin/systemctl /etc/bhealth /opt/bhealth /var/lib/bhealth /var/lib/bhealth-host
      printf '#!/bin/sh\\necho "$*" >>/run/systemctl.log\\n' >/usr/bin/systemctl
      chmod 755 /usr/bin/systemctl
      echo ready
      read -r _
      """;

  private final Process holder;

  ScratchMachine() throws IOException {
    Requires.root();
    Requires.program("sudo");
    Requires.program("nsenter");
    holder =
        new ProcessBuilder("unshare", "-m", "--propagation", "private", "sh", "-c", MOUNTS)
            .redirectErrorStream(true)
            .start();
    String said = holder.inputReader().readLine();
    Requires.that("ready".equals(said), "this test needs overlays in a mount namespace: " + said);
  }

  /** Runs a script as root, and stops it at the first failure. */
  Ran run(String script, Object... arguments) {
    if (!holder.isAlive()) {
      throw new IllegalStateException("the namespace is gone");
    }
    List<String> command = new ArrayList<>(List.of("nsenter", "-m", "-t", "" + holder.pid()));
    command.addAll(List.of("sh", "-ec", script, "sh"));
    Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
    return Ran.run(
        command, Map.of("PATH", "/usr/local/bin:" + System.getenv("PATH") + ":/usr/sbin:/sbin"));
  }

  /** The output of a script that has to succeed. */
  String ok(String script, Object... arguments) {
    return run(script, arguments).ok().stdout();
  }

  /** What systemctl was asked since the last time. */
  List<String> systemctlCalls() {
    return ok("touch /run/systemctl.log; cat /run/systemctl.log; rm /run/systemctl.log")
        .lines()
        .toList();
  }

  /** The files that match these globs, dangling links included. */
  List<String> existing(String... paths) {
    return ok(
            "for path in $*; do if [ -e $path ] || [ -L $path ]; then echo $path; fi; done",
            (Object[]) paths)
        .lines()
        .toList();
  }

  @Override
  public void close() {
    holder.destroy();
  }
}
