package io.bhealth.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.fuzz.FuzzTarget;
import io.bhealth.model.json.Json;
import io.bhealth.testing.Corpus;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/** A daemon's log, its name, and the file of positions. */
public final class LogFuzzing {
  private static final String NAME = "mbatchd.log.n01";

  private LogFuzzing() {}

  public static List<FuzzTarget> targets() {
    return List.of(
        FuzzTarget.ofText(
            "log-lines",
            () -> List.of(Corpus.text("lsf/datadog/daemon_log_lines.txt")),
            LogFuzzing::cut),
        FuzzTarget.ofText(
            "log-name",
            () -> List.of(NAME + ".1.gz", "4711.3.err"),
            input -> LogName.of(new String(input, UTF_8))),
        new FuzzTarget(
            "log-positions",
            () -> {
              Positions positions = new Positions();
              positions.put(
                  Path.of("/logs", NAME),
                  List.of(cut("Jan  5 21:46:34 2026 30196 4 10.1 up\n".getBytes(UTF_8))));
              return List.of(positions.toJson());
            },
            input -> {
              try {
                Positions.fromJson(input);
              } catch (IllegalArgumentException refused) {
                // The command names the file.
              }
            }));
  }

  private static Cursor cut(byte[] log) {
    LogFile file = new LogFile(Path.of(NAME), LogName.of(NAME), 1, log.length, Instant.EPOCH);
    return new Chunk(file, Cursor.atStartOf(file), log, ZoneOffset.UTC)
        .cut(Chunk.Ending.LINE_AND_MESSAGE, entry -> Json.write(entry.json("lsf")));
  }
}
