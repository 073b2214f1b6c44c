package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** From hosts' records and LSF's answers, through the poller, to the built command. */
class SuspectsIT {
  @TempDir Path dir;

  private Ran suspects(String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                SimCluster.BUILT.resolve("bin/bhealth").toString(),
                "--config",
                dir.resolve("bhealth.yaml").toString(),
                "suspects",
                "--since",
                "2026-01-01"));
    command.addAll(List.of(options));
    return Ran.run(command, Map.of()).ok();
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void namesTheHostThatKillsJobsAndTheOneWithErrorsButNotTheCongestedOne(Dialect dialect)
      throws Exception {
    try (PollerRig rig = new PollerRig(dir, dialect, 4, "")) {
      List<Sample> records = new ArrayList<>();
      long id = 0;
      for (int day = 0; day < 8; day++) {
        for (int host = 1; host <= 4; host++) {
          JobId job = new JobId(++id, 0);
          ScriptedHost scripted = rig.host("n" + host);
          rig.lsf.run(job, "user" + day % 2, "normal", "solve", Collections.nCopies(4, "n" + host));
          records.add(scripted.start(job));
          rig.pass(60);
          scripted.raise("symbol_error", host == 2 ? 15 : 0);
          scripted.raise("port_xmit_discards", host == 3 ? 500 : 0);
          scripted.raise("port_rcv_remote_physical_errors", host == 3 ? 500 : 0);
          records.add(scripted.end(job));
          rig.lsf.finish(job, host == 1 ? 139 : 0);
          if (day < 4) {
            rig.lsf.forget(job);
          }
        }
        rig.pass(20 * 60);
      }
      rig.poll(records.toArray(Sample[]::new));
      assertThat(rig.commands("bjobs")).hasSizeLessThanOrEqualTo(2);

      JsonNode list = suspects("--json").json();
      assertThat(list.findValuesAsText("host")).containsExactly("n2", "n1");
      assertThat(list.findValuesAsText("slot_hours")).containsExactly("32", "32");
      assertThat(list.get(0).get("evidence").toString())
          .contains("warnings on 8 of 8 days", "symbol_error +120 at 50% load");
      assertThat(list.get(1).get("evidence").toString())
          .contains("8 of 8 jobs exited abnormally, from 2 users");
      assertThat(rig.commands("badmin hclose")).isEmpty();
    }
    if (dialect == Dialect.IBM) {
      assertThat(suspects().stdout())
          .contains("1. n2, last seen 2026-01-12", "32 slot-hours in 8 jobs");
      Ran cut = suspects("--csv", "--limit", "1");
      assertThat(cut.stdout().lines()).hasSize(2);
      assertThat(cut.stderr()).contains("the list was cut");
    }
  }
}
