package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Check;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.model.PortName;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Trial;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Integration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A host and the poller judge apart. What the host does on its own word has to agree with the
 * poller.
 */
@Integration
class GateAgreementTest {
  private static final String CAP = "closing: {max_share: 100%}\n";

  @TempDir Path dir;
  private final List<SimHost> hosts = new ArrayList<>();
  private PollerRig rig;
  private String rules;

  private void cluster(int size, String sharedRules) throws Exception {
    rules = sharedRules;
    rig = new PollerRig(dir, Dialect.IBM, size, CAP + rules);
    for (int n = 1; n <= size; n++) {
      hosts.add(
          new SimHost(dir.resolve("n" + n), SimCluster.BUILT, "n" + n, n, 2, rig.clock.instant()));
    }
    look(1);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aRenamedHostGoesByTheSameRulesAsThePoller() throws Exception {
    cluster(1, "links: [{hosts: 'n*', ports: [mlx5_1/1], severity: warn}]\n");
    SimHost host = hosts.get(0);
    rig.lsf.addAlias("c1", "n1");
    host.callItself("c1");
    look(1);
    look(6);
    host.port(1).down();
    assertThat(refuses(host, 1)).isFalse();
    host.port(0).down();
    assertThat(refuses(host, 2)).isTrue();
  }

  @Test
  void aGateThatHasRefusedInVainRests() throws Exception {
    cluster(2, "");
    hosts.forEach(host -> host.port(0).down());
    for (SimHost host : hosts) {
      assertThat(refuses(host, 1)).isTrue();
    }
    hosts.get(0).port(0).link(400, 4);
    look(1);
    assertThat(rig.closable()).containsExactly("n2");
    look(25 * 60);
    assertThat(rig.closable()).containsExactly("n1", "n2");
  }

  @Test
  void anIncidentHidesNoOtherFaultFromNhc() throws Exception {
    cluster(5, "mode: observe\n");
    hosts.get(0).port(1).raise("symbol_error", 60_000);
    look(1);
    look(5);
    hosts.forEach(host -> host.port(0).raise("link_downed", 2));
    look(1);
    assertThat(Check.forClosing(configOf(hosts.get(0))).result()).isEqualTo(Check.Result.FAIL);
    assertThat(Check.forClosing(configOf(hosts.get(1))).result()).isEqualTo(Check.Result.OK);
  }

  @Test
  void aPortThatFailedBehindOurClosureHasToPassTooHoweverLongAgo() throws Exception {
    cluster(1, "");
    SimHost host = hosts.get(0);
    host.port(0).raise("symbol_error", 500);
    look(1);
    host.port(1).raise("symbol_error", 60_000);
    look(5);
    look(180);

    verify(host, "mlx5_0");
    assertThat(rig.actions()).containsExactly("close n1");
    verify(host, "mlx5_1");
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void aDeadPortThatOnlyWarnsDelaysNoReturnFromAnIncident() throws Exception {
    cluster(5, "links: [{hosts: '*', ports: [mlx5_1/1], severity: warn}]\n");
    hosts.get(0).port(1).down();
    look(1);
    look(120);
    hosts.forEach(host -> host.port(0).raise("link_downed", 1).down());
    look(1);
    assertThat(rig.lsf.status("n1")).isEqualTo("closed_Adm");
    hosts.forEach(host -> host.port(0).link(400, 4));
    look(1);
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
  }

  private void verify(SimHost host, String device) throws Exception {
    Trial trial =
        new Trial(
            "root",
            "load",
            null,
            Duration.ofMinutes(5),
            host.now(),
            0.2,
            List.of(new PortName(device, 1)));
    long start = take(host, new Occasion.VerifyStart(trial)).sample().sequence();
    pass(6);
    take(
        host,
        new Occasion.VerifyEnd(start, trial, new LoadEnd(LoadEnd.Cause.TIME_UP, null, host.now())));
    look(1);
  }

  private boolean refuses(SimHost host, int job) throws Exception {
    return take(host, new Occasion.JobStart(new JobId(job, 0), new Caller("root", true), null))
        .refusal()
        .isPresent();
  }

  private void pass(int minutes) {
    rig.pass(minutes);
    hosts.forEach(host -> host.advance(Duration.ofMinutes(minutes), 0.5));
  }

  private void look(int minutes) throws Exception {
    pass(minutes);
    for (SimHost host : hosts) {
      take(host, new Occasion.Report());
    }
    rig.poll();
  }

  private Sampled take(SimHost host, Occasion occasion) throws Exception {
    return new Sampler(configOf(host), new ProcessRunner(), warning -> {}).sample(occasion);
  }

  private Config configOf(SimHost host) throws Exception {
    return ConfigFile.read(
        Files.writeString(
            host.configFile(),
            "spool_dir: ../spool\nkey_file: ../key\n"
                + SimHost.settings("reset: never, " + SimHost.PATIENT)
                + rules));
  }
}
