package io.bhealth.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Corpus;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stand-in has to behave like the hardware, or the tests that rest on it show nothing. */
class SimHostTest {
  @TempDir Path folder;
  private SimHost host;
  private SimPort port;

  @BeforeEach
  void createHost() {
    host = new SimHost(folder, SimCluster.BUILT, "n01", 1, 2, Instant.EPOCH);
    port = host.port(1);
  }

  @Test
  void showsTheFilesOfARealAdapter() {
    Path real = Corpus.path("infiniband/sysfs/gpud-h100/class/infiniband/mlx5_0/ports/1");

    assertThat(names(port.directory().resolve("counters")))
        .containsExactlyInAnyOrder(names(real.resolve("counters")));
    assertThat(names(port.directory().resolve("hw_counters")))
        .contains(names(real.resolve("hw_counters")));
    for (String file : List.of("state", "phys_state", "rate", "link_layer")) {
      assertThat(SimFiles.read(port.directory().resolve(file)).strip())
          .isEqualTo(SimFiles.read(real.resolve(file)).strip());
    }
  }

  @Test
  void portCountersSaturateAndHardwareCountersWrap() {
    port.raise("local_link_integrity_errors", 20).raise("packet_seq_err", (1L << 32) + 5);

    assertThat(port.read("local_link_integrity_errors")).isEqualTo(15);
    assertThat(port.read("packet_seq_err")).isEqualTo(5);
  }

  @Test
  void perfqueryClearsOnlyWhatItsPortAndMaskName() {
    List<String> counters = List.of("symbol_error", "port_xmit_wait", "port_xmit_data");
    host.ports().forEach(each -> counters.forEach(counter -> each.raise(counter, 9)));

    assertThat(perfquery("-C mlx5_1 -P 1 -R 99 1 0x10fff")).as("another LID").isEqualTo(255);
    assertThat(perfquery("-C mlx5_1 -P 1 -R 17 1 0x10fff")).isZero();
    assertThat(counters).map(port::read).containsExactly(0L, 0L, 9L);
    assertThat(counters).map(host.port(0)::read).containsExactly(9L, 9L, 9L);

    assertThat(perfquery("-R")).isZero();
    assertThat(counters).map(host.port(0)::read).containsExactly(0L, 0L, 0L);
  }

  private int perfquery(String arguments) {
    List<String> command = new ArrayList<>(List.of(folder.resolve("bin/perfquery").toString()));
    command.addAll(List.of(arguments.split(" ")));
    return Ran.run(command, Map.of()).exit();
  }

  private static String[] names(Path directory) {
    return directory.toFile().list();
  }
}
