package io.bhealth.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.exec.ProcessRunner;
import io.bhealth.model.LsfConfig;
import io.bhealth.sim.SimLsf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who administers a Lava cluster. */
class ClusterFileTest {
  @TempDir Path dir;

  private LsfCommands administeredBy(String names) throws IOException {
    SimLsf sim = new SimLsf(dir, Dialect.LAVA);
    Files.writeString(dir.resolve("etc/lsf.conf"), "TOP=" + dir + "\nLSF_CONFDIR=$TOP/shared\n");
    Files.writeString(
        Files.createDirectory(dir.resolve("shared")).resolve("lsf.cluster.sim"),
        "Begin ClusterAdmins\nAdministrators = " + names + "\nEnd ClusterAdmins\n");
    Duration time = Duration.ofSeconds(30);
    return new LsfCommands(
        new LsfConfig(sim.binDir(), null, time, time, time, null), new ProcessRunner());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Begin   ClusterAdmins\nAdministrators = ann bob # not cy\nEnd    ClusterAdmins ",
        "begin clusteradmins\r\n# Administrators = cy\r\n\r\nADMINISTRATORS=ann \\\r\n bob\r\nend clusteradmins",
        "Begin ClusterAdmins\nADMINISTRATORS\n(ann bob)\nEnd ClusterAdmins",
        "Begin ClusterManager\nManager = ann\nEnd ClusterManager\nBegin ClusterAdmins\nAdministrators = bob\nEnd ClusterAdmins"
      })
  void readsEachFormOfTheSection(String text) {
    assertThat(ClusterFile.parse("# Begin ClusterAdmins\n" + text + "\nBegin Host\nEnd Host\n"))
        .containsExactly("ann", "bob");
  }

  @Test
  void anAccountThatIsNotNamedIsNone() throws Exception {
    LsfCommands lsf = administeredBy("lavaadm daemon");
    assertThat(lsf.administrators()).containsExactly("lavaadm", "daemon");
    assertThat(lsf.isAdministrator("daemon")).contains(true);
    assertThat(lsf.isAdministrator("alice")).contains(false);
  }

  @Test
  void aGroupLeavesItOpen() throws Exception {
    // Every Linux has this group, and no such account.
    assertThat(administeredBy("lavaadm tty").isAdministrator("alice")).isEmpty();
  }

  @Test
  void anEmptyOrMissingFileIsNoAnswer() throws Exception {
    LsfCommands lsf = administeredBy("");
    assertThatThrownBy(() -> lsf.isAdministrator("alice")).hasMessageContaining("names anyone");
    Files.delete(dir.resolve("shared/lsf.cluster.sim"));
    assertThatThrownBy(() -> lsf.isAdministrator("alice")).hasMessageContaining("lsf.cluster.sim");
  }

  @Test
  void aNameServiceThatHangsIsNoAnswer() throws Exception {
    Cluster cluster = administeredBy("lavaadm").identify();
    Duration time = Duration.ofSeconds(2);
    Client client =
        new Client(
            new LsfConfig(dir.resolve("bin"), null, time, time, time, null), new ProcessRunner());
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    try {
      assertThatThrownBy(
              () ->
                  new ClusterFile(client, name -> answer.join()).isAdministrator(cluster, "alice"))
          .hasMessageContaining("no answer in time from the name service");
    } finally {
      answer.complete(false);
    }
  }
}
