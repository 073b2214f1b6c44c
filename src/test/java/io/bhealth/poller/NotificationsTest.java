package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Decision;
import io.bhealth.model.Sample;
import io.bhealth.store.SweepFailures;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Receiver;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a fault to its resolution at a receiver. Each poll is that of a new poller. */
@Integration
class NotificationsTest {
  @TempDir Path dir;
  private Receiver receiver;
  private PollerRig rig;

  @BeforeEach
  void listen() throws IOException {
    receiver = new Receiver();
  }

  @AfterEach
  void close() {
    receiver.close();
    rig.close();
  }

  @Test
  void whatAReceiverMissedComesLaterAndInOrderAndTheOtherGetsItOnce() throws Exception {
    Path told = dir.resolve("told");
    cluster("web: {url: 'https://hpc.example.org'}", "command: [tee, -a, " + told + "]");
    receiver.answer(503, "away");
    assertThat(rig.poll(rig.host("n1").link(DOWN).sample())).isTrue();
    comeBack("n1");

    assertThat(Files.readAllLines(told)).hasSize(2);
    assertThat(rig.text("notify", 0))
        .contains(
            "command    0 waiting, 2 delivered",
            "webhook    2 waiting since 2026-01-05 08:00",
            "HTTP 503: away");
    assertThat(rig.metrics())
        .contains(
            "bhealth_notifications_waiting[webhook] 2.0",
            "bhealth_notification_wait_seconds[webhook] 720.0",
            "bhealth_notification_failures_total[webhook] 3.0",
            "bhealth_notification_failures_total[command] 0.0");

    receiver.answer(200, "ok");
    rig.poll();
    rig.poll();
    List<JsonNode> delivered = receiver.bodies().stream().skip(3).toList();
    assertThat(delivered).map(JsonNode::toString).isEqualTo(Files.readAllLines(told));
    assertThat(delivered)
        .map(NotificationsTest::brief)
        .containsExactly(
            "error host/n1: n1 closed: mlx5_0/1 link DOWN",
            "resolves host/n1: n1 open again: links as expected for 11 min");
    assertThat(delivered.get(0).get("link").asText()).isEqualTo("https://hpc.example.org/hosts/n1");
    JsonNode action = rig.json("actions").get(0);
    action
        .fieldNames()
        .forEachRemaining(
            name -> assertThat(delivered.get(0).get(name)).isEqualTo(action.get(name)));
  }

  @Test
  void aHoldThatEndsWithNoOpeningIsResolved() throws Exception {
    cluster("closing: {max_hosts: 1}", "");
    rig.poll(rig.host("n1").link(DOWN).sample());
    rig.poll(rig.host("n2").link(DOWN).sample());
    comeBack("n2");

    assertThat(told())
        .hasSize(3)
        .satisfies(
            told -> assertThat(told.get(1)).startsWith("critical host/n2: n2 left open at the cap"))
        .endsWith("resolves host/n2: n2: no longer closed by bhealth, or waiting to be closed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRehearsalIsNotifiedOnlyIfAskedFor(boolean asked) throws Exception {
    cluster("mode: observe", "would_close: " + asked);
    rig.poll(rig.host("n1").link(DOWN).sample());
    comeBack("n1");

    assertThat(told())
        .isEqualTo(
            asked
                ? List.of(
                    "warning host/n1: n1 would be closed: mlx5_0/1 link DOWN",
                    "resolves host/n1: n1: no longer closed by bhealth, or waiting to be closed")
                : List.of());
  }

  @Test
  void anIncidentThatReturnsIsRaisedAgainAndThenEndsOnlyWhenItCannotReturn() throws Exception {
    cluster("closing: {max_hosts: 4, max_share: 100%}", "");
    for (int restart = 0; restart < 3; restart++) {
      all(1, host -> host.raise("link_downed", 1).link(DOWN));
      all(1, host -> host.link(FULL));
      all(4, host -> host);
    }
    assertThat(told()).hasSize(3);
    all(30, host -> host);

    assertThat(told())
        .containsExactly(
            "critical incident/1: 8 hosts failed together: links down (2 closed, 6 left open at the cap), incident 1: n1, n2, n3, n4 and 4 more",
            "resolves incident/1: End of incident 1 (8 hosts: links down)",
            "critical incident/1: 8 hosts failed together: links down 2 times (2 closed, 6 left open at the cap), incident 1: n1, n2, n3, n4 and 4 more",
            "resolves incident/1: End of incident 1 (8 hosts: links down 3 times)");
  }

  @Test
  void anIncidentThatOnlyWarnedIsRaisedAgainWithItsFirstClosure() throws Exception {
    cluster("closing: {max_hosts: 4, max_share: 100%}", "");
    all(1, host -> host.raise("link_downed", 1));
    all(2, host -> host.raise("link_downed", 1).link(DOWN));
    all(1, host -> host);
    all(1, host -> host.link(FULL));
    all(4, host -> host);

    assertThat(told())
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("warning incident/1", "critical incident/1", "resolves incident/1");
  }

  @Test
  void aBadLinkHasOneSeriesAndItsEndResolvesItsKey() throws Exception {
    cluster("", "");
    ScriptedFabric fabric = new ScriptedFabric(2);
    sweep(fabric, 10);
    fabric.link("leaf1", 7, ScriptedHost.HALF).set("leaf2", 8, "symbol_error", 65_535);
    sweep(fabric, 10);
    assertThat(rig.metrics())
        .contains("bhealth_uncounted_ports[switch] 1.0", "bhealth_bad_links[switch] 2.0")
        .filteredOn(line -> line.startsWith("bhealth_bad_link[") && line.contains("leaf1"))
        .containsExactly(
            "bhealth_bad_link[fail, link-degraded, spine1, 1, 7, leaf1, %s, switch] 1.0"
                .formatted(fabric.guid("leaf1")));

    fabric.link("leaf1", 7, FULL);
    sweep(fabric, 10);
    assertThat(told()).singleElement().asString().startsWith("error bad-link/");
    sweep(fabric, 24 * 60);
    sweep(fabric, 60);
    assertThat(receiver.bodies()).hasSize(2);
    assertThat(receiver.bodies().get(1).get("key")).isEqualTo(receiver.bodies().get(0).get("key"));
    assertThat(told().get(1))
        .startsWith("resolves")
        .endsWith("off the list of bad links for an hour");
    assertThat(rig.metrics())
        .noneMatch(line -> line.startsWith("bhealth_bad_link[") && line.contains("leaf1"));
  }

  @Test
  void aBadLinkThatSweepsDoNotReachIsNotResolved() throws Exception {
    cluster("", "");
    ScriptedFabric fabric = new ScriptedFabric(2);
    sweep(fabric, 10);
    sweep(fabric.link("leaf1", 7, ScriptedHost.HALF), 10);
    for (int hour = 0; hour < 3; hour++) {
      rig.pass(61);
      rig.sweep(fabric, "leaf1", "spine1");
      rig.poll();
    }
    assertThat(rig.metrics()).contains("bhealth_bad_links[switch] 1.0");
    sweep(fabric, 61);
    assertThat(told()).singleElement().asString().startsWith("error bad-link/");
  }

  @Test
  void theMetricsHaveTheLinksOfFabricAndSpellThemAsItDoes() throws Exception {
    cluster("mode: observe", "");
    ScriptedFabric fabric = new ScriptedFabric(2);
    rig.poll(rig.host("n1").guid(fabric.guid("n1")).sample());
    sweep(fabric, 10);
    sweep(fabric.set("leaf1", 7, "symbol_error", 500).set("spine1", 2, "symbol_error", 500), 10);
    rig.poll(rig.host("n1").raise("symbol_error", 5000).sample());
    assertThat(rig.metrics())
        .contains("bhealth_bad_links[switch] 2.0", "bhealth_bad_links[host] 1.0")
        .anyMatch(line -> line.contains("7, leaf1, " + fabric.guid("leaf1")))
        .anyMatch(line -> line.contains("2, spine1, " + fabric.guid("spine1")));
  }

  @Test
  void whatIsHeldBackIsShown() throws Exception {
    cluster("", "");
    assertThat(rig.text("notify", 0)).doesNotContain("Held back");
    rig.store.update(
        tables ->
            tables
                .decisions()
                .add(
                    new Decision(
                        rig.clock.instant(),
                        "n1",
                        Decision.Action.HOLD,
                        "why",
                        List.of(),
                        List.of())));
    assertThat(rig.text("notify", 0))
        .contains("Held back for others of the same cause: 1, since 2026-01-05 08:00");
    assertThat(rig.json("notify").at("/0/held_back").asInt()).isEqualTo(1);
  }

  @Test
  void sweepsThatFailShowInTheMetrics() throws Exception {
    cluster("sweep: {interval: 10m}\ninfiniband_diags: {bin_dir: absent}", "");
    assertThat(rig.metrics())
        .contains(
            "bhealth_sweep_interval_seconds[] 600.0",
            "bhealth_sweep_failing[] 1.0",
            "bhealth_sweep_failures_total[] 1.0");

    rig.store.update(SweepFailures::end);
    assertThat(rig.metrics())
        .contains("bhealth_sweep_failing[] 0.0", "bhealth_sweep_failures_total[] 1.0");
  }

  private void cluster(String yaml, String keys) throws Exception {
    rig =
        new PollerRig(
            dir,
            Dialect.IBM,
            8,
            "%s\nnotify: {webhook: '%s', %s}".formatted(yaml, receiver.url("/"), keys));
    all(0, host -> host);
  }

  private void all(int minutesLater, UnaryOperator<ScriptedHost> change) {
    rig.pass(minutesLater);
    rig.poll(
        IntStream.rangeClosed(1, 8)
            .mapToObj(i -> change.apply(rig.host("n" + i)).sample())
            .toArray(Sample[]::new));
  }

  private void comeBack(String host) {
    rig.pass(1);
    rig.poll(rig.host(host).link(FULL).sample());
    rig.pass(11);
    rig.poll(rig.host(host).sample());
  }

  private void sweep(ScriptedFabric fabric, int minutesLater) {
    rig.pass(minutesLater);
    rig.sweep(fabric);
    rig.poll();
  }

  private List<String> told() {
    return receiver.bodies().stream().map(NotificationsTest::brief).toList();
  }

  private static String brief(JsonNode json) {
    return (json.get("resolves").asBoolean() ? "resolves" : json.get("severity").asText())
        + json.get("key").asText().replaceFirst("[^/]+/", " ")
        + ": "
        + json.get("summary").asText();
  }
}
