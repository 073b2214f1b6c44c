package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.SimAdapter;
import io.bhealth.lsf.Dialect;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.sim.SimCluster;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A hot adapter, PCIe errors and a site's own counter, from the hooks to every reader. */
class SignalsIT {
  private static final String[] FINDINGS = {
    "warn adapter-hot n01 mlx5_0/1",
    "warn pcie-errors n02 mlx5_0/1",
    "warn other-errors n02 mlx5_0/1"
  };

  @Test
  void eachWarnsEverywhereAndClosesNothing(@TempDir Path folder) throws Exception {
    SimCluster cluster =
        new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 2, 1, Duration.ofMinutes(15))
            .configure(
                "{host: {additional_hw_counters: [req_remote_access_errors]}, limits: {req_remote_access_errors: {warn: 5}}}");
    SimAdapter hot = new SimAdapter(cluster.host("n01").port(0));
    SimAdapter loose = new SimAdapter(cluster.host("n02").port(0));
    hot.temperature(50);
    loose.pcieErrors(9000, 0, 0);
    cluster.start("7", "n01", "n02");

    // Too few to be sent, so the poller has to take them from the totals.
    cluster.advance(Duration.ofMinutes(2), 0.4);
    loose.pcieErrors(9060, 0, 0);
    cluster.host("n02").port(0).raise("req_remote_access_errors", 3);
    cluster.host("n02").sample().ok();
    cluster.advance(Duration.ofMinutes(2), 0.4);
    loose.pcieErrors(9100, 0, 0);
    cluster.host("n02").port(0).raise("req_remote_access_errors", 2);
    hot.temperature(95);
    cluster.sample();
    cluster.poll();

    assertThat(Answers.findings(cluster.query("job", "7"))).containsExactly(FINDINGS);
    assertThat(Answers.findings(cluster.query("host", "n02")))
        .containsExactly(FINDINGS[1], FINDINGS[2]);
    assertThat(cluster.bhealth("hosts").stdout())
        .contains("adapter_temperature 95 C", "pcie_correctable_errors 100 in 4 min");
    assertThat(findingsInMetrics(cluster))
        .containsExactlyInAnyOrder("adapter-hot", "pcie-errors", "other-errors");

    hot.temperature(50);
    cluster.advance(Duration.ofMinutes(2), 0.4);
    cluster.sample();
    cluster.poll();
    assertThat(Answers.findings(cluster.query("job", "7"))).containsExactly(FINDINGS);
    cluster.finish("7");
    cluster.poll();

    JsonNode job = cluster.query("job", "7");
    assertThat(Answers.findings(job)).containsExactly(FINDINGS);
    assertThat(cluster.bhealth("job", "7").stdout())
        .contains("Possibly: job 7 had a hot adapter on n01");
    assertThat(Answers.findings(cluster.query("host", "n01"))).isEmpty();
    assertThat(cluster.changesAsked()).isEmpty();
  }

  private static List<String> findingsInMetrics(SimCluster cluster) throws Exception {
    Config config = ConfigFile.read(cluster.configFile());
    Clock clock = Clock.systemUTC();
    try (Store store = Store.openAndMigrate(config.store())) {
      Spool spool = new Spool(config.spoolDir(), SiteKey.read(config.keyFile()));
      return new OwnMetrics(
              config, store, spool, new CommandTimes(new ProcessRunner(), clock), clock)
          .collect().stream()
              .filter(
                  point ->
                      "bhealth_findings".equals(point.metric().prometheus()) && point.value() > 0)
              .map(point -> point.tags().get("kind"))
              .toList();
    }
  }
}
