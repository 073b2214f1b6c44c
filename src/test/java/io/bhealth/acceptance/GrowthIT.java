package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.ConfigFile;
import io.bhealth.sim.SimCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrowthIT {
  @TempDir Path folder;

  @Test
  void recordsWaitOnTheirHostsWhileThePollerIsGoneAndABackupRestores() throws Exception {
    SimCluster cluster = new SimCluster(folder, 1);
    cluster.poll();
    Files.setLastModifiedTime(
        cluster.spoolDir().resolve("notice"),
        FileTime.from(Instant.now().minus(Duration.ofHours(7))));
    cluster.start("1", "n01");
    cluster.advance(Duration.ofMinutes(15), 0.4);
    cluster.finish("1");
    assertThat(cluster.spoolDir().toFile().list()).containsExactly("notice");

    cluster.poll();
    cluster.sample();
    cluster.poll();
    JsonNode job = cluster.query("job", "1");
    assertThat(job.get("verdict").asText()).isEqualTo("clean");

    Path copy = folder.resolve("copy.db");
    Path store = Path.of(ConfigFile.read(cluster.configFile()).store());
    assertThat(cluster.bhealth("backup", copy.toString()).exit()).isZero();
    assertThat(cluster.bhealth("backup", copy.toString()).stderr()).contains("exists", "--force");
    assertThat(cluster.bhealth("backup", "--force", store.toString()).stderr())
        .contains("the store itself");
    Files.move(copy, store, StandardCopyOption.REPLACE_EXISTING);
    assertThat(cluster.query("job", "1")).isEqualTo(job);
  }
}
