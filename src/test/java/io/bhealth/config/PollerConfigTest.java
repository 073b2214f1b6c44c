package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.ManualClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PollerConfigTest {
  private static final String PLACES = "spool_dir: spool\nstore: store.db\n";
  private static final String OBSERVE = PLACES + "mode: observe\n";
  private static final String ENFORCE = PLACES + "mode: enforce\n";

  @TempDir Path dir;
  private final List<String> log = new ArrayList<>();
  private Path file;
  private PollerConfig live;

  @BeforeEach
  void start() throws Exception {
    file = Files.writeString(dir.resolve("bhealth.yaml"), OBSERVE);
    live = new PollerConfig(file, log::add, new ManualClock(Instant.EPOCH));
  }

  @Test
  void anEditARenameAndAMovedLinkAllCount() throws Exception {
    Path target = Files.writeString(dir.resolve("target"), OBSERVE);
    var date = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, ENFORCE), date);
    assertThat(settledMode()).isEqualTo("enforce");

    Path link = Files.createSymbolicLink(dir.resolve("link"), target);
    Files.move(link, file, StandardCopyOption.ATOMIC_MOVE);
    assertThat(settledMode()).isEqualTo("observe");

    Files.move(
        Files.writeString(dir.resolve("new"), ENFORCE), target, StandardCopyOption.ATOMIC_MOVE);
    assertThat(settledMode()).isEqualTo("enforce");
  }

  @Test
  void aFileThatIsStillBeingWrittenIsNotTakenAndNothingStandsMeanwhile() throws Exception {
    Config before = live.get();
    for (int i = 0; i < 20; i++) {
      Files.writeString(file, ENFORCE + "#".repeat(i));
      assertThat(live.stands(before)).isFalse();
      live.look();
    }

    assertThat(live.get()).isSameAs(before);
    assertThat(settledMode()).isEqualTo("enforce");
    assertThat(live.stands(before)).isFalse();
    assertThat(live.stands(live.get())).isTrue();
  }

  @Test
  void noPartOfAnObservingFileEnforces() throws Exception {
    for (int length = 0; length < OBSERVE.length(); length++) {
      Files.writeString(file, OBSERVE.substring(0, length));
      assertThat(settledMode()).as("cut at " + length).isEqualTo("observe");
    }
    Files.delete(file);
    assertThat(settledMode()).isEqualTo("observe");
    assertThat(live.mistakes()).singleElement().asString().contains("no such file");
  }

  @Test
  void aLimitThatIsCutInTheMiddleIsNotTaken() throws Exception {
    String whole = ENFORCE + "limits:\n  symbol_error:\n    fail: 5000\n";
    Files.writeString(file, whole);
    settledMode();

    Files.writeString(file, whole.substring(0, whole.length() - 3));
    settledMode();

    assertThat(live.get().limits().counters().get("symbol_error").fail()).isEqualTo(5000);
    assertThat(live.mistakes()).singleElement().asString().contains("cut short");
  }

  @Test
  void aMistakeIsLoggedOnceAndTheOldPolicyStands() throws Exception {
    Config before = live.get();
    Files.writeString(file, ENFORCE + "closing: {max_hosts: many}\n");
    settledMode();
    settledMode();

    assertThat(live.stands(before)).isTrue();
    assertThat(log).hasSize(2).first().asString().contains("closing.max_hosts");
    assertThat(live.mistakes()).containsExactly(log.get(0));

    Files.writeString(file, "spool_dir: spool\nmode: enforce\n");
    assertThat(settledMode()).isEqualTo("observe");
    assertThat(live.mistakes()).singleElement().asString().contains("has lost store");

    Files.writeString(file, OBSERVE);
    settledMode();
    assertThat(live.mistakes()).isEmpty();
    assertThat(live.stands(before)).isTrue();
  }

  @Test
  void keysThatNeedARestartAreNamedAndKeepTheirValuesWhileTheRestApply() throws Exception {
    String applying =
        """
        limits: {symbol_error: {warn: 100}}
        links: [{hosts: '*', rate: 800}]
        closing: {max_hosts: 3}
        notify: {command: [tee]}
        retention: {detail: 3d}
        host: {heartbeat: 1m, exclude_counters: [symbol_error]}
        sweep: {interval: 5m}
        """;
    Files.writeString(
        file,
        ENFORCE.replace("store.db", "other.db")
            + applying
            + "lsf: {bpost: true, timeout: 5s}\nweb: {listen: off}\n");
    settledMode();

    assertThat(live.loaded().awaitingRestart())
        .containsExactly("store", "lsf.timeout", "web.listen");
    assertThat(log).last().asString().endsWith("restart: store, lsf.timeout, web.listen");
    Files.writeString(file, ENFORCE + applying + "lsf: {bpost: true}\n");
    assertThat(live.get()).isEqualTo(ConfigFile.read(file));
    settledMode();
    assertThat(live.loaded().awaitingRestart()).isEmpty();
  }

  private String settledMode() {
    for (int look = 0; look < 5; look++) {
      live.look();
    }
    return live.get().closing().mode();
  }
}
