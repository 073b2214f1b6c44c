package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.PortName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the programs of infiniband-diags on one subnet.
 *
 * @param localPort null for the one that the tools choose
 */
public record Diags(
    Path binDir, boolean sudo, @Nullable PortName localPort, Duration timeout, Runner runner) {

  /** The program and its arguments, as sudoers must allow them. */
  List<String> commandLine(String tool, List<String> arguments) {
    List<String> words = new ArrayList<>(List.of(binDir.resolve(tool).toString()));
    if (localPort != null) {
      words.addAll(List.of("-C", localPort.device(), "-P", Integer.toString(localPort.number())));
    }
    words.addAll(arguments);
    return words;
  }

  /** Throws unless the tool ran to its end; the caller judges the status. */
  Outcome.Exited run(String tool, List<String> arguments) {
    List<String> words = new ArrayList<>(sudo ? List.of("sudo", "-n") : List.of());
    words.addAll(commandLine(tool, arguments));
    Outcome outcome = runner.run(Command.of(words, timeout));
    Path program = binDir.resolve(tool);
    boolean started =
        outcome instanceof Outcome.Exited exited && !exited.stderr().contains("not found");
    if (!started && !Files.exists(program)) {
      throw new FabricException(
          "there is no " + program + ": install infiniband-diags, or set infiniband_diags.bin_dir");
    }
    if (outcome instanceof Outcome.Exited exited) {
      return exited;
    }
    throw new FabricException(tool + ": " + outcome.describe());
  }

  /** Throws unless the tool exits 0. */
  Outcome.Exited succeed(String tool, List<String> arguments) {
    Outcome.Exited exited = run(tool, arguments);
    if (!exited.succeeded()) {
      throw failure(tool, exited);
    }
    return exited;
  }

  /** Names the cause where the tools' words are known. */
  static FabricException failure(String tool, Outcome.Exited exited) {
    String said = exited.stderr();
    String cause = tool + " failed";
    if (said.lines().anyMatch(line -> line.startsWith("sudo:") || line.startsWith("Sorry, user"))) {
      cause = "sudo does not allow " + tool + "; install the rule in config/sudoers-sweep";
    } else if (said.contains("No SM/SA found") || said.contains("Query SA failed")) {
      cause = "no subnet manager answers " + tool;
    } else if (said.contains("can't read ABI version")) {
      cause = "this host has no InfiniBand device, or ib_umad is not loaded";
    } else if (said.contains("can't open UMAD port")) {
      cause =
          tool
              + " cannot open the local port: either there is none, or this account may not use"
              + " /dev/infiniband/umad* (see infiniband_diags.sudo)";
    }
    return new FabricException(cause + " (" + exited.describe() + ")");
  }

  String subnet() {
    return localPort == null ? "" : localPort.toString();
  }
}
