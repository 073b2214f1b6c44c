package io.bhealth.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.config.HostConfig;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The few values that the hooks' scripts need, noted for them so that they parse no YAML. Root
 * notes them in memory, where no file server can hang a hook; anyone else beside the configuration.
 * {@code libexec/hook-settings.sh} reads them.
 */
@Internal
public final class HookSettings {
  private static final Path OF_ROOT = Path.of("/run/bhealth-hooks");

  private HookSettings() {}

  /** Without them a hook goes by the defaults, so a failure is no one's error. */
  public static void note(Path configFile, HostConfig host) {
    long millis = host.deadline().toMillis();
    String half = millis / 2000 + "." + Long.toString(1000 + millis / 2 % 1000).substring(1);
    String text = host.agentSocket() + "\n" + host.stateDir() + "\n" + millis + " " + half + "\n";
    try {
      Path file = Privilege.isRoot() ? ofRoot(configFile) : Path.of(configFile + ".hooks");
      if (!Files.isRegularFile(file) || !Files.readString(file).equals(text)) {
        Files.createDirectories(requireNonNull(file.getParent()));
        StateDirectory.note(file, text.getBytes(UTF_8));
      }
    } catch (IOException notNoted) {
      // The next sample tries again.
    }
  }

  /** Where one-shot hooks wait for each other. Root's scripts write in no one else's directory. */
  public static Path queue(Path configFile, HostConfig host) throws IOException {
    return Privilege.isRoot()
        ? Path.of(ofRoot(configFile) + ".waiting")
        : host.stateDir().resolve("waiting");
  }

  private static Path ofRoot(Path configFile) {
    return Path.of(OF_ROOT.toString() + configFile.toAbsolutePath().normalize());
  }
}
