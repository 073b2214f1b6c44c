package io.bhealth.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.NotifyConfig;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import java.util.Map;
import java.util.Optional;

/** Runs {@code notify.command}. Its failure is reported, and never stops a decision. */
public final class Notifier {
  private final NotifyConfig config;
  private final Runner runner;

  public Notifier(NotifyConfig config, Runner runner) {
    this.config = config;
    this.runner = runner;
  }

  /** Gives the command one line of JSON on stdin, and returns the problem if it failed. */
  public Optional<String> send(Map<String, Object> json) {
    if (config.command().isEmpty()) {
      return Optional.empty();
    }
    String line = new String(Json.write(json), UTF_8) + "\n";
    Outcome outcome = runner.run(Command.of(config.command(), config.timeout()).withInput(line));
    if (outcome.succeeded()) {
      return Optional.empty();
    }
    return Optional.of(
        Words.printable(
            "notify.command " + config.command().get(0) + " failed: " + outcome.describe()));
  }
}
