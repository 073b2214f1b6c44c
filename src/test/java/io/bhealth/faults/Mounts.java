package io.bhealth.faults;

import io.bhealth.sim.Ran;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Broken file systems. The caller must be in a mount namespace of its own. */
final class Mounts {
  private Mounts() {}

  static void smallDisk(Path directory, String size) throws IOException {
    Files.createDirectories(directory);
    run("mount", "-t", "tmpfs", "-o", "mode=0777,size=" + size, "small", directory.toString());
  }

  /** Leaves no byte free until it is closed. */
  static AutoCloseable fill(Path disk) throws IOException {
    Path ballast = disk.resolve(".ballast");
    try (OutputStream out = Files.newOutputStream(ballast)) {
      for (int block = 0; block < 1 << 14; block++) {
        out.write(new byte[4096]);
      }
    } catch (IOException full) {
      return () -> Files.delete(ballast);
    }
    throw new IllegalStateException(disk + " is no small disk");
  }

  /** Leaves no directory, as on a file system that is not mounted. */
  static AutoCloseable takeAway(Path disk) throws IOException {
    Path aside = Files.createDirectories(disk.resolveSibling("aside"));
    run("mount", "--move", disk.toString(), aside.toString());
    Files.delete(disk);
    return () -> {
      Files.createDirectory(disk);
      run("mount", "--move", aside.toString(), disk.toString());
    };
  }

  /** Covers it with a FUSE mount whose server never answers: calls block in the kernel. */
  static AutoCloseable hang(Path directory, Path log) throws Exception {
    String script =
        "exec 3<>/dev/fuse && mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung \"$0\""
            + " && echo mounted && exec sleep 600";
    Victim server = new Victim(List.of("sh", "-c", script, directory.toString()), Map.of(), log);
    Wait.until("the mount", () -> !server.isAlive() || server.said().contains("mounted\n"));
    if (!server.isAlive()) {
      throw new IllegalStateException("cannot mount with FUSE: " + server.said());
    }
    return () -> {
      server.close();
      run("umount", "--lazy", "--no-canonicalize", directory.toString());
    };
  }

  private static void run(String... command) {
    Ran.run(List.of(command), Map.of()).ok();
  }
}
