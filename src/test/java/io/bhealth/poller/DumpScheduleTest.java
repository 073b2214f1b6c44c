package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.store.SweepRow;
import io.bhealth.testing.DumpText;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class DumpScheduleTest {
  @TempDir Path dir;

  @Test
  void runsAtItsIntervalLeavesNoDumpAndClosesNobody() throws Exception {
    Path tool =
        Files.writeString(
            dir.resolve("ibdiagnet"),
            "#!/bin/sh\necho \"$@\" >>\"$0.calls\"\ncp \"$0.next\" \"$3/ibdiagnet2.db_csv\"\nexit 1\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    ScriptedFabric fabric = new ScriptedFabric(1);
    try (PollerRig rig =
        new PollerRig(dir, Dialect.IBM, 4, "ibdiagnet: {interval: 10m, program: ibdiagnet}\n")) {
      for (int round = 0; round < 5; round++) {
        fabric.set("leaf1", 1, "symbol_error", 1000L * round);
        Files.writeString(dir.resolve("ibdiagnet.next"), DumpText.of(fabric.read(Instant.EPOCH)));
        assertThat(rig.poll(rig.host("n1").guid(fabric.guid("n1")).sample())).isTrue();
        rig.pass(5);
      }
      assertThat(rig.store.<List<SweepRow>>read(tables -> tables.importedSweeps().latest(9)))
          .hasSize(3);
      assertThat(rig.actions()).isEmpty();
      assertThat(Files.readAllLines(dir.resolve("ibdiagnet.calls")))
          .hasSize(3)
          .allSatisfy(
              call ->
                  assertThat(Path.of(call.replace("--congestion_counters -o ", "")))
                      .isAbsolute()
                      .doesNotExist());
    }
  }
}
