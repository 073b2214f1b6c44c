package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String SITE =
      "links: [{hosts: 'gpu*', rate: 400, ports: [mlx5_0/1, mlx5_1/1]}]\nlimits: {symbol_error: {warn: 5, fail: 50}, link_downed: {fail: 3}}";
  @TempDir Path directory;

  @Test
  void orderAndSpellingDoNotCount() throws Exception {
    Config other =
        read(
            "limits: {link_downed: {fail: 3}, symbol_error: {fail: 50, warn: 5}}\nlinks: [{ports: [mlx5_1/1, mlx5_0/1], rate: 400 Gb/s, hosts: ['gpu*']}]\nmode: observe");
    assertThat(Policy.gateHashOf(other)).isEqualTo(Policy.gateHashOf(read(SITE)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rate: 400|rate: 800",
        "rate: 400|rate: 400, width: 4",
        "gpu*|cpu*",
        ", mlx5_1/1]|]",
        "rate: 400|rate: 400, exclude_devices: mlx5_9",
        "fail: 50|fail: never",
        "warn: 5|warn: 5, idle_warn: 2",
        "limits: {|limits: {wait_per_word: 3, "
      })
  void eachRuleAndLimitCounts(String before, String after) throws Exception {
    Config changed = read(SITE.replace(before, after));
    assertThat(Policy.gateHashOf(changed)).isNotEqualTo(Policy.gateHashOf(read(SITE)));
    assertThat(Policy.hashOf(changed)).isNotEqualTo(Policy.hashOf(read(SITE)));
  }

  @Test
  void devicesExcludedEverywhereCount() throws Exception {
    assertThat(Policy.gateHashOf(read(SITE + "\nhost: {exclude_devices: mlx5_9}")))
        .isNotEqualTo(Policy.gateHashOf(read(SITE)));
  }

  private Config read(String yaml) throws Exception {
    return ConfigFile.read(Files.writeString(directory.resolve("bhealth.yaml"), yaml));
  }
}
