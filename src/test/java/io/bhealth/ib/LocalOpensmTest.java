package io.bhealth.ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.exec.ProcessRunner;
import io.bhealth.sim.StandInOpensm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalOpensmTest {
  private static final String THRESHOLD = "cc_sw_cong_setting_threshold";

  @TempDir Path dir;
  private Path upstream;
  private Path conf;
  private OpensmHost host;

  @BeforeEach
  void describeTheHost() throws IOException {
    upstream = dir.resolve("upstream.conf");
    conf = Files.writeString(dir.resolve("rdma.conf"), THRESHOLD + " 2\n");
    host =
        new OpensmHost(
            List.of(upstream, conf),
            Files.writeString(dir.resolve("mounts"), "sda / xfs rw,relatime 0 0\n"));
  }

  @Test
  void aDaemonThatNamesNoFileUsesTheOnlyDefaultThatExists() throws IOException {
    assertThat(OpensmHost.THIS.defaultFiles()).contains(Path.of("/etc/rdma/opensm.conf"));
    try (StandInOpensm opensm = new StandInOpensm(dir.resolve("sm"))) {
      assertThat(daemonsWith(conf)).contains(opensm.pid());
      assertThat(daemonsWith(Files.copy(conf, dir.resolve("other")))).isEmpty();

      Files.createSymbolicLink(upstream, conf);
      assertThat(daemonsWith(upstream)).contains(opensm.pid());

      Files.delete(upstream);
      Files.copy(conf, upstream);
      assertThat(daemonsWith(conf)).isEmpty();
      assertThat(daemonsWith(upstream)).isEmpty();
      assertThat(host.whyNoDaemon(conf)).contains(upstream.toString(), "remove the unused file");
    }
  }

  @ParameterizedTest
  @CsvSource({"noatime, relatime, false", "relatime, noatime, true"})
  void aPlainCommandNeedsAccessTimes(String root, String own, boolean declined) throws IOException {
    Files.writeString(
        host.mountTable(),
        "sda / xfs rw,%s 0 0\nsdb %s xfs rw,%s 0 0\nsdc %2$s/rdma xfs rw,noatime 0 0\n"
            .formatted(root, dir.toRealPath(), own));
    try (StandInOpensm opensm = new StandInOpensm(dir.resolve("sm"), conf)) {
      assertThat(reloadedBy(kill("-HUP", opensm), () -> {}).obstacle().orElse(""))
          .matches(declined ? ".*keeps no access times.*" : "");
      assertThat(reloadedBy(new Reload.Direct(Path.of("/bin/kill")), () -> {}).obstacle())
          .isEmpty();
      assertThat(reloadedBy(new Reload.Direct(dir.resolve("kill")), () -> {}).obstacle().orElse(""))
          .contains("kill is missing");
    }
  }

  @Test
  void theEndOfOpenSmIsToldEvenIfTheValuesCannotBePutBack() throws IOException {
    try (StandInOpensm opensm = new StandInOpensm(dir.resolve("sm"), conf)) {
      Opensm.Failure failure = change(reloadedBy(kill("-TERM", opensm), this::allowOneWrite));

      assertThat(failure.endedOpensm()).isTrue();
      assertThat(failure.reason()).contains("could not be put back");
    }
  }

  @Test
  void theReloadOfTheEarlierValuesCanEndOpenSmToo() throws IOException {
    try (StandInOpensm opensm = new StandInOpensm(dir.resolve("sm"), conf)) {
      String script = "grep -q ' 2' \"$0\" && kill -KILL $1 && sleep 0.2";
      Reload reload =
          new Reload.ByCommand(List.of("sh", "-c", script, conf.toString(), "" + opensm.pid()));

      assertThat(change(reloadedBy(reload, () -> {})).endedOpensm()).isTrue();
    }
  }

  private void allowOneWrite() {
    try {
      Files.createFile(dir.resolve("written"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Long> daemonsWith(Path file) throws IOException {
    return host.daemonsWith(file).stream().map(OpensmProcess::pid).toList();
  }

  /** With no default file, so that only this test's daemon counts. */
  private Opensm reloadedBy(Reload reload, Runnable beforeWriting) {
    return new LocalOpensm(
        new OpensmHost(List.of(), host.mountTable()),
        new OpensmFile(conf),
        reload,
        Duration.ofSeconds(30),
        new ProcessRunner(),
        beforeWriting);
  }

  private static Reload kill(String signal, StandInOpensm opensm) {
    return new Reload.ByCommand(List.of("kill", signal, "" + opensm.pid()));
  }

  private static Opensm.Failure change(Opensm opensm) throws IOException {
    return opensm.change(Map.of(THRESHOLD, 2), Map.of(THRESHOLD, 9)).orElseThrow();
  }
}
