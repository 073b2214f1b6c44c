package io.bhealth.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessRunnerTest {
  private static final Duration PATIENT = Duration.ofSeconds(30);
  private final Runner runner = new ProcessRunner();
  @TempDir Path dir;

  private Command shell(String script, Duration deadline) {
    return Command.of(List.of("/bin/sh", "-c", script, "sh", dir.toString()), deadline);
  }

  @Test
  void argumentsArriveUnchanged() {
    List<String> words =
        List.of("printf", "[%s]", "a b", " padded ", "", "\"q\" 'r'", "${HOME}", "a\\b", "$(id)");
    assertThat(runner.run(Command.of(words, PATIENT)))
        .isEqualTo(new Outcome.Exited(0, "[a b][ padded ][][\"q\" 'r'][${HOME}][a\\b][$(id)]", ""));
  }

  @Test
  void keepsStatusAndBothStreams() {
    assertThat(runner.run(shell("printf 'a\\377b'; echo oops >&2; exit 255", PATIENT)))
        .isEqualTo(new Outcome.Exited(255, "a\uFFFDb", "oops\n"));
  }

  @Test
  void stdinIsWrittenAndClosed() {
    assertThat(runner.run(shell("cat", PATIENT))).isEqualTo(new Outcome.Exited(0, "", ""));
    assertThat(runner.run(shell("cat", PATIENT).withInput("é\n")))
        .isEqualTo(new Outcome.Exited(0, "é\n", ""));
  }

  @Test
  void aChildNeedNotReadItsInput() {
    for (int size : new int[] {10, 10, 10, 5_000, 1 << 20}) {
      assertThat(runner.run(shell("exit 0", PATIENT).withInput("x".repeat(size))))
          .isEqualTo(new Outcome.Exited(0, "", ""));
    }
  }

  @Test
  void theEnvironmentIsOnlyWhatWasGiven() {
    Command env = Command.of(List.of("/usr/bin/env"), PATIENT);
    assertThat(runner.run(env.withEnvironment(Map.of("A", "b c"))))
        .isEqualTo(new Outcome.Exited(0, "A=b c\n", ""));
    assertThat(runner.run(env.withEnvironment(Map.of()))).isEqualTo(new Outcome.Exited(0, "", ""));
  }

  @Test
  void aMissingProgramIsNamed() {
    Outcome outcome = runner.run(Command.of(List.of(dir + "/absent"), PATIENT));
    assertThat(outcome).isInstanceOf(Outcome.Failed.class);
    assertThat(outcome.describe()).contains(dir + "/absent");
  }

  @Test
  void theDeadlineKillsAChildThatIgnoresTermAndItsOwnChild() throws Exception {
    String script = "trap '' TERM; sleep 600 & echo $$ $! >\"$1/pids\"; wait";
    assertThat(runner.run(shell(script, Duration.ofMillis(1500))))
        .isEqualTo(new Outcome.Failed("no answer within 1.5 s"));
    for (String pid : Files.readString(dir.resolve("pids")).strip().split(" ", -1)) {
      assertThat(endsSoon(Long.parseLong(pid))).as("process %s ended", pid).isTrue();
    }
  }

  @Test
  void aGrandchildThatHoldsThePipeIsNotWaitedFor() throws Exception {
    runner.run(shell("sleep 600 & echo $! >\"$1/pid\"; sleep 0.2", Duration.ofMillis(1500)));
    long pid = Long.parseLong(Files.readString(dir.resolve("pid")).strip());
    Optional<ProcessHandle> orphan = ProcessHandle.of(pid);
    assertThat(orphan).as("the runner returned while the pipe was still held").isPresent();
    orphan.get().destroyForcibly();
  }

  @Test
  void endlessOutputIsCutOff() {
    assertThat(new ProcessRunner(line -> {}, 1 << 20).run(Command.of(List.of("yes"), PATIENT)))
        .isEqualTo(new Outcome.Failed("wrote more than 1 MB"));
  }

  @Test
  void tracesTheCommandAndItsEnd() {
    List<String> lines = new ArrayList<>();
    new ProcessRunner(lines::add).run(Command.of(List.of("false", "x"), PATIENT));
    assertThat(lines).hasSize(2).startsWith("run: false x");
    assertThat(lines.get(1)).matches("false, after \\d+ ms: exit 1");
  }

  /** A zombie has ended: a container's first process may never collect it. */
  private static boolean endsSoon(long pid) throws InterruptedException {
    for (int attempt = 0; attempt < 200; attempt++) {
      if (ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty()) {
        return true;
      }
      Thread.sleep(50);
    }
    return false;
  }
}
