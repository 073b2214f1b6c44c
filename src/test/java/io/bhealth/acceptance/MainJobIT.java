package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimPort;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A four-host job with one bad cable, from the hooks to the report and to {@code badmin}. */
class MainJobIT {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void theBadHostAloneIsClosed(Dialect dialect) {
    play(SimCluster.BUILT, dialect);
  }

  @Test
  void theTarballRunsWhereverItIsUnpacked() throws IOException {
    Optional<Path> tarball;
    try (Stream<Path> built = Files.list(Path.of("target"))) {
      tarball = built.filter(file -> file.toString().endsWith(".tar.gz")).findFirst();
    }
    Requires.that(tarball.isPresent(), "-Dquick builds no tarball");
    Path elsewhere = Files.createDirectory(folder.resolve("with a blank"));

    Ran.run(
            List.of("tar", "-xzf", tarball.orElseThrow().toString(), "-C", elsewhere.toString()),
            Map.of())
        .ok();

    play(elsewhere.resolve("bhealth"), Dialect.IBM);
  }

  private void play(Path installation, Dialect dialect) {
    SimCluster cluster =
        new SimCluster(
                folder.resolve("the cluster"), installation, dialect, 4, 2, Duration.ofMinutes(15))
            .configure("closing: {max_share: 100%}");
    SimPort bad = cluster.host("n03").port(1);
    bad.carry(Duration.ofHours(1), 0.9);
    bad.raise("symbol_error", 7);
    long wordsBefore = bad.read("port_xmit_data");

    cluster.start("4711", "n01", "n02", "n03", "n04");
    cluster.advance(Duration.ofMinutes(15), 0.4);
    bad.raise("symbol_error", 500).raise("port_rcv_data", 1);
    cluster.finish("4711");
    cluster.poll();

    JsonNode job = cluster.query("job", "4711");
    JsonNode port = Answers.port(job, "n03", "mlx5_1/1");
    long words = bad.read("port_xmit_data") - wordsBefore;
    assertThat(job.get("verdict").asText()).isEqualTo("errors");
    assertThat(job.get("user").asText()).isEqualTo("user1");
    assertThat(job.get("queue").asText()).isEqualTo("normal");
    assertThat(Answers.rows(job.get("hosts"), "host", "seconds"))
        .containsExactlyInAnyOrder("n01 900", "n02 900", "n03 900", "n04 900");
    assertThat(Answers.findings(job)).containsExactly("fail physical-errors n03 mlx5_1/1");
    assertThat(job.at("/findings/0/attribution").asText()).isEqualTo("exclusive");
    assertThat(port.at("/deltas/symbol_error").asText()).isEqualTo("500");
    assertThat(port.get("lower_bounds")).isEmpty();
    assertThat(port.get("xmit_bytes").asLong()).isEqualTo(4 * words).isEqualTo(18_000_000_000_000L);
    assertThat(port.get("rcv_bytes").asLong()).isEqualTo(4 * (words + 1));
    assertThat(cluster.host("n03").perfqueryCalls())
        .singleElement()
        .asString()
        .contains("mlx5_1", "0x10fff");
    assertThat(cluster.closedHosts()).containsExactly("n03");
    assertThat(cluster.lsf().comment("n03")).startsWith("bhealth").contains("mlx5_1/1", "job 4711");

    cluster.poll();

    assertThat(cluster.changesAsked()).hasSize(1);
    assertThat(Answers.actions(cluster)).containsExactly("close n03");
  }
}
