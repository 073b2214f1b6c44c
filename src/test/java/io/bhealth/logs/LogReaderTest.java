package io.bhealth.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.testing.Corpus;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogReaderTest {
  private static final String HEAD = "Jan  5 21:46:34 2026 30196 4 10.1 ";

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-06T00:00:00Z"));
  private final List<LogEntry> entries = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  @Test
  void readsCapturedDaemonLines() throws IOException {
    append(
        "mbatchd.log.ip-11-21-111-198.ec2.internal",
        Corpus.text("lsf/datadog/daemon_log_lines.txt"));
    once();

    assertThat(entries)
        .extracting(LogEntry::level)
        .containsExactly("error", "error", "warning", "warning");
    assertThat(entries.get(0).message()).isEqualTo("mbdReConf: start");
    assertThat(entries.get(1).json("lsf"))
        .containsEntry("time", "2026-01-15T19:18:46Z")
        .containsEntry("job", "2566[10]")
        .containsEntry("daemon", "mbatchd")
        .containsEntry("host", "ip-11-21-111-198.ec2.internal")
        .containsEntry("log_type", "system");
  }

  @Test
  void joinsTheLinesOfAMessageButNotOfAJob() throws IOException {
    append("4711.err", "\uFEFFone\r\n\r\ntwo");
    append("lim.log.n01", HEAD + "a\r\n  b\r\n" + HEAD + "c");
    append("lsb.events", "not a log\n");
    Files.createSymbolicLink(folder.resolve("4712.out"), folder.resolve("lsb.events"));
    once();

    assertThat(messages()).containsExactly("one", "", "two", "a\n  b", "c");
    assertThat(entries.get(0).json("lsf"))
        .containsEntry("job", "4711")
        .containsEntry("level", "error")
        .containsEntry("log_type", "job");
  }

  @Test
  void splitsWhatIsTooLongAndLosesNothing() throws IOException {
    String line = "€".repeat(800_000);
    append("lim.log.n01", HEAD + line + "\n");
    once();

    assertThat(String.join("", messages()).equals(line)).isTrue();
    assertThat(messages()).allMatch(text -> text.length() * 3 <= Chunk.MOST_ENTRY_BYTES);
    assertThat(entries.subList(1, entries.size()))
        .allMatch(entry -> entry.continued() && "warning".equals(entry.level()));
  }

  @Test
  void waitsForTheRestOfALineAndOfAMessage() throws IOException {
    try (LogReader reader = follower(folder, new Positions())) {
      append("lim.log.n01", HEAD + "a\n");
      reader.pass();
      append("lim.log.n01", " b\n" + HEAD + "half");
      settle(reader);
      assertThat(messages()).containsExactly("a\n b");

      append("lim.log.n01", " whole\n");
      settle(reader);
      assertThat(messages()).containsExactly("a\n b", "half whole");
    }
  }

  @Test
  void finishesADeletedFileAndStartsAnOverwrittenOneAgain() throws IOException {
    try (LogReader reader = follower(folder, new Positions())) {
      append("1.out", "a\n");
      append("2.out", "same\nold\n");
      reader.pass();
      append("1.out", "b\n");
      Files.delete(folder.resolve("1.out"));
      Files.writeString(folder.resolve("2.out"), "same\nnew and longer\n");
      settle(reader);
    }
    assertThat(messages()).containsExactly("a", "same", "old", "same", "new and longer", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"first\n", ""})
  void keepsTheOrderWhenACopyAndTruncationComeAfterTheListing(String printed) throws IOException {
    Path live = folder.resolve("2.out");
    Consumer<LogEntry> rotatingMeanwhile =
        entry -> {
          entries.add(entry);
          if (entry.message().equals("rotate")) {
            try {
              Files.copy(live, folder.resolve("2.out.1"));
              Files.writeString(live, "a newer and longer line\n");
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    try (LogReader reader =
        new LogReader(
            List.of(folder),
            LogReader.Mode.FOLLOW,
            new Positions(),
            clock,
            rotatingMeanwhile,
            warnings::add)) {
      append("2.out", printed);
      reader.pass();
      entries.clear();
      append("2.out", "older\n");
      append("1.out", "rotate\n");
      settle(reader);
    }
    assertThat(messages()).containsExactly("rotate", "older", "a newer and longer line");
  }

  @Test
  void keepsTheOrderWhenAScanMissesARenamedFile() throws IOException {
    append("1.out", "newer\n");
    Path elsewhere = Files.writeString(folder.resolve("in-mid-rename"), "older\n");
    // The warning about the second path comes just after the first has been scanned.
    Consumer<String> renamingMeanwhile =
        warning ->
            assertThat(elsewhere.toFile().renameTo(folder.resolve("1.out.1").toFile())).isTrue();
    try (LogReader reader =
        new LogReader(
            List.of(folder, folder.resolve("no/such")),
            LogReader.Mode.FOLLOW,
            new Positions(),
            clock,
            entries::add,
            renamingMeanwhile)) {
      settle(reader);
    }
    assertThat(messages()).containsExactly("older", "newer");
  }

  @Test
  void aDamagedArchiveCostsOnlyItselfAndWarnsOnce() throws IOException {
    append("lim.log.n01.1.gz", "no archive");
    append("lim.log.n01", HEAD + "a\n");
    try (LogReader reader = follower(folder, new Positions())) {
      settle(reader);
    }
    assertThat(messages()).containsExactly("a");
    assertThat(warnings).singleElement().asString().contains("lim.log.n01.1.gz");
  }

  @Test
  void refusesPositionsOfAnotherVersion() throws IOException {
    append("positions", "{\"version\": 2}");
    assertThatThrownBy(() -> PositionsFile.open(folder.resolve("positions")))
        .hasMessageContaining("its version is 2");
  }

  @Test
  void everyLineComesOnceWhateverHappensBetweenPasses() throws IOException {
    for (int seed = 0; seed < 40; seed++) {
      entries.clear();
      List<String> written =
          play(new Random(seed), Files.createDirectory(folder.resolve("seed" + seed)));
      assertThat(messages()).as("seed " + seed).isEqualTo(written);
    }
    assertThat(warnings).isEmpty();
  }

  private List<String> play(Random random, Path directory) throws IOException {
    Path live = Files.createFile(directory.resolve("sbatchd.log.node-17"));
    List<String> written = new ArrayList<>();
    Positions positions = new Positions();
    LogReader reader = follower(random.nextBoolean() ? directory : live, positions);
    for (int step = 0; step < 50; step++) {
      Path rotated = Path.of(live + "." + step);
      FileTime time = FileTime.fromMillis(1000L * step);
      switch (random.nextInt(10)) {
        case 0 -> {
          Files.setLastModifiedTime(Files.move(live, rotated), time);
          Files.createFile(live);
        }
        case 1 -> {
          Files.setLastModifiedTime(Files.copy(live, rotated), time);
          if (random.nextBoolean()) {
            settle(reader);
          }
          Files.write(live, new byte[0]);
        }
        case 2 -> {
          try (OutputStream out =
              new GZIPOutputStream(Files.newOutputStream(Path.of(rotated + ".gz")))) {
            Files.copy(live, out);
          }
          Files.setLastModifiedTime(Path.of(rotated + ".gz"), time);
          Files.delete(live);
          Files.createFile(live);
        }
        case 3 -> {
          reader.close();
          positions = Positions.fromJson(positions.toJson());
          reader = follower(directory, positions);
        }
        case 4 -> reader.pass();
        case 5 -> settle(reader);
        default -> {
          written.add(
              "step " + step + (random.nextBoolean() ? "" : "\n more".repeat(random.nextInt(300))));
          Files.writeString(
              live, HEAD + written.get(written.size() - 1) + "\n", StandardOpenOption.APPEND);
        }
      }
    }
    settle(reader);
    reader.close();
    return written;
  }

  private LogReader follower(Path path, Positions positions) {
    return new LogReader(
        List.of(path), LogReader.Mode.FOLLOW, positions, clock, entries::add, warnings::add);
  }

  private void settle(LogReader reader) {
    reader.pass();
    clock.advance(Duration.ofSeconds(2));
    reader.pass();
  }

  private void once() throws IOException {
    try (LogReader reader =
        new LogReader(
            List.of(folder),
            LogReader.Mode.ONCE,
            new Positions(),
            Clock.system(ZoneOffset.UTC),
            entries::add,
            warnings::add)) {
      boolean more = true;
      while (more) {
        more = reader.pass();
      }
    }
  }

  private List<String> messages() {
    return entries.stream().map(LogEntry::message).toList();
  }

  private void append(String file, String text) throws IOException {
    Files.writeString(
        folder.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
