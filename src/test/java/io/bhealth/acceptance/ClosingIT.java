package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may close and open a host, and when the gate turns a job away. */
class ClosingIT {
  private static final String SITE =
      """
      links: [{hosts: "*", ports: [mlx5_0/1, mlx5_1/1], rate: 400}]
      closing: {max_share: 100%}
      """;

  @TempDir Path folder;

  @Test
  void anAdministratorsClosureIsNeverTouched() {
    SimCluster cluster = new SimCluster(folder, 3).configure(SITE);
    cluster.lsf().closeByAdministrator("n01", "new DIMM");
    cluster.lsf().closeByAdministrator("n02", "");
    cluster.host("n01").port(0).down();
    cluster.host("n02").port(0).link(200, 2);
    cluster.sample();
    cluster.poll();

    cluster.host("n01").port(0).link(400, 4);
    cluster.sample();
    cluster.advance(Duration.ofMinutes(15), 0);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.changesAsked()).isEmpty();
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02");
    assertThat(cluster.lsf().comment("n01")).isEqualTo("new DIMM");
  }

  @Test
  void aHostThatAPersonOpensStaysOpenAndTakesJobs() {
    SimCluster cluster = new SimCluster(folder, 2).configure(SITE);
    cluster.host("n01").port(0).link(200, 2);
    cluster.host("n01").sample();
    cluster.poll();
    assertThat(cluster.lsf().comment("n01")).isEqualTo("bhealth - mlx5_0/1 200 Gb/s expected 400");

    cluster.lsf().openByAdministrator("n01");
    cluster.poll();
    cluster.advance(Duration.ofMinutes(1), 0);
    cluster.start("1", "n01");
    cluster.poll();

    assertThat(cluster.closedHosts()).isEmpty();
    assertThat(cluster.changesAsked()).hasSize(1);
  }

  @Test
  void theGateRefusesAJobOnceAndOnlyOnThePollersWord() {
    SimCluster cluster =
        new SimCluster(folder, 3).configure(SITE).configure("gate: {exit_code: 7}");
    SimHost host = cluster.host("n01");
    host.port(1).remove();
    assertThat(host.preExec("1").exit()).as("with no notice").isZero();

    host.port(1).plugIn();
    host.postExec("1");
    cluster.poll();
    host.advance(Duration.ofMinutes(1));
    host.port(1).remove();

    assertThat(host.preExec("2").exit()).isEqualTo(7);
    assertThat(host.preExec("2").exit()).as("LSF's retry").isZero();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01");
  }

  @Test
  void anExemptHostIsNeitherClosedNorRefusedUntilTheExemptionEnds() throws InterruptedException {
    SimCluster cluster = new SimCluster(folder, 3).configure(SITE);
    cluster.poll();
    cluster.bhealth("exempt", "n01", "--for", "8h", "--reason", "recabling").ok();
    cluster.bhealth("exempt", "n02", "--for", "1s", "--reason", "a quick look").ok();
    Thread.sleep(1000);
    cluster.poll();
    cluster.host("n01").port(0).down();
    cluster.host("n02").port(0).down();

    assertThat(cluster.dispatch("1", "user1", "solver", "n01", "n02")).containsExactly("n02");
    cluster.poll();

    assertThat(cluster.closedHosts()).containsExactly("n02");
  }

  @Test
  void hostsReopenTenMinutesAfterASwitchIsBack() {
    SimCluster cluster = new SimCluster(folder, 2).configure(SITE);
    cluster.sample();
    cluster.advance(Duration.ofMinutes(1), 0);
    cluster.hosts().forEach(host -> host.port(0).down().raise("link_downed", 1));
    cluster.sample();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02");

    cluster.advance(Duration.ofMinutes(4), 0);
    cluster.host("n01").port(0).link(400, 4);
    cluster.host("n02").port(0).link(200, 2);
    cluster.sample();
    cluster.poll();
    assertThat(cluster.closedHosts()).containsExactly("n01", "n02");

    cluster.advance(Duration.ofMinutes(10), 0);
    cluster.sample();
    cluster.poll();

    assertThat(cluster.closedHosts()).as("n02 came back at half width").containsExactly("n02");
    assertThat(Answers.actions(cluster))
        .containsExactlyInAnyOrder("close n01", "close n02", "open n01");
  }

  @Test
  void observingRecordsADecisionOnceAndActsOnNone() {
    SimCluster cluster = new SimCluster(folder, 2).configure(SITE).configure("mode: observe");
    cluster.poll();
    cluster.host("n01").port(0).down();

    cluster.start("1", "n01", "n02");
    cluster.poll();
    cluster.finish("1");
    cluster.poll();

    assertThat(cluster.changesAsked()).isEmpty();
    assertThat(Answers.actions(cluster)).containsExactly("would-close n01");
  }
}
