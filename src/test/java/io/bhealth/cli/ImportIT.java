package io.bhealth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportIT {
  @Test
  void aDumpOfTwiceTheHeapImports(@TempDir Path dir) throws Exception {
    Path log = dir.resolve("log");
    Process script =
        new ProcessBuilder("examples/benchmark-import", "64", "32", "320")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(script.waitFor(3, TimeUnit.MINUTES)).isTrue();
    assertThat(Files.readString(log)).contains("Stored the dump as sweep 2");
    assertThat(script.exitValue()).isZero();
  }
}
