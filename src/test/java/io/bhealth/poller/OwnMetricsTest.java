package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.lsf.Dialect;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.model.Sample;
import io.bhealth.model.metric.Point;
import io.bhealth.spool.Spool;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class OwnMetricsTest {
  @TempDir Path dir;

  @Test
  void theyTellWhatThePollerFoundAndDid() throws Exception {
    try (PollerRig rig = new PollerRig(dir, Dialect.IBM, 5, "")) {
      rig.poll(rig.host("n4").sample());
      rig.pass(40);
      rig.poll(rig.host("n1").start(7), rig.host("n2").sample(), rig.host("n3").sample());
      rig.pass(5);
      Files.writeString(rig.config.spoolDir().resolve("junk.rec"), "junk");
      rig.poll(
          rig.host("n1").raise("symbol_error", 500).end(7),
          rig.host("n2").link(ScriptedHost.DOWN).sample());
      Sample waiting = rig.host("n3").sample();
      rig.spool.deliver(Spool.fileName(waiting), rig.spool.seal(waiting));
      CommandTimes commands =
          new CommandTimes(
              command -> {
                rig.clock.advance(Duration.ofSeconds(3));
                return new Outcome.Failed("killed");
              },
              rig.clock);
      commands.run(
          Command.of(
              List.of("sudo", "-n", "/usr/sbin/iblinkinfo", "--line"), Duration.ofSeconds(3)));

      List<Point> points =
          new OwnMetrics(rig.config, rig.store, rig.spool, commands, rig.clock).collect();

      assertThat(OwnMetrics.catalogue()).containsAll(points.stream().map(Point::metric).toList());
      assertThat(
              points.stream()
                  .map(
                      point ->
                          point.metric().prometheus()
                              + new TreeMap<>(point.tags()).values()
                              + " "
                              + point.value()))
          .contains(
              "bhealth_hosts[fail] 2.0",
              "bhealth_hosts[ok] 1.0",
              "bhealth_hosts[unknown] 2.0",
              "bhealth_findings[physical-errors, fail] 1.0",
              "bhealth_closed_hosts[] 1.0",
              "bhealth_closed_host[n2] 1.0",
              "bhealth_badmin_failing[] 0.0",
              "bhealth_uncounted_ports[host] 0.0",
              "bhealth_held_hosts[] 1.0",
              "bhealth_silent_hosts[] 1.0",
              "bhealth_job_verdicts[errors] 1.0",
              "bhealth_job_verdicts[clean] 0.0",
              "bhealth_decisions_total[close] 1.0",
              "bhealth_spool_backlog_records[] 1.0",
              "bhealth_rejected_records_total[] 1.0",
              "bhealth_command_duration_seconds[iblinkinfo] 3.0",
              "bhealth_command_unfinished_total[iblinkinfo] 1.0")
          .noneMatch(line -> line.startsWith("bhealth_sweep"));
    }
  }
}
