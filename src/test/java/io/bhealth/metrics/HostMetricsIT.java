package io.bhealth.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code metrics host} on a fixture tree. {@code -Dgolden.update=true} rewrites the files. */
class HostMetricsIT {
  private static final Map<String, String> TREE =
      Map.ofEntries(
          Map.entry("mlx5_0/fw_ver", "28.41.1000"),
          Map.entry("mlx5_0/node_type", "1: CA"),
          Map.entry("mlx5_0/ports/1/state", "4: ACTIVE"),
          Map.entry("mlx5_0/ports/1/phys_state", "5: LinkUp"),
          Map.entry("mlx5_0/ports/1/rate", "400 Gb/sec (4X NDR)"),
          Map.entry("mlx5_0/ports/1/link_layer", "InfiniBand"),
          Map.entry("mlx5_0/ports/1/counters/symbol_error", "12"),
          Map.entry("mlx5_0/ports/1/counters/link_downed", "255"),
          Map.entry("mlx5_0/ports/1/counters/VL15_dropped", "0"),
          Map.entry("mlx5_0/ports/1/counters/port_rcv_errors", "N/A (no PMA)"),
          Map.entry("mlx5_0/ports/1/counters/port_xmit_data", "1000"),
          Map.entry("mlx5_0/ports/1/counters/port_rcv_packets", "10000000000000000000"),
          Map.entry("mlx5_0/ports/1/hw_counters/rx_write_requests", "3800000000"),
          Map.entry("mlx5_0/ports/1/hw_counters/lifespan", "12"),
          Map.entry("mlx5_0/ports/1/hw_counters/not_listed", "1"),
          Map.entry("mlx5_1/board_id", "a \"b\",c|d\ne"),
          Map.entry("mlx5_1/ports/1/state", "1: DOWN"),
          Map.entry("mlx5_1/ports/1/phys_state", "3: Disabled"),
          Map.entry("mlx5_1/ports/1/rate", "10 Gb/sec (4X SDR)"),
          Map.entry("mlx5_1/ports/1/link_layer", "Ethernet"),
          Map.entry("mlx5_1/ports/1/gid_attrs/ndevs/0", "eth2"),
          Map.entry("mlx5_1/ports/1/gid_attrs/types/0", "IB/RoCE v1"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"prometheus", "datadog"})
  void printsTheGoldenOutputAndWritesNothing(String format) throws IOException {
    for (Map.Entry<String, String> file : TREE.entrySet()) {
      Path path = folder.resolve("infiniband").resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue() + "\n");
    }
    Path config =
        Files.writeString(
            folder.resolve("bhealth.yaml"),
            "host: {infiniband_path: infiniband, state_dir: state, deadline: 1m}");
    String bhealth = SimCluster.BUILT.resolve("bin/bhealth").toString();

    Ran ran =
        Ran.run(
                List.of(
                    bhealth, "--config", config.toString(), "metrics", "host", "--format", format),
                Map.of())
            .ok();

    Path golden = Path.of("src/test/resources/metrics/host-" + format + ".txt");
    if (Boolean.getBoolean("golden.update")) {
      Files.writeString(golden, ran.stdout());
    }
    assertThat(ran.stdout()).isEqualTo(Files.readString(golden));
    assertThat(folder.resolve("state")).doesNotExist();
  }
}
