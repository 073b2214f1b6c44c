package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bhealth.lsf.Dialect;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Receiver;
import io.bhealth.testing.Service;
import io.bhealth.testing.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the page at night to the report, through the built commands and a running poller. */
class OnCallIT {
  @TempDir Path dir;

  @Test
  void aBadCableIsClosedToldOfRepairedProvedAndCounted() throws Exception {
    SimCluster cluster =
        new SimCluster(
            dir.resolve("cluster"), SimCluster.BUILT, Dialect.IBM, 3, 1, Duration.ofMinutes(45));
    SimHost bad = cluster.host("n02");
    bad.install("mlxlink").port(0).cable().serial("OLD1");
    Files.writeString(
        cluster.folder().resolve("racks.csv"), "\ufeffHost;Rack;Position\r\nN02;R12;U31\r\n");
    try (Receiver pager = new Receiver()) {
      pager.answer(503, "away");
      cluster
          .configure("closing: {max_share: 100%}")
          .configureManagement(
              "{inventory_file: racks.csv, notify: {webhook: '" + pager.url("/page") + "'}}");
      cluster.advance(Duration.ofMinutes(1), 0);
      cluster.sample();
      try (Service poller = new Service(cluster.command("poll"), dir.resolve("poller.log"))) {
        cluster.start("4711", "n01", "n02");
        cluster.advance(Duration.ofMinutes(10), 0.4);
        bad.port(0).raise("symbol_error", 500);
        cluster.finish("4711");

        Wait.until(() -> !pager.posts().isEmpty(), poller::said);
        assertThat(cluster.bhealth("status").ok().stdout())
            .contains(
                "running in enforce mode",
                "1 waiting for the webhook",
                "HTTP 503",
                "n02: repair, then `bhealth verify`");
        pager.answer(202, "taken");
        int refused = pager.posts().size();

        cluster.bhealth("note", "n02", "INC4411, cable ordered").ok();
        assertThat(cluster.bhealth("ticket", "n02").ok().stdout())
            .contains(
                "R12",
                "U31",
                "OLD1",
                "symbol_error",
                "INC4411, cable ordered",
                "verify --port mlx5_0/1");
        Wait.until(() -> pager.posts().size() > refused, poller::said);

        bad.port(0).cable().serial("NEW2");
        bad.advance(Duration.ofMinutes(16));
        bad.verify(0.9, () -> {}, "--port", "mlx5_0/1", "--note", "new cable").ok();
        Wait.until(
            () -> pager.bodies().stream().anyMatch(one -> one.get("resolves").asBoolean()),
            poller::said);
        assertThat(cluster.closedHosts()).isEmpty();
        assertThat(pager.bodies().subList(refused, pager.posts().size()))
            .map(
                one ->
                    one.get("action").asText()
                        + " "
                        + one.get("key").asText().replaceFirst(".*?/", ""))
            .containsExactly("close host/n02", "open host/n02");
        assertThat(cluster.bhealth("ticket", "n02").ok().stdout()).contains("NEW2", "new cable");

        cluster.host("n03").port(0).link(200, 2);
        cluster.host("n03").sample();
        poller.await("closed n03");
        assertThat(cluster.bhealth("open", "n03", "--reason", "slow by design").ok().stdout())
            .startsWith("n03: opened, though it still has mlx5_0/1 200 Gb/s expected 400");
        assertThat(cluster.closedHosts()).isEmpty();
      }
    }

    List<Instant> times =
        cluster.query("actions").findValuesAsText("time").stream().map(Instant::parse).toList();
    assertThat(Answers.actions(cluster))
        .containsExactly("close n02", "open n02", "close n03", "open n03");
    double seconds =
        Duration.between(times.get(0), times.get(1))
            .plus(Duration.between(times.get(2), times.get(3)))
            .toSeconds();
    assertThat(seconds).isGreaterThan(4);
    assertThat(cluster.query("report").at("/closed/host_hours").asDouble() * 3600)
        .isCloseTo(seconds, within(2.5));
  }
}
