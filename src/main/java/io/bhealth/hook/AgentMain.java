package io.bhealth.hook;

import io.bhealth.agent.Agent;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Durations;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.model.FileProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Started by {@code libexec/bhealth-agent} with the caller's directory, and then the arguments of
 * {@code bhealth}. Picocli would stay in memory on every host, so they are read here.
 */
public final class AgentMain {
  private static final String USAGE =
      "usage: bhealth [--config FILE] agent [--socket PATH] [--boot-grace DURATION]";

  private AgentMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    int status = Hook.MISCONFIGURED;
    try {
      Optional<Agent.Options> options = options(arguments);
      if (options.isEmpty()) {
        HookMain.log(USAGE);
      } else {
        new Agent(options.get(), command -> ProcessRunner.sparing().run(command), HookMain::log)
            .run();
      }
    } catch (ConfigException e) {
      e.mistakes().forEach(HookMain::log);
    } catch (IOException e) {
      HookMain.log(FileProblems.describe(e));
      status = Hook.FAILED;
    }
    // Exit would wait for threads that are stuck in the kernel.
    Runtime.getRuntime().halt(status);
  }

  private static Optional<Agent.Options> options(String[] arguments) {
    Path directory = Path.of(arguments[0]);
    Map<String, String> given = new HashMap<>();
    Deque<String> words = new ArrayDeque<>(List.of(arguments).subList(1, arguments.length));
    while (!words.isEmpty()) {
      String[] word = words.remove().split("=", 2);
      if (!word[0].equals("agent")) {
        String value = word.length == 2 ? word[1] : words.poll();
        if (value == null || value.isEmpty()) {
          return Optional.empty();
        }
        given.put(word[0], value);
      }
    }
    String config = given.remove("--config");
    String socket = given.remove("--socket");
    String grace = given.remove("--boot-grace");
    if (!given.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new Agent.Options(
              config == null ? ConfigFile.DEFAULT_PATH : directory.resolve(config),
              socket == null ? null : directory.resolve(socket),
              grace == null ? Duration.ZERO : Durations.parse(grace)));
    } catch (IllegalArgumentException e) {
      HookMain.log(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }
}
