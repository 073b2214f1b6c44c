package io.bhealth.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.json.Json;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsIT {
  private static final String BHEALTH = SimCluster.BUILT.resolve("bin/bhealth").toString();

  @TempDir Path folder;
  private final List<String> written = new ArrayList<>();
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endFollowers() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void followingLosesAndRepeatsNoLineAcrossRotationsAndARestart() throws Exception {
    Path log = Files.createDirectory(folder.resolve("log")).resolve("mbatchd.log.master");
    Files.writeString(
        Files.createDirectory(folder.resolve("conf")).resolve("lsf.conf"),
        "LSF_TOP=\"" + folder + "\"\r\nLSF_LOGDIR=${LSF_TOP}/log # here\r\n");
    Files.writeString(folder.resolve("bhealth.yaml"), "lsf: {profile: conf/profile.lsf}\n");
    write(log);
    Process first = follow();
    awaitAll();

    Process rival = follow();
    assertThat(rival.waitFor(60, TimeUnit.SECONDS)).isTrue();
    assertThat(Files.readString(folder.resolve("stderr")))
        .contains("another `bhealth logs` is using");

    write(log);
    write(Files.move(log, Path.of(log + ".1")));
    write(log);
    awaitAll();
    write(log);
    first.destroy();
    assertThat(first.waitFor(60, TimeUnit.SECONDS)).isTrue();

    write(log);
    Files.move(Path.of(log + ".1"), Path.of(log + ".2"));
    Files.copy(log, Path.of(log + ".1"));
    Files.write(log, new byte[0]);
    write(log);
    Process second = follow();
    awaitAll();
    second.destroy();
    assertThat(second.waitFor(60, TimeUnit.SECONDS)).isTrue();

    assertThat(printed()).isEqualTo(written);
  }

  @Test
  void linesThatCouldNotBeWrittenComeAgain() throws IOException {
    Files.writeString(folder.resolve("7.out"), "a \u001b[2J\u009b\n");
    String positions = folder.resolve("positions").toString();
    List<String> command = List.of(BHEALTH, "logs", "--positions", positions, folder.toString());

    assertThat(
            Ran.run(
                    List.of(
                        "sh",
                        "-c",
                        "\"$0\" logs --positions \"$1\" \"$2\" >/dev/full",
                        BHEALTH,
                        positions,
                        folder.toString()),
                    Map.of())
                .exit())
        .isEqualTo(1);
    assertThat(Ran.run(command, Map.of()).ok().stdout())
        .matches("[ -~]+\n")
        .contains("\"job\":\"7\"");
    assertThat(Ran.run(command, Map.of()).ok().stdout()).isEmpty();
  }

  @Test
  void aReportQuotesTheJobsOwnOutputAndNoOneElses() throws IOException {
    SimCluster cluster =
        new SimCluster(
            folder.resolve("cluster"), SimCluster.BUILT, Dialect.IBM, 1, 1, Duration.ofMinutes(15));
    String line = "Transport retry count exceeded \u001b[2J on mlx5_0";
    for (String job : List.of("4711", "4712", "4713")) {
      cluster.dispatch(
          job, job.equals("4713") ? "user1" : System.getProperty("user.name"), "run", "n01");
      cluster.lsf().redirect(JobId.parse(job).orElseThrow(), folder, "%J.out", "%J.err");
      Files.writeString(folder.resolve(job + ".err"), "step 1\n" + line + "\n");
    }
    cluster.lsf().forget(new JobId(4712, 0));
    cluster.poll();

    assertThat(cluster.bhealth("job", "4711").ok().stdout())
        .contains("> Transport retry count exceeded ?[2J on mlx5_0")
        .doesNotContain("step 1");
    assertThat(cluster.query("job", "4712").at("/output/0/lines/0").asText()).isEqualTo(line);
    JsonNode foreign = cluster.query("job", "4713");
    assertThat(foreign.at("/output/0/problem").asText()).isEqualTo("it does not belong to user1");
    assertThat(foreign.toString()).doesNotContain("retry count");
    try (Stream<Path> files = Files.walk(cluster.folder())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("retry count"))
            .as(file.toString())
            .isFalse();
      }
    }
  }

  private void write(Path log) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 50; i++) {
      String message = "message " + written.size() + (i % 7 == 0 ? "\n  second line" : "");
      written.add(message);
      text.append("Jan 15 21:46:34 2026 30196 3 10.1 ").append(message).append('\n');
    }
    Files.writeString(log, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private Process follow() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                BHEALTH, "--config", folder.resolve("bhealth.yaml").toString(), "logs", "--follow")
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("stdout").toFile()))
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("stderr").toFile()));
    builder.environment().put("XDG_STATE_HOME", folder.resolve("state").toString());
    Process process = builder.start();
    started.add(process);
    return process;
  }

  private void awaitAll() throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!printed().containsAll(written) && System.nanoTime() < end) {
      Thread.sleep(50);
    }
    assertThat(printed()).as(Files.readString(folder.resolve("stderr"))).isEqualTo(written);
  }

  private List<String> printed() throws IOException {
    String text = Files.readString(folder.resolve("stdout"));
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> Json.read(line.getBytes(UTF_8)).text("message"))
        .toList();
  }
}
