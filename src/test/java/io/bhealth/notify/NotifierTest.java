package io.bhealth.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.exec.ProcessRunner;
import io.bhealth.model.NotifyConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotifierTest {
  @TempDir Path dir;

  private static Optional<String> send(String... command) {
    return new Notifier(
            new NotifyConfig(List.of(command), Duration.ofSeconds(30)), new ProcessRunner())
        .send(Map.of("host", "n01 \"é\""));
  }

  @Test
  void theCommandReadsOneLineOfJson() throws Exception {
    Path received = dir.resolve("what it read");
    assertThat(send("tee", received.toString())).isEmpty();
    assertThat(Files.readString(received)).isEqualTo("{\"host\":\"n01 \\\"é\\\"\"}\n");
  }

  @Test
  void aFailureIsReturned() {
    assertThat(send("sh", "-c", "echo no mail server >&2; exit 3"))
        .contains("notify.command sh failed: exit 3: no mail server");
  }

  @Test
  void noCommandIsNoProblem() {
    assertThat(send()).isEmpty();
  }
}
