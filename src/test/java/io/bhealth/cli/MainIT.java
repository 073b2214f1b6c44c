package io.bhealth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainIT {
  private static final String BHEALTH = SimCluster.BUILT.resolve("bin/bhealth").toString();

  @TempDir Path folder;

  @Test
  void startsThroughALinkInAFolderWithABlank() throws Exception {
    Path link = Files.createDirectory(folder.resolve("my bin")).resolve("bh");
    Files.createSymbolicLink(link, Path.of(BHEALTH));

    assertThat(run(link.toString(), "--version").ok().stdout())
        .matches("bhealth \\d+\\.\\d+\\S*\n");
  }

  @Test
  void wrongUsageExitsTwoAndLeavesStdoutEmpty() {
    Ran typo = run(BHEALTH, "docter");
    assertThat(typo.exit()).isEqualTo(2);
    assertThat(typo.stdout()).isEmpty();
    assertThat(typo.stderr()).contains("bhealth: did you mean doctor?");

    Ran nothing = run(BHEALTH);
    assertThat(nothing.exit()).isEqualTo(2);
    assertThat(nothing.stderr()).contains("init", "doctor");
  }

  @Test
  void theConfigurationMayBeNamedBeforeOrAfterTheSubcommand() throws Exception {
    String file = Files.writeString(folder.resolve("c.yaml"), "mdoe: observe\n").toString();
    Ran before = run(BHEALTH, "--config", file, "check");
    Ran after = run(BHEALTH, "check", "--config=" + file);

    assertThat(before.stderr())
        .isEqualTo("bhealth: " + file + ":1: unknown key mdoe; did you mean mode?\n")
        .isEqualTo(after.stderr());
  }

  @Test
  void aStackTraceNeedsDebug() throws Exception {
    String file = Files.createFile(folder.resolve("file")).toString();
    Ran plain = run(BHEALTH, "init", file);

    assertThat(plain.exit()).isEqualTo(1);
    assertThat(plain.stderr()).isEqualTo("bhealth: " + file + ": a file of that name exists\n");
    assertThat(run(BHEALTH, "init", file, "--debug").stderr()).contains("\tat io.bhealth.");
  }

  @Test
  void aClosedPipeIsQuietButAFullDiskIsNot() {
    assertThat(run("sh", "-c", "\"$0\" --help | true", BHEALTH).stderr()).isEmpty();

    Ran full = run("sh", "-c", "\"$0\" --help >/dev/full", BHEALTH);
    assertThat(full.exit()).isEqualTo(1);
    assertThat(full.stderr()).contains("No space left on device");
  }

  private static Ran run(String... command) {
    return Ran.run(List.of(command), Map.of());
  }
}
