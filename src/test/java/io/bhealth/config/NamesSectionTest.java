package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.model.NamesConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesSectionTest {
  @TempDir Path dir;

  private Config read(String yaml) throws Exception {
    return ConfigFile.read(Files.writeString(dir.resolve("bhealth.yaml"), yaml));
  }

  @Test
  void namesAreReadAsPeopleTypeThem() throws Exception {
    NamesConfig names =
        read("LSF:\r\n  Host-Names:\r\n    Spare-3: N17-ib\r\n    '*': '*-ib'\r\n  hook_users: lsfhook\r\n")
            .names();
    assertThat(names.stated("spare-3.example")).contains("N17-ib");
    assertThat(names.stated("n1")).isEmpty();
    assertThat(names.derived("N1.example")).contains("n1-ib");
    assertThat(names.hookUsers()).containsExactly("lsfhook");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host_names: n1-ib             | expected lines of
          host_names: {"n*": "n*-ib"}   | the key must be one host
          host_names: {"*": ib}         | a name with a *
          host_names: {n1: "*-ib"}      | expected one host
          host_names: {n1: a, N1: b}    | given twice
          hook_users: a b               | write several as
          """)
  void aMistakeIsNamed(String keys, String message) {
    assertThatThrownBy(() -> read("lsf: {" + keys + "}")).hasMessageContaining(message);
  }
}
