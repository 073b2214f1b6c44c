package io.bhealth.logs;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.sim.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobOutputTest {
  private static final String ME = System.getProperty("user.name");
  private static final String RETRY =
      "ib_mlx5_log.c:171 Transport retry count exceeded on mlx5_0:1/IB";

  @TempDir Path folder;

  @Test
  void quotesOnlyWhatSpeaksOfTheFabric() throws IOException {
    List<String> fabric =
        List.of(
            RETRY,
            "status RETRY EXCEEDED ERROR status number 12",
            "NCCL WARN NET/IB : Got async event : port error",
            "IBV_WC_RETRY_EXC_ERR");
    String other =
        "import error\nreport errors to us\nHTTP retry count exceeded\nNCCL INFO NET/IB : Using mlx5_0\n";
    Excerpt excerpt =
        search(
            Files.writeString(
                folder.resolve("run.log"), other + String.join("\r\n", fabric) + "\n" + RETRY),
            ME);

    assertThat(excerpt.lines()).isEqualTo(fabric);
    assertThat(excerpt.matches()).isEqualTo(5);
    assertThat(excerpt.mayBeShared()).isTrue();
  }

  @Test
  void readsOnlyTheEndsOfALargeFile() throws IOException {
    String filler = ("x".repeat(99) + "\n").repeat(35_000);
    Files.writeString(
        folder.resolve("47110815.out"),
        filler + "port error\n" + filler + RETRY + "y".repeat(9000));
    Excerpt excerpt = search(folder, ME);

    assertThat(excerpt.partial()).isTrue();
    assertThat(excerpt.lines()).singleElement().asString().startsWith(RETRY).hasSize(303);
  }

  @Test
  void takesNoPeerFromALineThatItCut() throws IOException {
    String line = "\nDCI QP 0x1 wqe[0]: SEND [rqpn 0x2 rlid 70";
    Files.writeString(
        folder.resolve("47110815.out"),
        "x".repeat((1 << 20) - line.length()) + line + "3]\n" + "x".repeat(4 << 20) + line + "4]");

    assertThat(search(folder, ME).mentions())
        .extracting(mention -> mention.peer().get(0).text())
        .containsExactly("LID 704");
  }

  @Test
  void refusesAllButTheOwnersRegularFile() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), RETRY);
    Ran.run(List.of("mkfifo", folder.resolve("pipe").toString()), Map.of()).ok();

    assertUnread(file, "user1", "it does not belong to user1");
    assertUnread(
        Files.createLink(folder.resolve("hard"), file), "user1", "it does not belong to user1");
    assertUnread(
        Files.createSymbolicLink(folder.resolve("via"), folder).resolve("file"),
        "user1",
        "it does not belong to user1");
    assertUnread(
        Files.createSymbolicLink(folder.resolve("link"), file), ME, "it is a symbolic link");
    assertUnread(folder.resolve("pipe"), ME, "it is not a regular file");
    assertUnread(folder.resolve("absent"), ME, "no such file or directory");
  }

  @Test
  void givesUpOnAReadThatNeverEnds() {
    CompletableFuture<Excerpt> read = new CompletableFuture<>();

    assertThat(JobOutput.start("/a", Duration.ZERO, read::get).result().problem())
        .contains("in time");
    read.cancel(true);
  }

  private static void assertUnread(Path path, String owner, String problem) {
    assertThat(search(path, owner)).isEqualTo(Excerpt.unread(path.toString(), problem));
  }

  private static Excerpt search(Path path, String owner) {
    LsfJob job =
        new LsfJob(
            new JobId(47110815, 0),
            owner,
            null,
            null,
            "EXIT",
            Map.of(),
            new JobFiles(path.toString(), null));
    return JobOutput.search(job, Duration.ofMinutes(1)).get(0);
  }
}
