package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.host.Occasion;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.SimCable;
import io.bhealth.testing.Integration;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A port's bit-error rate against those of its like. */
@Integration
class CablePeersTest extends OnSimulatedHosts {
  @Test
  void aRunningPollerWarnsOfAnOutlierUntilItsRateFalls() throws Exception {
    SimCable cable = sixHosts().ber(1e-7, 0);
    quarters(2, 0);
    Evaluator running = rig.evaluator();
    running.judgeJobs();
    assertThat(findings("host n1")).isEmpty();

    cable.ber(9e-7, 0);
    quarterFor(running);
    assertThat(findings("host n1"))
        .containsExactly(
            "warn signal-degraded mlx5_0/1: raw_ber was 9e-7 over 15 min, against a median of 4e-9 on 5 comparable ports");
    assertThat(findings("host n2")).isEmpty();

    cable.ber(2e-6, 0);
    quarterFor(running);
    assertThat(findings("host n1")).singleElement().asString().contains("warns at 1e-6");

    cable.ber(4e-9, 0);
    quarterFor(running);
    assertThat(findings("host n1")).isEmpty();
  }

  @Test
  void aComparisonOnlyWarnsAndGoesWithTheRatesOwnWarning() throws Exception {
    limits = "limits: {raw_ber: {fail: 1e-5}}";
    sixHosts().ber(9e-7, 0);
    quarters(2, 0);
    assertThat(findings("host n1")).singleElement().asString().startsWith("warn");
    assertThat(rig.actions()).isEmpty();

    rig.configure("limits: {raw_ber: {warn: never}}");
    rig.poll();
    assertThat(findings("host n1")).isEmpty();
  }

  private SimCable sixHosts() throws Exception {
    cluster(Dialect.IBM, 6, 1);
    hosts.values().forEach(host -> host.install("mlxlink"));
    return port("n1", 0).cable();
  }

  private void quarterFor(Evaluator running) throws Exception {
    pass(Duration.ofMinutes(15), 0);
    for (String name : hosts.keySet()) {
      take(name, new Occasion.Timer());
    }
    SampleFiler filer = new SampleFiler(rig.config.links(), rig.config.limits());
    new Ingest(rig.spool.reader(), rig.store, filer, running, rig.clock).nextBatch(false);
    running.judgeJobs();
  }
}
