package io.bhealth.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputPathsTest {
  private static final JobId ELEMENT = new JobId(4800, 3);

  @Test
  void fillsInTheJobAndItsDirectory() {
    assertThat(
            new OutputPaths(ELEMENT, "", "$HOME/run", "/home/a").resolve("%J.%I.out", "/tmp/e%J"))
        .isEqualTo(new JobFiles("/home/a/run/4800.3.out", "/tmp/e4800"));
  }

  @Test
  void guessesNoDirectory() {
    assertThat(new OutputPaths(ELEMENT, "", "$HOME", "").resolve("out", "/dev/null"))
        .isEqualTo(JobFiles.UNKNOWN);
    assertThat(new OutputPaths(ELEMENT, "", "", "").resolve("out", "")).isEqualTo(JobFiles.UNKNOWN);
  }

  @Test
  void takesTheLatestDirectoryFromAHistory() {
    assertThat(
            OutputPaths.inHistory(
                ELEMENT,
                "CWD <$HOME>, Output File (overwrite) <o%J>, ErrorFile <e>;",
                List.of("Execution CWD </a>;", "Execution CWD </b>;")))
        .isEqualTo(new JobFiles("/b/o4800", "/b/e"));
  }
}
