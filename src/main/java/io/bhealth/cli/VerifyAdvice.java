package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.ProofLoad;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.io.File;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to tell someone who runs {@code verify} away from the host that was repaired. */
final class VerifyAdvice {
  private VerifyAdvice() {}

  /** Whether the first word of a load is no program, and so was probably meant as a host. */
  static boolean isHost(String word, List<String> arguments) {
    int dashes = arguments.indexOf("--");
    return (dashes < 0 || arguments.subList(0, dashes).contains(word))
        && !word.contains("/")
        && Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
            .map(directory -> new File(directory, word))
            .noneMatch(file -> file.isFile() && file.canExecute());
  }

  /** The command to run there, with the ports that failed if the store can tell. */
  static String forHost(Config config, String host) {
    List<PortName> failed = failedPorts(config, host);
    PortName first = failed.isEmpty() ? new PortName("mlx5_0", 1) : failed.get(0);
    return "verify runs a load on the repaired host itself, and takes no host's name; nothing was run or"
        + " stored. On "
        + host
        + ", run `"
        + new ProofLoad(first, config.verifyMinDuration()).onHost()
        + "`"
        + (failed.isEmpty() ? " with the port that failed" : "")
        + failed.stream()
            .skip(1)
            .map(port -> ", and the same for " + port)
            .collect(Collectors.joining())
        + ". `bhealth host "
        + host
        + "` on the management host then shows the outcome";
  }

  private static List<PortName> failedPorts(Config config, String name) {
    try (Store store = Store.open(config.store())) {
      return store.read(
          tables ->
              KnownHosts.find(tables, name).stream()
                  .flatMap(host -> tables.decisions().since(Instant.EPOCH, host, 1).stream())
                  .flatMap(decision -> decision.findings().stream())
                  .flatMap(finding -> Stream.ofNullable(finding.port()))
                  .map(PortId::name)
                  .distinct()
                  .toList());
    } catch (StoreException notHere) {
      return List.of();
    }
  }
}
