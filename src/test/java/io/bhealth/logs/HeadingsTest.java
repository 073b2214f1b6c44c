package io.bhealth.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.model.JobId;
import io.bhealth.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The headings of daemons' messages: a live Volclava's, which have no year, and odd ones. */
class HeadingsTest {
  private static final String WRITTEN = "2026-12-29T03:45:00Z";

  @TempDir Path folder;
  private Positions positions = new Positions();

  /** What is new in the file since the last call. */
  private List<LogEntry> read(String name, String more, String modified) throws IOException {
    Path file = folder.resolve(name);
    Files.writeString(file, more, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.setLastModifiedTime(file, FileTime.from(Instant.parse(modified)));
    List<LogEntry> entries = new ArrayList<>();
    Clock later = Clock.fixed(Instant.parse("2031-06-01T00:00:00Z"), ZoneOffset.UTC);
    try (LogReader reader =
        new LogReader(
            List.of(folder),
            LogReader.Mode.CATCH_UP,
            positions,
            later,
            entries::add,
            Assertions::fail)) {
      assertThat(reader.pass()).isFalse();
    }
    positions = Positions.fromJson(positions.toJson());
    return entries;
  }

  private List<LogEntry> read(String lines) throws IOException {
    return read("lim.log.n01", lines, WRITTEN);
  }

  private List<LogEntry> captured(String name) throws IOException {
    return read(name, Corpus.text("lava/live/" + name), WRITTEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lim.log.n02",
        "mbatchd.log.mgmt",
        "res.log.n02",
        "sbatchd.log.mgmt",
        "sbatchd.log.n02"
      })
  void everyCapturedLineHasItsTimePidLevelAndText(String name) throws IOException {
    List<String> lines = Corpus.text("lava/live/" + name).lines().toList();
    List<LogEntry> entries = captured(name);

    assertThat(entries).hasSameSizeAs(lines);
    for (int at = 0; at < lines.size(); at++) {
      String[] words = lines.get(at).split(" ", 5);
      Map<String, Object> json = entries.get(at).json("lsf");
      assertThat(json)
          .containsEntry("time", "2026-12-29T" + words[2] + "Z")
          .containsEntry("pid", Long.valueOf(words[3]))
          .containsEntry("understood", true)
          .containsEntry("continued", false)
          .containsEntry("message", words[4].replaceFirst("^\\d 22 ", ""));
      if (!words[4].startsWith("Last")) {
        assertThat(json)
            .containsEntry(
                "level",
                Map.of('2', "critical", '3', "error", '4', "warning").get(words[4].charAt(0)));
      }
    }
  }

  @Test
  void aCountOfRepeatsHasALevelOnlyRightAfterItsOwnProcessSpoke() throws IOException {
    assertThat(captured("lim.log.n02"))
        .filteredOn(entry -> entry.message().startsWith("Last message"))
        .extracting(LogEntry::pid, LogEntry::level)
        .containsExactly(
            tuple(43L, null), tuple(102L, "warning"), tuple(1192L, null), tuple(1192L, "warning"));
  }

  @Test
  void sbatchdNamesJobsWithoutBrackets() throws IOException {
    assertThat(captured("sbatchd.log.n02"))
        .allSatisfy(entry -> assertThat(entry.message()).contains("job " + entry.job() + " pid"));
    assertThat(captured("mbatchd.log.mgmt")).allMatch(entry -> entry.job() == null);
    assertThat(
            read("Dec 29 03:00:00 7 3 22 f: job 4[2] failed.\nDec 29 03:00:00 7 3 22 job 1.5x\n"))
        .extracting(LogEntry::job)
        .containsExactly(new JobId(4, 2), null);
  }

  @ParameterizedTest
  @CsvSource({
    "Dec 31 23:59:58, 2027-01-01T00:00:03Z, 2026-12-31T23:59:58Z",
    "Jan  1 00:00:03, 2027-01-01T00:00:03Z, 2027-01-01T00:00:03Z",
    // The file server's clock is behind, or the daemon's zone is ahead.
    "Jan  1 00:00:03, 2026-12-31T23:59:00Z, 2027-01-01T00:00:03Z",
    "Jan  1 13:00:00, 2026-12-31T23:00:00Z, 2027-01-01T13:00:00Z",
    "Jan  5 08:00:00, 2026-12-31T23:59:00Z, 2026-01-05T08:00:00Z",
    "Mar  1 08:00:00, 2027-01-02T00:00:00Z, 2026-03-01T08:00:00Z",
    "Feb 29 08:00:00, 2029-01-02T00:00:00Z, 2028-02-29T08:00:00Z"
  })
  void theYearGoesByTheFilesLastChange(String stamp, String modified, Instant time)
      throws IOException {
    assertThat(read("lim.log.n01", stamp + " 1194 3 22 x\n", modified))
        .extracting(LogEntry::time)
        .containsExactly(time);
  }

  @Test
  void aPidThatLooksLikeAYearIsAPidEvenAfterARestart() throws IOException {
    assertThat(read("Dec 29 03:00:00 2019 3 22 5 jobs\n"))
        .extracting(LogEntry::pid, LogEntry::level, LogEntry::message)
        .containsExactly(tuple(2019L, "error", "5 jobs"));
    assertThat(read("Dec 29 03:00:01 2019 Last message repeated 2 times\n"))
        .extracting(LogEntry::pid, LogEntry::time)
        .containsExactly(tuple(2019L, Instant.parse("2026-12-29T03:00:01Z")));
  }

  @Test
  void ibmsYearIsAYear() throws IOException {
    assertThat(
            read(
                """
                Dec 29 03:00:00 2019 5 4 10.1 max job 100
                Dec 29 03:00:01 2019 Last message repeated 2 time(s).
                """))
        .extracting(entry -> String.valueOf(entry.time()), LogEntry::pid, LogEntry::job)
        .containsExactly(
            tuple("2019-12-29T03:00:00Z", 5L, null), tuple("2019-12-29T03:00:01Z", null, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Dec 29 03:00:01 1194 oops",
        "Dec 29 03:00:01 2019 oops",
        "Dec 29 03:00:01 n01 lim[7]: by syslog",
        "Feb 30 03:00:01 1194 3 22 no such day",
        "2026-12-29 03:00:01 ERROR another form"
      })
  void aLineThatIsNotUnderstoodSaysSoAndStaysWhole(String line) throws IOException {
    String known = "Dec 29 03:00:00 1194 3 22 known\n";
    List<LogEntry> entries = read(known + line + "\n" + known);

    assertThat(entries).extracting(LogEntry::message).containsExactly("known", line, "known");
    assertThat(entries.get(1).json("lsf"))
        .containsEntry("understood", false)
        .containsEntry("time", null)
        .containsEntry("level", null)
        .containsEntry("pid", null);
  }
}
