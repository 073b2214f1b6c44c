package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Judges;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Finding;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host whose clock is behind by more than {@code closing.max_age}, and its look-alikes. */
@Integration
class SlowClockTest {
  private static final Duration BEHIND = Duration.ofHours(-5);

  @TempDir Path dir;
  private PollerRig rig;
  private ScriptedHost n1;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 2, "");
    n1 = rig.host("n1");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itIsClosedOnceTwoRecordsHaveKeptPace(boolean stepped) {
    rig.poll(n1.clockAhead(stepped ? Duration.ZERO : BEHIND).sample());
    rig.pass(10);
    rig.poll(n1.clockAhead(BEHIND).raise("symbol_error", 500).sample());
    assertThat(rig.actions()).containsExactly("close n1");

    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.pass(10);
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void itsEvidenceStillGrowsOld() {
    rig.poll(n1.clockAhead(BEHIND).sample());
    rig.pass(1);
    Sample late = n1.raise("symbol_error", 500).sample();
    rig.pass(60);
    rig.poll(late, n1.sample());
    rig.pass(10);
    rig.poll(n1.sample());
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aBacklogThatComesInInstalmentsIsNoSlowClock() {
    Sample first = n1.sample();
    rig.pass(10);
    Sample errors = n1.raise("symbol_error", 500).sample();
    rig.pass(300);
    rig.poll(first);
    rig.pass(2);
    rig.poll(errors);
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void itIsSilentOnlyWhenItsRecordsStop() {
    rig.poll(n1.clockAhead(BEHIND).sample());
    rig.pass(10);
    rig.poll(n1.sample());
    assertThat(findings()).isEmpty();
    rig.pass(36);
    assertThat(findings()).extracting(Finding::summary).containsExactly("silent");
  }

  private List<Finding> findings() {
    return rig.store.read(
        tables ->
            Judges.ofHosts(rig.config)
                .judge(
                    tables.hostEvidence(tables.hosts().find("n1").orElseThrow()),
                    rig.clock.instant())
                .findings());
  }
}
