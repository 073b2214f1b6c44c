package io.bhealth.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped script that lays out {@code logs} for Datadog's agent. */
class DatadogLogsIT {
  @TempDir Path folder;

  @Test
  void eachTypeHasItsFileAndEachJobItsId() throws Exception {
    Requires.program("jq");
    Path logs = Files.createDirectory(folder.resolve("logs"));
    Path out = Files.createDirectory(folder.resolve("out"));
    Files.writeString(
        logs.resolve("mbatchd.log.mgmt01"),
        """
        Mar  3 10:00:00 2026 411 3 10.1 exitJob: Job <88[10]> has exited
        Mar  3 10:00:01 2026 411 6 10.1 reconfigured
        """);
    Files.writeString(logs.resolve("795.3.err"), "a \"quoted\" $(word)\n");
    String script = SimCluster.BUILT.resolve("config/datadog/forward-logs.bash").toString();

    Ran.run(List.of("bash", script, out.toString(), logs.toString()), Map.of("TZ", "UTC")).ok();

    assertThat(fields(out.resolve("system"), "log_type", "job_id", "level", "host", "timestamp"))
        .containsExactly(
            "system 88 error mgmt01 2026-03-03T10:00:00Z",
            "system absent info mgmt01 2026-03-03T10:00:01Z");
    assertThat(fields(out.resolve("job"), "log_type", "job_id", "job", "level", "host", "message"))
        .containsExactly("job 795 795[3] error absent a \"quoted\" $(word)");
  }

  private static List<String> fields(Path file, String... names) throws IOException {
    List<String> rows = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      JsonNode entry = new ObjectMapper().readTree(line);
      rows.add(
          Stream.of(names)
              .map(name -> entry.has(name) ? entry.get(name).asText() : "absent")
              .collect(Collectors.joining(" ")));
    }
    return rows;
  }
}
