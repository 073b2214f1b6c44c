package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class SteppedPollerClockTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(ints = {-5, 5})
  void aStepClosesNobodyAgainAndALaterFaultIsStillClosed(int hours) throws Exception {
    try (PollerRig rig = new PollerRig(dir, Dialect.IBM, 2, "closing: {max_share: 100%}")) {
      ManualClock trueTime = new ManualClock(rig.clock.instant());
      ScriptedHost opened = new ScriptedHost("n1", trueTime);
      ScriptedHost later = new ScriptedHost("n2", trueTime);
      Runnable twoMinutes =
          () -> {
            trueTime.advance(Duration.ofMinutes(2));
            rig.pass(2);
            rig.poll(opened.sample(), later.sample());
          };
      twoMinutes.run();
      opened.raise("symbol_error", 500);
      twoMinutes.run();
      rig.lsf.openByAdministrator("n1");
      twoMinutes.run();
      List<String> before = rig.actions();

      rig.clock.advance(Duration.ofHours(hours));
      twoMinutes.run();
      twoMinutes.run();
      assertThat(rig.actions()).contains("close n1").isEqualTo(before);

      later.raise("symbol_error", 500);
      twoMinutes.run();
      assertThat(rig.lsf.status("n1")).isEqualTo("ok");
      assertThat(rig.lsf.status("n2")).isEqualTo("closed_Adm");
    }
  }
}
