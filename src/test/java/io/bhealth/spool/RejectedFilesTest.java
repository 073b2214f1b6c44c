package io.bhealth.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectedFilesTest {
  @TempDir Path spool;

  @Test
  void keepsTheNewestThatFit() throws IOException {
    Path folder = Files.createDirectory(spool.resolve("rejected"));
    for (int i = 1; i <= 5; i++) {
      Files.setLastModifiedTime(
          Files.write(folder.resolve("f" + i), new byte[i == 5 ? 1000 : 10]),
          FileTime.fromMillis(i * 1000L));
    }
    assertThat(RejectedFiles.trim(spool, 5, 2000)).isZero();
    assertThat(RejectedFiles.trim(spool, 2, 100)).isEqualTo(3);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("f3", "f4");
  }

  @Test
  void followsNoLink(@TempDir Path elsewhere) throws IOException {
    Path other = Files.writeString(elsewhere.resolve("other"), "kept");
    Path folder = Files.createSymbolicLink(spool.resolve("rejected"), elsewhere);
    assertThat(RejectedFiles.trim(spool, 0, 0)).isZero();

    Files.delete(folder);
    Files.createSymbolicLink(Files.createDirectory(folder).resolve("link"), elsewhere);
    assertThat(RejectedFiles.trim(spool, 0, 0)).isOne();
    assertThat(other).hasContent("kept");
  }
}
