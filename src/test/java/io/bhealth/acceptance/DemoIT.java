package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
            "107 incomplete",
            "108 clean",
            "109 clean");
    assertThat(query(cluster, "job", "108").get("summary").asText())
        .startsWith("No: not the network. n13 logged Xid 79 (GPU off the bus) at ")
        .endsWith(", 20 s before the job exited.");
    assertThat(Answers.findings(query(cluster, "host", "n07")))
        .containsOnly("warn signal-degraded n07 mlx5_0/1");
    assertThat(story).contains("No: not the network. n13", "raw_ber was 3e-6 over 5 min");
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

    browse(cluster, story);
  }

  /** Does as the story's last lines say. It shares the test above, since a demo takes long. */
  private void browse(Path cluster, String story) throws IOException {
    Path log = folder.resolve("poller.log");
    try (Browser browser = new Browser(folder.resolve("browser"))) {
      browser.open(lineStarting("file:", story));
      assertThat(browser.texts("h1")).containsExactly("Job 101 errors");
      assertThat(browser.pixels(0, "--bad")).isGreaterThan(200);

      Process poller =
          new ProcessBuilder(command(cluster, "poll"))
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        Browser.awaitIn(log, Pattern.compile("(serving) "));
        browser.open(lineStarting("http:", story));
        browser.follow("main a[href='/jobs/101']");
        assertThat(browser.texts("#answer").get(0))
            .contains("Yes: job 101 met physical errors on n03");
        assertThat(browser.texts(".bar")).containsExactly("101: this job", "100: before, clean");
        assertThat(browser.pixels(0, "--bad")).isGreaterThan(200);
        browser.follow(".ports a");
        assertThat(browser.texts("h1").get(0)).startsWith("n03");
        assertThat(browser.texts("main").get(0)).contains("closed by bhealth", "symbol_error");
        browser.open(lineStarting("http:", story) + "jobs/102");
        assertThat(browser.texts("#changes td")).contains("n06 mlx5_0/1", "200 Gb/s (2X)");
        assertThat(browser.texts(".mark")).hasSize(1);
        assertThat(browser.console()).isEmpty();
      } finally {
        poller.destroyForcibly().onExit().join();
      }
    }
  }

  private static String lineStarting(String start, String story) {
    return story
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow();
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

  private static List<String> command(Path cluster, String... query) {
    List<String> command =
        new ArrayList<>(List.of(SimCluster.BUILT.resolve("bin/bhealth").toString()));
    command.addAll(List.of("--config", cluster.resolve("bhealth.yaml").toString()));
    command.addAll(List.of(query));
    return command;
  }

  private static JsonNode query(Path cluster, String... query) {
    List<String> command = command(cluster, query);
    command.add("--json");
    return Ran.run(command, Map.of()).ok().json();
  }
}
