package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir Path folder;

  @Test
  void tellsItsStoryAndLeavesAClusterToQuery() throws IOException {
    Path cluster = folder.resolve("the demo");

    String story = demo(cluster).ok().stdout();

    assertThat(story).contains("refused by: n16", "$ bhealth job 101", "alias bhealth=");
    assertThat(Answers.rows(query(cluster, "jobs"), "job_id", "verdict"))
        .containsExactlyInAnyOrder(
            "100 clean",
            "101 errors",
            "102 degraded",
            "103 congested",
            "104 clean",
            "105 errors",
            "106 errors",
            "107 incomplete");
    assertThat(Answers.rows(query(cluster, "actions"), "action", "host"))
        .containsExactlyInAnyOrder("close n03", "close n06", "close n16");
    JsonNode shared = query(cluster, "job", "105");
    assertThat(shared.at("/findings/0/attribution").asText()).isEqualTo("shared");
    assertThat(Answers.host(shared, "n15").get("shared_with"))
        .extracting(JsonNode::asText)
        .containsExactly("106");
    if (Ibsim.isInstalled()) {
      assertThat(story).contains("$ bhealth sweep diff", "n03 mlx5_0/1 at leaf02 port 1");
      assertThat(Answers.rows(query(cluster.resolve("swept"), "actions"), "action", "host"))
          .containsExactly("close n03");
    } else {
      assertThat(story).contains("Skipped");
    }
  }

  @Test
  void leavesAFolderThatIsInUseAlone() throws IOException {
    Files.writeString(folder.resolve("thesis.tex"), "");

    Ran refused = demo(folder);

    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.stderr()).contains("is not an empty folder");
  }

  /** Maven is stubbed out: a second build would replace the tree that other tests are running. */
  private Ran demo(Path cluster) throws IOException {
    Path maven = Files.createDirectory(folder.resolve("bin")).resolve("mvn");
    Files.writeString(maven, "#!/bin/sh\n");
    Files.setPosixFilePermissions(maven, PosixFilePermissions.fromString("rwx------"));
    return Ran.run(
        List.of("examples/demo", cluster.toString()),
        Map.of("PATH", maven.getParent() + ":" + System.getenv("PATH")));
  }

  private static JsonNode query(Path cluster, String... query) {
    List<String> command =
        new ArrayList<>(List.of(SimCluster.BUILT.resolve("bin/bhealth").toString()));
    command.addAll(List.of("--config", cluster.resolve("bhealth.yaml").toString()));
    command.addAll(List.of(query));
    command.add("--json");
    return Ran.run(command, Map.of()).ok().json();
  }
}
