package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Workload;
import io.bhealth.host.Check;
import io.bhealth.host.Privilege;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.host.Verifier;
import io.bhealth.judge.VerificationJudge;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Words;
import io.bhealth.model.verify.Trial;
import io.bhealth.model.verify.Verification;
import io.bhealth.report.json.AttemptJson;
import io.bhealth.report.text.VerifyText;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "verify",
    description = {
      "Prove a repair: run a load on this host, and see that its error counters stay still.",
      "Exits 0 if it passed, 1 if it failed, and 3 if nothing was proven."
    })
final class VerifyCommand extends Subcommand {
  private static final Duration USUAL_DURATION = Duration.ofMinutes(10);
  private static final Duration LONGEST_DURATION = Duration.ofDays(7);
  private static final Duration WINDING_UP = Duration.ofSeconds(10);
  private static final int LONGEST_NOTE = 200;
  private static final int LONGEST_COMMAND = 500;
  private static final int NOT_PROVEN = 3;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description =
          "Stop the load after this long. Default: 10m, or verify.min_duration if longer.")
  @Nullable Duration duration;

  @Option(
      names = "--note",
      paramLabel = "TEXT",
      description = "What was changed, for `bhealth host` to show.")
  @Nullable String note;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      split = ",",
      description = "Prove only this port, such as mlx5_0/1. May be repeated. Default: all in use.")
  List<String> ports = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Parameters(
      paramLabel = "LOAD",
      arity = "1..*",
      description = "After --, a program that loads the ports, and its arguments.")
  List<String> load = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ConfigException {
    if (note != null && note.length() > LONGEST_NOTE) {
      throw CommandFailure.usage("--note takes at most " + LONGEST_NOTE + " characters");
    }
    Config config = ConfigFile.readLeniently(invocation.configPath(), invocation::message);
    if (VerifyAdvice.isHost(
        load.get(0),
        Objects.requireNonNull(spec).root().commandLine().getParseResult().originalArgs())) {
      throw CommandFailure.usage(VerifyAdvice.forHost(config, load.get(0)));
    }
    Duration limit = limit(config.verifyMinDuration());
    if (!new Privilege(config.host().stateDir()).isHeld()) {
      throw CommandFailure.usage(
          "a pass reopens the host, so only root or the owner of "
              + config.host().stateDir()
              + " can verify. Run `sudo "
              + invocation.home().resolve("bin/bhealth")
              + " verify -- LOAD...`; the load still runs as you");
    }
    String sudoer = Privilege.isRoot() ? sudoer() : null;
    String command = String.join(" ", load);
    Check here = Check.of(config);
    Trial trial =
        new Trial(
            sudoer == null ? System.getProperty("user.name", "unknown") : sudoer,
            command.length() > LONGEST_COMMAND
                ? command.substring(0, LONGEST_COMMAND) + "..."
                : command,
            note,
            config.verifyMinDuration(),
            invocation.clock().instant(),
            config.verifyMinLoad(),
            here.ports().isEmpty() ? List.of() : chosen(here));
    if (here.ports().isEmpty()) {
      return noPorts(config, here.host(), trial);
    }
    Verifier verifier =
        new Verifier(
            new Sampler(config, invocation.runner(), invocation::message),
            invocation.clock(),
            invocation::message);
    CountDownLatch reported = new CountDownLatch(1);
    Duration patience = config.host().deadline().multipliedBy(2).plus(WINDING_UP);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> windUp(verifier, reported, patience)));
    try {
      return report(verifier.verify(trial, () -> Workload.start(load, sudoer, this::relay), limit));
    } finally {
      invocation.out().flush();
      reported.countDown();
    }
  }

  /** An adapter's name stands for its ports. */
  private List<PortName> chosen(Check here) {
    List<PortName> present = here.ports().stream().map(PortStatus::name).toList();
    Set<PortName> chosen = new TreeSet<>();
    for (String typed : ports) {
      String name = typed.strip();
      List<PortName> named =
          present.stream()
              .filter(
                  port ->
                      port.device().equals(name) || port.toString().equals(name.replace(':', '/')))
              .toList();
      if (named.isEmpty()) {
        throw CommandFailure.usage(
            here.host()
                + " has no port '"
                + typed
                + "'; it has "
                + present.stream().map(PortName::toString).collect(Collectors.joining(", ")));
      }
      chosen.addAll(named);
    }
    return List.copyOf(chosen);
  }

  /** A record would make the management host one of the cluster's. */
  private int noPorts(Config config, String host, Trial trial) {
    String reason = "the host has no port that is up or expected to be";
    if (json) {
      Map<String, Object> result = AttemptJson.write(host, new Verification(0, trial, null), false);
      result.put("reasons", List.of(reason));
      invocation.printJson(result);
    }
    invocation.message("not proven: " + reason + ". " + VerifyAdvice.forHost(config, "HOST"));
    return NOT_PROVEN;
  }

  private Duration limit(Duration required) {
    if (duration == null) {
      return Collections.max(List.of(USUAL_DURATION, required));
    }
    if (duration.isZero() || duration.compareTo(LONGEST_DURATION) > 0) {
      throw CommandFailure.usage("--duration must be above 0, and at most 7d");
    }
    if (duration.compareTo(required) < 0) {
      invocation.message(
          "--duration is under verify.min_duration ("
              + Words.duration(required)
              + "): that can find a fault, but proves no repair");
    }
    return duration;
  }

  private static @Nullable String sudoer() {
    String user = System.getenv().getOrDefault("SUDO_USER", "");
    return user.isEmpty() || user.equals("root") ? null : user;
  }

  private void relay(String line) {
    invocation.err().println("load: " + Words.printable(line.replace('\t', ' ')));
    invocation.err().flush();
  }

  private int report(Sampled last) {
    Verification verification = last.sample().verification();
    if (verification == null) {
      invocation.message(
          "not proven: another verification began on this host, or its state was lost");
      return NOT_PROVEN;
    }
    String host = last.sample().host();
    if (json) {
      invocation.printJson(AttemptJson.write(host, verification, last.delivered()));
    } else {
      invocation.out().print(VerifyText.of(host, verification, invocation.style()));
    }
    if (!last.delivered()) {
      invocation.message("the result has not reached the spool yet; it goes with a later sample");
    }
    return switch (VerificationJudge.judge(verification).status()) {
      case PASSED -> 0;
      case FAILED -> 1;
      default -> NOT_PROVEN;
    };
  }

  /** On a signal, keeps the process alive until the load is stopped and the attempt recorded. */
  private void windUp(Verifier verifier, CountDownLatch reported, Duration patience) {
    verifier.interrupt();
    try {
      if (!reported.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        invocation.message("interrupted, and the attempt could not be recorded in time");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
