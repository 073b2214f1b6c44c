package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate: NDR                    | rate: 400
          rate: 400G                   | rate: 400
          rate: 400 gbps               | rate: 400
          rate: 400 Gb/sec (4X NDR)    | rate: 400
          rate: hdr100                 | rate: 100
          rate: 2X NDR                 | rate: 200
          rate: NDR, width: 2X         | rate: 200, width: 2X
          rate: FDR                    | rate: 56
          rate: FDR10                  | rate: 40
          ports: [mlx5_0, mlx4_0/2]    | ports: [mlx5_0/1, mlx4_0/2]
          ports: ["mlx5_[0-1]"]        | ports: [mlx5_0/1, mlx5_1/1]
          """)
  void twoSpellingsAreOnePolicy(String typed, String plain) throws Exception {
    Config one = rule(typed);
    Config other = rule(plain);

    assertThat(one.links()).isEqualTo(other.links());
    assertThat(Policy.hashOf(one)).isEqualTo(Policy.hashOf(other));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rate: ZDR",
        "rate: NDR300",
        "rate: 0G",
        "rate: 400M",
        "ports: all",
        "ports: [1]",
        "ports: [eth0]"
      })
  void whatWouldFailEveryHostIsRefused(String typed) {
    assertThatThrownBy(() -> rule(typed)).hasMessageContaining("expected a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"host: &a {<<: *a}", "links: &a [*a]", "host: &a {x: &b {<<: [*a]}}"})
  void anAliasInsideItsOwnValueIsRefused(String yaml) {
    assertThatThrownBy(() -> read("mode: observe\n" + yaml))
        .hasMessageContaining(":2: the alias *a is inside the value");
  }

  @Test
  void aliasesThatMultiplyAreRefused() {
    StringBuilder yaml = new StringBuilder("a0: &a0 {x: 1}\n");
    for (int level = 1; level < 25; level++) {
      yaml.append("a%d: &a%1$d {<<: [*a%d, *a%2$d]}\n".formatted(level, level - 1));
    }

    assertThatThrownBy(() -> read(yaml.toString()))
        .hasMessageContaining("makes the file too large");
  }

  private Config rule(String terms) throws Exception {
    return read("links: [{hosts: n1, " + terms + "}]");
  }

  private Config read(String yaml) throws Exception {
    return ConfigFile.read(Files.writeString(dir.resolve("bhealth.yaml"), yaml));
  }
}
