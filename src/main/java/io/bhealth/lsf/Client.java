package io.bhealth.lsf;

import io.bhealth.exec.Command;
import io.bhealth.exec.LsfConf;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.LsfConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds LSF's commands, and runs them with a deadline in an environment that fixes their output.
 */
final class Client {
  private static final String ENV = "/usr/bin/env";
  private static final int NOT_FOUND = 127;
  private static final String PRINT_PROFILE =
      "profile=$1; shift; . \"$profile\" >&2; exec " + ENV + " -0";

  private final LsfConfig config;
  private final Runner runner;
  private volatile @Nullable Map<String, String> environment;

  Client(LsfConfig config, Runner runner) {
    this.config = config;
    this.runner = runner;
  }

  Reply run(String program, List<String> options, List<String> operands) throws LsfException {
    return run(program, Stream.concat(options.stream(), operands.stream()).toList());
  }

  Reply run(String program, List<String> arguments) throws LsfException {
    List<String> words = new ArrayList<>(locate(program));
    words.addAll(arguments);
    Outcome outcome = runner.run(new Command(words, environment(), "", config.timeout()));
    String name = program.equals("badmin") ? "badmin " + arguments.get(0) : program;
    if (!(outcome instanceof Outcome.Exited exited)) {
      String message = name + " failed: " + outcome.describe();
      throw ((Outcome.Failed) outcome).mayHaveRun()
          ? new LsfException(message)
          : LsfException.neverRan(message);
    }
    if (exited.status() == NOT_FOUND) {
      // A profile read while LSF's file system was away may have set nothing.
      environment = null;
    }
    return new Reply(name, exited.status(), exited.stdout(), exited.stderr());
  }

  /** Where the commands' {@code lsf.conf} may be. */
  List<Path> confPlaces() throws LsfException {
    return LsfConf.places(config.profile(), config.binDir(), environment());
  }

  Duration timeout() {
    return config.timeout();
  }

  private List<String> locate(String program) {
    if (config.binDir() != null) {
      return List.of(config.binDir().resolve(program).toString());
    }
    // Java searches its own PATH; env searches the one that the profile set.
    return config.profile() == null ? List.of(program) : List.of(ENV, program);
  }

  private Map<String, String> environment() throws LsfException {
    Map<String, String> known = environment;
    if (known == null) {
      known = new HashMap<>(config.profile() == null ? System.getenv() : source(config.profile()));
      known.keySet().removeIf(name -> name.matches("LS[BF]_\\w+_FORMAT"));
      // Otherwise the commands retry for ever while a daemon is down.
      known.put("LSB_NTRIES", "1");
      known.put("LC_ALL", "C");
      environment = known;
    }
    return known;
  }

  private Map<String, String> source(Path profile) throws LsfException {
    List<String> words =
        List.of("/bin/sh", "-c", PRINT_PROFILE, "sh", profile.toAbsolutePath().toString());
    Outcome outcome = runner.run(Command.of(words, config.timeout()));
    if (!(outcome instanceof Outcome.Exited exited)
        || exited.status() != 0
        || exited.stdout().isEmpty()) {
      throw LsfException.neverRan(
          "cannot source lsf.profile " + profile + ": " + outcome.describe());
    }
    Map<String, String> variables = new HashMap<>();
    for (String entry : exited.stdout().split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return variables;
  }
}
