package io.bhealth.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.ConfigFile;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.OpensmLoop;
import io.bhealth.sim.SimCluster;
import io.bhealth.store.Store;
import io.bhealth.testing.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built commands retune the real OpenSM, on an ibsim that nothing else uses. */
class TuningIT {
  private static final String THRESHOLD = "cc_sw_cong_setting_threshold";
  private static final String SITE =
      """
      # The site's own
      congestion_control TRUE
      cc_key 0x00000000005ec2e7
      cc_sw_cong_setting_control_map 0x14
      cc_sw_cong_setting_threshold 0x02  # mild
      cc_sw_cong_setting_marking_rate 77
      cc_ca_cong_setting_control_map 0x0001
      cc_ca_cong_setting_ccti_timer 0 20
      cc_ca_cong_setting_ccti_increase 0 1
      cc_cct 0:0,0:1,0:2
      """
          .replace("\n", "\r\n");

  @TempDir Path folder;

  @Test
  void openSmLoadsNewValuesWithoutRestartingAndTheOldOnesAfterARollback() throws Exception {
    Requires.that(Ibsim.isInstalled(), "ibsim, OpenSM or infiniband-diags is not installed");
    Path real = Files.writeString(folder.resolve("real.conf"), SITE);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Path conf = Files.createSymbolicLink(folder.resolve("opensm.conf"), real);
    Path broken = folder.resolve("broken");
    SimCluster cluster = new SimCluster(folder.resolve("cluster"), 1);
    try (Ibsim fabric = Ibsim.withoutSubnetManager(folder.resolve("fabric"), new FatTree(4, 2, 1));
        OpensmLoop opensm = new OpensmLoop(fabric, conf)) {
      fabric.serve(cluster);
      Path reload =
          Files.writeString(
              folder.resolve("reload"),
              "test ! -e '%s' && kill -HUP %d%n".formatted(broken, opensm.daemon.pid()));
      cluster.configureManagement(
          "congestion: {apply: true, firm: {threshold: 10, ccti_timer: 50}, firm_after: 1, min_interval: 1s, opensm_conf: '%s', reload_command: [sh, '%s']}"
              .formatted(conf, reload));
      cluster.bhealth("sweep").ok();
      // A slow receiver on leaf02, and waiting all the way back to leaf01.
      fabric.console("Error \"n04\"[1] 100 18"); // A hung host, whose counters never come.
      fabric.set("leaf02", 1, "PortXmitWait", 4_000_000_000L);
      fabric.set("spine01", 2, "PortXmitWait", 4_000_000_000L);
      fabric.set("leaf01", 3, "PortXmitWait", 4_000_000_000L);
      assertThat(cluster.bhealth("sweep").stdout()).containsIgnoringCase("partial");

      Files.createFile(broken);
      assertThat(cluster.bhealth("congestion", "tune").stdout()).contains("Could not apply firm");
      assertThat(real).hasBinaryContent(SITE.getBytes(UTF_8));
      Files.delete(broken);
      Thread.sleep(1000); // min_interval

      cluster.poll();
      opensm.awaitLoaded(THRESHOLD + " = 10", 1);
      String firm = SITE.replace("0x02 ", "0x0a ").replace(" 77", " 3").replace("0 20", "0 50");
      assertThat(Files.readString(real)).isEqualTo(firm);
      assertThat(conf).isSymbolicLink();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
          .isEqualTo("rw-r-----");
      JsonNode again = cluster.query("congestion", "tune");
      assertThat(again.get("result").asText()).isEqualTo("unchanged");
      assertThat(again.at("/changes/0/by").asText()).isEqualTo("poller");
      assertThat(again.toString()).doesNotContain("5ec2e7");

      Files.writeString(real, firm.replace("rate 3", "rate 9"));
      assertThat(cluster.bhealth("congestion", "tune", "--rollback").stdout())
          .contains("Declined", "edited");
      Files.writeString(real, firm.replace("TRUE", "FALSE"));
      assertThat(cluster.bhealth("congestion", "tune").stdout()).contains("control is off");
      Files.writeString(real, firm + "mlnx_congestion_control 2\n");
      assertThat(cluster.bhealth("congestion", "tune").stdout()).contains("NVIDIA");
      Files.writeString(real, firm);

      cluster.bhealth("congestion", "tune", "--rollback").ok();
      opensm.awaitLoaded(THRESHOLD + " = 2", 2);
      assertThat(Files.readString(real)).isEqualTo(SITE);

      // A crash between the rewrite and the reload.
      try (Store store = Store.open(ConfigFile.read(Path.of(cluster.command().get(2))).store())) {
        store.update(
            tables ->
                tables
                    .tuningChanges()
                    .intend(
                        Instant.now(),
                        Step.FIRM,
                        Map.of(THRESHOLD, 2),
                        Map.of(THRESHOLD, 7),
                        "victims",
                        "poller"));
      }
      Files.writeString(real, SITE.replace("0x02 ", "0x07 "));
      assertThat(cluster.query("congestion", "tune").at("/changes/0/state").asText())
          .isEqualTo("applied");
      opensm.awaitLoaded(THRESHOLD + " = 7", 1);
      assertThat(opensm.shell.children()).containsExactly(opensm.daemon);

      // What signalling Red Hat's unit does, hidden in a script.
      Files.writeString(reload, "kill -HUP " + opensm.shell.pid());
      JsonNode harm = cluster.bhealth("congestion", "tune", "--rollback", "--json").json();
      assertThat(harm.at("/changes/0/state").asText()).isEqualTo("failed");
      assertThat(harm.get("reason").asText()).contains("its launcher ended");
      assertThat(Files.readString(real)).isEqualTo(SITE.replace("0x02 ", "0x07 "));
    }
  }
}
