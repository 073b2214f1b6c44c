package io.bhealth.ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.host.TestHost;
import io.bhealth.model.Counter;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Pcie;
import io.bhealth.model.PortStatus;
import io.bhealth.testing.Corpus;
import io.bhealth.window.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SysfsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "gpud-h100, mlx5_0/1 mlx5_1/1 mlx5_4/1 mlx5_5/1 mlx5_6/1 mlx5_7/1 mlx5_8/1 mlx5_9/1 mlx5_bond_0/1",
    "gcm-a100-stuck-init, mlx5_0/1 mlx5_1/1 mlx5_2/1 mlx5_3/1 mlx5_6/1 mlx5_7/1 mlx5_8/1 mlx5_9/1",
    "node-exporter, i40iw0/1 mlx4_0/1 mlx4_0/2",
    "procfs, hfi1_0/1 mlx4_0/1 mlx4_0/2 mlx5_0/1"
  })
  void everyCaptureGivesItsPortsAndEveryNumberInItsFiles(String tree, String ports)
      throws IOException {
    Survey survey = survey(capture(tree));

    assertThat(survey.ports())
        .map(port -> port.name().toString())
        .containsExactly(ports.split(" "));
    for (Reading port : survey.ports()) {
      Path folder = capture(tree).resolve(port.name().device() + "/ports/" + port.name().number());
      Map<String, Long> expected = new HashMap<>();
      for (Counter counter : Counter.catalogue()) {
        for (String place : List.of("counters/%s", "hw_counters/%s", "counters_ext/%s_64")) {
          Path file = folder.resolve(place.formatted(counter.name()));
          if (Files.exists(file) && !Files.readString(file).startsWith("N/A")) {
            expected.put(counter.name(), Long.parseLong(Files.readString(file).strip()));
          }
        }
      }
      assertThat(port.values()).as("%s", port.name()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gpud-h100, mlx5_0/1, ACTIVE, 400, 4, true",
    "gpud-h100, mlx5_bond_0/1, ACTIVE, 200, 2, false",
    "gcm-a100-stuck-init, mlx5_0/1, ACTIVE, 200, 4, true",
    "gcm-a100-stuck-init, mlx5_6/1, INIT, 200, 4, true",
    "node-exporter, i40iw0/1, ACTIVE, 10, 4, true",
    "node-exporter, mlx4_0/2, ACTIVE, 40, 4, true",
    "procfs, hfi1_0/1, ACTIVE, 100, 4, true",
    "procfs, mlx4_0/2, ACTIVE, 40, 4, true",
    "procfs, mlx5_0/1, ACTIVE, 25, 1, true"
  })
  void capturedLinks(
      String tree, String name, LinkState state, double rate, int width, boolean infiniband)
      throws IOException {
    PortStatus port = port(survey(capture(tree)), name).status();

    assertThat(port.link()).isEqualTo(new Link(state, rate, width));
    assertThat(port.infiniband()).isEqualTo(infiniband);
  }

  @Test
  void capturedOddities() throws IOException {
    Survey exporter = survey(capture("node-exporter"));
    assertThat(port(exporter, "i40iw0/1").values()).isEmpty();
    assertThat(port(exporter, "i40iw0/1").unreadable()).hasSize(17).contains("symbol_error");
    assertThat(port(exporter, "mlx4_0/2").values()).containsEntry("port_xmit_data", 3733440L);
    assertThat(port(survey(capture("procfs")), "mlx5_0/1").status().guid())
        .isEqualTo("0x0a7fbc1245efd23b");
    assertThat(port(survey(capture("gcm-a100-stuck-init")), "mlx5_0/1").status().guid()).isNull();
  }

  @Test
  void namesThePortForTheMachineRoom() throws IOException {
    TestHost host = new TestHost(directory, 1);

    Survey survey = survey(root());

    PortStatus port = survey.ports().get(0).status();
    assertThat(port.guid()).isEqualTo("0xa088c20300000010");
    assertThat(port.pciAddress()).isEqualTo("0000:18:00.0");
    assertThat(port.pcie()).isEqualTo(new Pcie(16, 32));
    assertThat(survey.lids()).containsEntry(port.name(), 16);

    host.sim.port(0).down();
    survey = survey(root());
    assertThat(survey.ports().get(0).status().link())
        .isEqualTo(new Link(LinkState.DOWN, null, null));
    assertThat(survey.lids()).isEmpty();
  }

  @Test
  void valuesAreUnsigned() throws IOException {
    Path counters = new TestHost(directory, 1).sim.port(0).directory().resolve("counters");
    Files.writeString(counters.resolve("port_xmit_data"), "18446744073709551615\n");
    Files.writeString(counters.resolve("symbol_error"), "-1\n");

    Reading port = survey(root()).ports().get(0);

    assertThat(port.values()).containsEntry("port_xmit_data", -1L);
    assertThat(port.unreadable()).containsExactly("symbol_error");
  }

  @Test
  void aHungFileCostsOnlyItself() throws IOException {
    TestHost host = new TestHost(directory, 2);
    TestHost.hang(host.sim.port(0).directory().resolve("counters/link_downed"));
    TestHost.hang(host.sim.port(1).directory().resolve("state"));
    Sysfs sysfs = new Sysfs(root(), CounterSet.catalogue());

    Survey survey = sysfs.survey(Set.of(), Map.of(), Duration.ofSeconds(2));

    assertThat(survey.hung()).hasSize(2);
    assertThat(survey.ports().get(0).unreadable()).containsExactly("link_downed");
    assertThat(survey.ports().get(1).status().link()).isEqualTo(Link.UNKNOWN);
    assertThat(survey.ports().get(1).values()).containsEntry("symbol_error", 0L);
    // A resident process does not wait for, or spend another thread on, what still hangs.
    assertThat(sysfs.survey(Set.of(), Map.of(), Duration.ofDays(1)).hung())
        .isEqualTo(survey.hung());
  }

  @Test
  void leavesNvSwitchManagementFunctionsUnreadWithTheirWholeSlot() throws IOException {
    TestHost host = new TestHost(directory, 3);
    Files.writeString(root().resolve("mlx5_1/device/vpd"), "\0VA\u0010MLX:SMDL=SW_MNG:MN=MLNX");
    Path sibling = Files.createDirectories(host.file("sys/devices/pci0000:00/0000:28:00.1"));
    Files.delete(root().resolve("mlx5_2/device"));
    Files.createSymbolicLink(root().resolve("mlx5_2/device"), sibling);
    TestHost.hang(host.sim.port(2).directory().resolve("counters/symbol_error"));

    Survey survey = survey(root());

    assertThat(survey.ports()).map(port -> port.name().toString()).containsExactly("mlx5_0/1");
    assertThat(survey.hung()).isEmpty();
  }

  @Test
  void readsTheSitesChoiceOfDevicesPortsAndCounters() throws IOException {
    new TestHost(directory, 3);
    CounterSet counters =
        CounterSet.catalogue()
            .plus(List.of("unicast_rcv_packets"), List.of("rx_read_requests"))
            .minus(List.of("symbol_error"), List.of("out_of_buffer"));

    Survey survey =
        new Sysfs(root(), counters)
            .survey(Set.of("mlx5_0", "mlx5_1/1"), Map.of(), Duration.ofSeconds(30));

    assertThat(survey.ports()).hasSize(1);
    assertThat(port(survey, "mlx5_2/1").values())
        .containsKeys("unicast_rcv_packets", "rx_read_requests")
        .doesNotContainKeys("symbol_error", "out_of_buffer", "lifespan");
  }

  @Test
  void aHostWithoutTheDirectoryHasNoPorts() throws IOException {
    assertThat(survey(root()).ports()).isEmpty();
  }

  private Path root() {
    return directory.resolve("sys/class/infiniband");
  }

  private static Path capture(String tree) {
    return Corpus.path("infiniband/sysfs/" + tree + "/class/infiniband");
  }

  private static Survey survey(Path root) throws IOException {
    return new Sysfs(root, CounterSet.catalogue())
        .survey(Set.of(), Map.of(), Duration.ofSeconds(30));
  }

  private static Reading port(Survey survey, String name) {
    return survey.ports().stream()
        .filter(port -> port.name().toString().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
