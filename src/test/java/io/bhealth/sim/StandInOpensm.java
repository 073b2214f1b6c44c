package io.bhealth.sim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** A process named opensm that copies its file at each SIGHUP, where OpenSM would load it. */
public final class StandInOpensm implements AutoCloseable {
  private final Process process;
  private final Path loaded;

  public StandInOpensm(Path folder, Path conf) throws IOException {
    this(folder, List.of(), List.of("-F", conf.toString()));
  }

  /** One that names no file, as a distribution's unit starts it. It loads nothing. */
  public StandInOpensm(Path folder) throws IOException {
    this(folder, List.of(), List.of());
  }

  /** One whose parent is a script of that name, and has the {@link #pid}. */
  public static StandInOpensm under(String launcher, Path folder, Path conf) throws IOException {
    Path script = Files.createDirectories(folder).resolve(launcher);
    Files.writeString(script, "#!/bin/sh\n\"$@\"\nexit\n");
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
    return new StandInOpensm(folder, List.of(script.toString()), List.of("-F", conf.toString()));
  }

  private StandInOpensm(Path folder, List<String> launcher, List<String> arguments)
      throws IOException {
    Path script = Files.createDirectories(folder).resolve("opensm");
    loaded = folder.resolve("loaded");
    // A signal ends a read as the end of input does.
    Files.writeString(
        script,
        """
        #!/bin/sh
        trap 'cat "$2" >"${0%/*}/loaded"; signalled=1' HUP
        echo
        while signalled=; read -r line || [ -n "$signalled" ]; do :; done
        """);
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
    List<String> words = new ArrayList<>(launcher);
    words.addAll(List.of("env", "--default-signal=HUP", script.toString()));
    words.addAll(arguments);
    process = new ProcessBuilder(words).start();
    if (process.getInputStream().read() < 0) {
      throw new IOException("the stand-in for OpenSM did not start");
    }
  }

  public long pid() {
    return process.pid();
  }

  /** The file as it last read it; empty if it was never signalled. */
  public String loaded() throws IOException {
    return Files.exists(loaded) ? Files.readString(loaded) : "";
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
