package io.bhealth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @TempDir Path dir;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          jbos                                | bhealth has no command 'jbos'                       | did you mean jobs?
          help jbos                           | bhealth has no command 'jbos'                       | did you mean jobs?
          sweep dif                           | sweep has no command 'dif'                          | did you mean diff?
          jobs --sinec=1h                     | jobs has no option --sinec                          | did you mean --since?
          jobs -json                          | jobs has no option -json                            | did you mean --json?
          jobs -q normal                      | jobs has no option -q                               | did you mean --queue?
          jobs json                           | jobs takes only options, and 'json' is not one      | did you mean --json?
          host n1 n2                          | host takes only NAME, so 'n2' is one word too many  | see 'bhealth host --help'
          jobs --since 2 days ago             | a value with blanks needs quotes: --since '2 days ago' | see
          exempt n1 --for 1h --reason a cable | a value with blanks needs quotes: --reason 'a cable' | see
          job                                 | job needs ID. 4711                                  | see
          jobs --user                         | --user needs USER after it                          | see
          jobs --user --json                  | --user needs USER after it                          | see
          jobs --user a --user b              | --user is given more than once                      | see
          jobs --limit ten                    | --limit takes a whole number, not 'ten'             | see
          jobs --limit 99999999999            | --limit takes a smaller number                      | see
          jobs --json=please                  | --json takes no value                               | see
          jobs --verdict errors,bad           | incomplete, idle or clean, not '                    | see
          exempt n1 --for 8                   | --for takes a duration of up to 100 years, such as  | see
          --debug                             | give a command                                      | Usage:
          actions --since 1h --until 2h       | --until must be after the start, 2026-01-05 07:00   | but is 2026-01-05 06:00
          """)
  void aMistakeGetsASentence(String line, String sentence, String after) {
    assertThat(run(line.split(" "))).isEqualTo(2);
    assertThat(err.toString()).containsSubsequence(sentence, after);
    assertThat(out.toString()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"help job, job --help", "help sweep diff, sweep diff --help"})
  void helpIsACommandToo(String asCommand, String asOption) {
    assertThat(run(asCommand.split(" "))).isZero();
    String printed = out.toString();

    run(asOption.split(" "));

    assertThat(out.toString()).startsWith("Usage").isEqualTo(printed + printed);
  }

  @Test
  void anEmptyStoreIsSaidToBe() throws IOException {
    Files.createFile(dir.resolve("s.db"));
    Path config = Files.writeString(dir.resolve("c.yaml"), "store: s.db");

    assertThat(run("--config", config.toString(), "jobs")).isEqualTo(1);
    assertThat(err.toString()).contains("s.db is an empty file", "restore a backup");
  }

  private int run(String... arguments) {
    Clock clock = Clock.fixed(Instant.parse("2026-01-05T08:00:00Z"), ZoneOffset.UTC);
    return Main.run(arguments, new PrintWriter(out), new PrintWriter(err), clock);
  }
}
