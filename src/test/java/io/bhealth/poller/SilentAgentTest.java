package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.JobId;
import io.bhealth.model.Moment;
import io.bhealth.model.Pulse;
import io.bhealth.spool.SpoolReader;
import io.bhealth.testing.Integration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts whose agents stop, and the wait after a poller's start. */
@Integration
class SilentAgentTest {
  private PollerRig rig;
  private Lsf lsf;
  private PulseWatch watch;
  private long uptime;

  @BeforeEach
  void threeHostsReport(@TempDir Path dir) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 3, "");
    rig.poll(rig.host("n1").sample(), rig.host("n2").sample(), rig.host("n3").sample());
    lsf = new LsfCommands(rig.config.lsf(), new ProcessRunner());
    watch = new PulseWatch(rig.store, lsf, () -> rig.config, rig.clock);
    rig.lsf.run(new JobId(7, 0), "alice", "normal", "mpi", List.of("n1", "n2"));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aBusyHostWarnsWithinFiveMinutesAndRecoversWithItsNextPulse() throws Exception {
    pulse("n1", "n2", "n3");
    pass(240);
    pulse("n2");
    assertThat(silent()).isEmpty();
    pass(20);
    assertThat(silent()).as("n3 runs no job").containsExactly("n1");
    assertThat(rig.text("host n1", 0))
        .contains("LSF shows it running jobs, but its agent has not reported for 4 min");
    assertThat(rig.json("host n1").at("/findings/0/severity").asText()).isEqualTo("warn");
    assertThat(rig.actions()).isEmpty();

    pulse("n1");
    assertThat(silent()).isEmpty();
  }

  @Test
  void noHostIsMissedThatIsDownOrHasNoAgentOrWhoseTimerTookOver() throws Exception {
    rig.lsf.run(new JobId(8, 0), "alice", "normal", "mpi", List.of("n3"));
    pulse("n1", "n2");
    rig.lsf.setStatus("n1", "unavail");
    pass(170);
    rig.poll(rig.host("n2").sample());
    pass(600);
    assertThat(silent()).isEmpty();
  }

  @Test
  void aJobThatRunsOnASilentHostIsToldSo() throws Exception {
    rig.poll(rig.host("n1").start(7), rig.host("n2").start(7));
    pulse("n1", "n2");
    pass(260);
    pulse("n2");
    assertThat(silent()).containsExactly("n1");
    assertThat(rig.text("job 7", 0))
        .startsWith("Unknown")
        .contains("its agent has not reported")
        .doesNotContain("Nothing to mend");
  }

  @Test
  void aCopiedPulseHidesNothing() throws Exception {
    Pulse last = new Pulse("n1", new Moment("boot", Duration.ofDays(1), rig.clock.instant()));
    watch.take(last);
    pass(260);
    watch.take(last);
    assertThat(silent()).containsExactly("n1");
  }

  @Test
  void aNewPollerExpectsTheSameAgentsFromItsOwnStart() throws Exception {
    pulse("n1", "n2");
    assertThat(silent()).isEmpty();
    pass(600);
    watch = new PulseWatch(rig.store, lsf, () -> rig.config, rig.clock);
    assertThat(silent()).isEmpty();
    pass(200);
    pulse("n2");
    pass(60);
    assertThat(silent()).containsExactly("n1");
  }

  @Test
  void afterAnOutageAHostsStoredStateWaitsForItsOwnNextRecord() {
    pass(600);
    Arrears arrears = new Arrears(null, () -> false, rig.clock);
    arrears.serviceStarts(Duration.ofMinutes(10));
    rig.poll(rig.host("n2").sample());
    Function<String, SpoolReader.Waiting> waiting =
        name -> arrears.of(rig.store.read(tables -> tables.hosts().find(name)).orElseThrow(), name);

    assertThat(waiting.apply("n1")).isEqualTo(SpoolReader.Waiting.NEWER);
    assertThat(waiting.apply("n2")).isEqualTo(SpoolReader.Waiting.NOTHING);
    assertThat(arrears.hasJustEnded()).isFalse();
    pass(70);
    assertThat(arrears.hasJustEnded()).isTrue();
    assertThat(waiting.apply("n1")).isEqualTo(SpoolReader.Waiting.NOTHING);
  }

  private void pulse(String... hosts) {
    for (String host : hosts) {
      watch.take(
          new Pulse(host, new Moment("boot", Duration.ofSeconds(++uptime), rig.clock.instant())));
    }
  }

  private void pass(int seconds) {
    rig.clock.advance(Duration.ofSeconds(seconds));
  }

  private List<String> silent() throws Exception {
    watch.look(
        new Census(lsf, rig.store, rig.clock)
            .take(rig.config, lsf.hosts(), new Standings(rig.store)));
    return rig.json("hosts")
        .valueStream()
        .filter(host -> host.get("silent").asBoolean())
        .map(host -> host.get("host").asText())
        .toList();
  }
}
