package io.bhealth.host;

import io.bhealth.config.HostConfig;
import io.bhealth.config.SourcesConfig;
import io.bhealth.exec.Background;
import io.bhealth.exec.Pool;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Timebox;
import io.bhealth.ib.Ethtool;
import io.bhealth.ib.Mlxlink;
import io.bhealth.ib.PortProgram;
import io.bhealth.ib.ProgramReading;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs the programs that are installed on a host, with no lock held. One that fails or hangs costs
 * only its own reading.
 */
@Internal
public final class Programs {
  /** No round takes longer. */
  public static final Duration LONGEST = Duration.ofSeconds(20);

  private static final Duration LONGEST_RUN = Duration.ofSeconds(10);
  private static final int AT_A_TIME = 4;
  private static final String USUAL_PATH = "/usr/bin:/usr/sbin:/bin:/sbin";

  /** One program's try at one port, which has a reading unless it has a failure. */
  public record Answer(
      String program, PortStatus port, ProgramReading reading, @Nullable String failure) {}

  /** The answers of one round, which a sample then takes in, and the uptime at which it began. */
  public record Round(List<Answer> answers, Duration began) {
    public static final Round NONE = new Round(List.of(), Duration.ZERO);

    /**
     * For the ports that still have their names. One that another round has overtaken would seem to
     * have been cleared.
     */
    Map<PortName, ProgramReading> byPort(
        List<PortStatus> ports, Map<PortName, Probed> probed, Moment now) {
      Map<PortName, ProgramReading> readings = new TreeMap<>();
      for (Answer answer : answers) {
        Probed last = probed.get(answer.port.name());
        if (last != null
            && last.at().bootId().equals(now.bootId())
            && last.at().uptime().compareTo(began) > 0
            && last.at().uptime().compareTo(now.uptime()) <= 0) {
          continue;
        }
        for (PortStatus port : ports) {
          if (port.name().equals(answer.port.name())
              && Objects.equals(port.pciAddress(), answer.port.pciAddress())) {
            readings.merge(port.name(), answer.reading, ProgramReading::and);
          }
        }
      }
      return readings;
    }
  }

  private final Map<String, PortProgram> installed = new LinkedHashMap<>();

  public Programs(HostConfig host, Runner runner) {
    find(host.sources().mlxlink())
        .ifPresent(path -> installed.put("mlxlink", new Mlxlink(path, runner)));
    find(host.sources().ethtool())
        .ifPresent(
            path -> installed.put("ethtool", new Ethtool(path, host.infinibandPath(), runner)));
  }

  public static Optional<Path> find(SourcesConfig.Program program) {
    String directories = System.getenv().getOrDefault("PATH", "") + ":" + USUAL_PATH;
    for (Path candidate : program.candidates()) {
      for (String directory : directories.split(":", -1)) {
        Path path = Path.of(directory).resolve(candidate);
        if (path.isAbsolute() && Files.isExecutable(path)) {
          return Optional.of(path);
        }
      }
    }
    return Optional.empty();
  }

  boolean areAbsent() {
    return installed.isEmpty();
  }

  boolean suit(PortStatus port) {
    return installed.values().stream().anyMatch(program -> suits(program, port));
  }

  public Round read(List<PortStatus> ports, Moment now) {
    Deadline deadline = Deadline.after(LONGEST);
    List<Background<Answer>> answers = new ArrayList<>();
    installed.forEach(
        (name, program) -> {
          Pool pool = new Pool(name, AT_A_TIME);
          ports.stream()
              .filter(port -> suits(program, port))
              .forEach(
                  port -> answers.add(pool.start(() -> ask(name, program, port, now, deadline))));
        });
    return new Round(answers.stream().map(Background::result).toList(), now.uptime());
  }

  private static boolean suits(PortProgram program, PortStatus port) {
    return port.isOfTheFabric()
        && !port.traits().virtual()
        && port.link().state() != LinkState.MISSING
        && program.suits(port);
  }

  private static Answer ask(
      String name, PortProgram program, PortStatus port, Moment now, Deadline deadline) {
    Duration time = Collections.min(List.of(LONGEST_RUN, deadline.left()));
    try {
      if (time.toSeconds() == 0) {
        throw new IOException("other ports took all the time");
      }
      // The child is killed a little before the thread that waits for it is left behind.
      return new Answer(
          name,
          port,
          Timebox.call(name, time, () -> program.read(port, now, time.minusMillis(900))),
          null);
    } catch (IOException e) {
      return new Answer(name, port, ProgramReading.NOTHING, e.getMessage());
    }
  }
}
