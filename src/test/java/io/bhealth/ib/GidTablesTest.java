package io.bhealth.ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.PortName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GidTablesTest {
  private static final PortName PORT = new PortName("mlx5_0", 1);
  private static final Duration PATIENT = Duration.ofMinutes(1);

  @TempDir Path root;
  private Instant now = Instant.EPOCH;

  @Test
  void aTableIsReadEveryQuarterHourAndKeptWhenTimeRunsOut() throws Exception {
    GidTables tables = new GidTables(root, () -> now);
    gid(0, "eth2");
    assertThat(netdevs(tables, 0, PATIENT)).containsExactly("eth2");

    gid(7, "eth2.100");
    assertThat(netdevs(tables, 14, PATIENT)).containsExactly("eth2");
    assertThat(netdevs(tables, 15, Duration.ZERO)).containsExactly("eth2");
    assertThat(netdevs(tables, 16, PATIENT)).containsExactly("eth2", "eth2.100");
  }

  private List<String> netdevs(GidTables tables, int minute, Duration time) throws IOException {
    now = Instant.EPOCH.plus(Duration.ofMinutes(minute));
    return tables.read(List.of(PORT), time).get(PORT).netdevs();
  }

  private void gid(int slot, String netdev) throws IOException {
    Path table = root.resolve("mlx5_0/ports/1/gid_attrs");
    Files.writeString(
        Files.createDirectories(table.resolve("types")).resolve("" + slot), "RoCE v2");
    Files.writeString(Files.createDirectories(table.resolve("ndevs")).resolve("" + slot), netdev);
  }
}
