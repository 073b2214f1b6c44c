package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.closing.Incident;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.Json;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class AnnouncementsTest {
  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;

  @BeforeEach
  void cluster() throws Exception {
    rig =
        new PollerRig(
            dir,
            Dialect.IBM,
            8,
            "closing: {max_hosts: 3, max_share: 100%}\nnotify: {command: [tee, -a, "
                + dir.resolve("told")
                + "]}");
    Files.createFile(dir.resolve("told"));
    for (int i = 1; i <= 8; i++) {
      rig.poll(rig.host("n" + i).guid(fabric.guid("n" + i)).sample());
    }
    sweep(10);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private void sweep(int minutesLater) {
    rig.pass(minutesLater);
    rig.sweep(fabric);
    rig.poll();
  }

  private List<String> told() throws IOException {
    return Files.readAllLines(dir.resolve("told")).stream()
        .map(line -> Json.read(line.getBytes(UTF_8)))
        .map(json -> json.text("action") + ": " + json.text("reason"))
        .toList();
  }

  @Test
  void hostsThatFailTogetherBehindOneSwitchAreOneNotification() throws IOException {
    rig.poll(
        Stream.of("n1", "n5", "n6", "n7", "n8")
            .map(host -> rig.host(host).link(DOWN).sample())
            .toArray(Sample[]::new));
    rig.poll();
    assertThat(rig.actions()).hasSize(5);
    assertThat(told())
        .containsExactlyInAnyOrder(
            "close: mlx5_0/1 link DOWN",
            "close: 4 hosts behind switch leaf2 failed together: links down");
  }

  @Test
  void aDownLinkWaitsForItsNeighboursSamples() {
    Instant now = rig.clock.instant();
    Finding down = Finding.of(FindingKind.LINK_DOWN, Severity.FAIL, "n5", null, "link DOWN", "");
    List<Decision> decisions =
        List.of(new Decision(now, "n5", Decision.Action.CLOSE, "", List.of(down), List.of()));
    Incident known =
        Incident.among(decisions, decision -> List.of(new SwitchPort("0x1", "leaf2", 1))).get(0);

    assertThat(known.isCompleteAt(now.plusSeconds(89))).isFalse();
    assertThat(known.isCompleteAt(now.plusSeconds(90))).isTrue();
    assertThat(Incident.among(decisions, decision -> List.of()).get(0).isCompleteAt(now)).isTrue();
  }

  @Test
  void aBadUplinkIsAnnouncedOnceAnEpisode() throws IOException {
    fabric.set("leaf1", 7, "symbol_error", 500).set("leaf2", 8, "port_xmit_discards", 9000);
    sweep(10);
    fabric.set("leaf1", 7, "symbol_error", 1000).set("spine1", 1, "symbol_error", 300);
    sweep(10);
    assertThat(told())
        .containsExactly("bad-link: leaf1 port 7 to spine1 port 1: symbol_error 500 in 10 min");

    sweep(120);
    sweep(120);
    assertThat(told()).as("while `fabric` still lists its errors").hasSize(1);
    sweep(24 * 60);
    sweep(10);
    fabric.set("leaf1", 7, "symbol_error", 1500);
    sweep(10);
    assertThat(told())
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("bad-link", "resolved", "bad-link");
    assertThat(rig.actions()).isEmpty();
  }
}
