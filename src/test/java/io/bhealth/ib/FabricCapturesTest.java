package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.exec.Outcome;
import io.bhealth.model.Counter;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.testing.Corpus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tools' recorded output, against the values in the captures' notes. */
class FabricCapturesTest {
  private static final Link HDR = new Link(LinkState.ACTIVE, 200.0, 4);

  private final RecordedTools tools = new RecordedTools("healthy");

  @Test
  void aHealthyFabric() {
    FabricReading reading = tools.read();

    assertThat(reading.problems()).isEmpty();
    assertThat(reading.ports()).hasSize(64);
    assertThat(reading.ports().stream().filter(port -> port.link().equals(HDR))).hasSize(48);
    assertThat(port(reading, node(5)))
        .isEqualTo(
            new FabricPort(
                node(5), "", false, "node05 mlx5_0", "0x0002c90300c00501", 105, HDR, leaf(2, 1)));
    assertThat(port(reading, leaf(2, 1)))
        .isEqualTo(new FabricPort(leaf(2, 1), "", true, "leaf02", null, 12, HDR, node(5)));
    assertThat(reading.values().values())
        .hasSize(64)
        .allSatisfy(values -> assertThat(values).hasSize(17).containsEntry("symbol_error", 0L));
    assertThat(reading.values().get(node(16)))
        .containsEntry(Counter.XMIT_DATA, 1368L)
        .containsEntry(Counter.RCV_PACKETS, 20L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-report-port-data-details"})
  void aFaultyFabric(String variant) {
    FabricReading reading =
        new RecordedTools("faulty").with("errors", "faulty/ibqueryerrors" + variant).read();

    assertThat(reading.problems()).isEmpty();
    assertThat(reading.values().get(node(3)))
        .containsEntry("symbol_error", 1200L)
        .containsEntry("port_rcv_errors", 37L)
        .containsEntry("link_error_recovery", 3L)
        .containsEntry(Counter.XMIT_WAIT, 777L);
    assertThat(reading.values().get(node(3)).get(Counter.RCV_DATA))
        .isBetween(250_000_000_000L, 250_000_100_000L);
    assertThat(reading.values().get(leaf(2, 1)))
        .containsEntry("symbol_error", 65535L)
        .containsEntry(Counter.LINK_DOWNED, 255L)
        .containsEntry("local_link_integrity_errors", 15L);
    assertThat(reading.values().get(node(5))).containsEntry("symbol_error", 0L);
    assertThat(reading.values().get(leaf(3, 7)))
        .containsEntry("port_xmit_discards", 420L)
        .containsEntry(Counter.XMIT_WAIT, 4294967295L);
    assertThat(port(reading, node(13)).link()).isEqualTo(new Link(LinkState.ACTIVE, 50.0, 1));
    assertThat(port(reading, node(14)).link()).isEqualTo(new Link(LinkState.ACTIVE, 100.0, 4));
    assertThat(port(reading, node(15)).link()).isEqualTo(new Link(LinkState.ACTIVE, 100.0, 2));
    assertThat(port(reading, leaf(4, 4)).link()).isEqualTo(new Link(LinkState.DOWN, null, null));
    assertThat(port(reading, leaf(4, 4)).peer()).isNull();
  }

  @Test
  void aSitesThresholdsWouldHideErrorsSoNoneAreUsed() {
    RecordedTools faulty = new RecordedTools("faulty");
    FabricReading hidden = faulty.with("errors", "faulty/ibqueryerrors-threshold-file").read();

    assertThat(hidden.values().get(leaf(2, 1))).containsEntry("symbol_error", 65535L);
    assertThat(hidden.values()).isNotEqualTo(new RecordedTools("faulty").read().values());
    assertThat(faulty.commands.stream().filter(line -> line.contains("ibqueryerrors")))
        .hasSize(2)
        .allMatch(line -> line.contains("--threshold-file /dev/null"));
  }

  @Test
  void forwardingTables() {
    Forwarding all = DumpFts.parse(RecordedTools.capture("healthy/dump_fts"));
    Forwarding leaf01 = DumpFts.parse(RecordedTools.capture("healthy/ibroute"));
    Forwarding leaf04 = DumpFts.parse(RecordedTools.capture("faulty/ibroute"));

    assertThat(all.tables()).hasSize(6);
    assertThat(all.outputPort(leaf(4, 0).node(), 116)).hasValue(4);
    assertThat(all.outputPort(leaf(4, 0).node(), 2)).hasValue(8);
    assertThat(all.outputPort(leaf(4, 0).node(), 50)).isEmpty();
    assertThat(leaf01.tables().get(leaf(1, 0).node()))
        .isEqualTo(all.tables().get(leaf(1, 0).node()));
    assertThat(leaf04.outputPort(leaf(4, 0).node(), 113)).hasValue(1);
  }

  @ParameterizedTest
  @CsvSource({
    "errors, ibqueryerrors-no-sm, no subnet manager",
    "errors, ibqueryerrors-local-port-down, no subnet manager",
    "errors, ibqueryerrors-no-device, no InfiniBand device",
    "ibnetdiscover, ibnetdiscover-no-device, no InfiniBand device",
    "ibnetdiscover, ibnetdiscover-local-port-down, the local port is down",
    "iblinkinfo, iblinkinfo-no-device, no InfiniBand device",
    "iblinkinfo, iblinkinfo-local-port-down, listed no port"
  })
  void failsWithTheCause(String run, String capture, String cause) {
    tools.with(run, "failures/" + capture);

    assertThatThrownBy(tools::read).isInstanceOf(FabricException.class).hasMessageContaining(cause);
  }

  @Test
  void aNodeThatIgnoresCounterQueriesIsUnknownAndTheRestAreClean() {
    FabricReading reading = tools.with("errors", "failures/ibqueryerrors-pma-timeout").read();

    assertThat(reading.problems()).containsExactly("no error counters from node07 mlx5_0 port 1");
    assertThat(reading.values().get(node(7))).doesNotContainKey("symbol_error");
    assertThat(reading.values().get(node(8))).containsEntry("symbol_error", 0L);
  }

  @Test
  void withoutRoutesOnlyTheLocalPortAnswers() {
    FabricReading reading = tools.with("errors", "failures/ibqueryerrors-skip-sl-no-sm").read();

    assertThat(reading.values().keySet())
        .filteredOn(end -> reading.values().get(end).containsKey("symbol_error"))
        .containsExactly(node(1));
  }

  @Test
  void noPortIsCleanWhenAnUnnamedNodeWasMissed() {
    FabricReading reading = tools.with("errors", "failures/ibqueryerrors-silent-node").read();

    assertThat(reading.problems()).singleElement().asString().endsWith("checked 21 nodes of 22");
    assertThat(reading.values().values()).noneMatch(values -> values.containsKey("symbol_error"));
  }

  @Test
  void aSilentNodesLinkIsNotDown() {
    String without =
        Corpus.text("ibsim/healthy/ibnetdiscover.txt")
            .replaceAll("(?m)^.*c00700\".*\n|^.*c00701.*\n", "");
    FabricReading reading =
        tools
            .with("ibnetdiscover", new Outcome.Exited(0, without, ""))
            .with("iblinkinfo", "failures/iblinkinfo-silent-node")
            .with("errors", "failures/ibqueryerrors-silent-node")
            .read();

    assertThat(reading.problems()).containsExactly("no answer from the node behind leaf02 port 3");
    assertThat(port(reading, leaf(2, 3)).link()).isEqualTo(HDR);
    assertThat(reading.values()).doesNotContainKey(node(7));
  }

  @ParameterizedTest
  @CsvSource({
    "healthy/ibnetdiscover-p, 48, 0",
    "faulty/ibnetdiscover-p, 46, 0",
    "failures/ibnetdiscover-p-silent-node, 46, 1"
  })
  void portsReports(String capture, int cabled, int unanswered) {
    Topology topology = Ibnetdiscover.parse(RecordedTools.capture(capture), "");

    assertThat(topology.cabled()).hasSize(cabled);
    assertThat(topology.unanswered()).isEqualTo(unanswered);
  }

  @Test
  void aRealNdrFabric() throws IOException {
    Topology topology = real("topograph-ndr-582-adapters.txt");

    assertThat(nodes(topology, true)).hasSize(40);
    assertThat(nodes(topology, false)).hasSize(582);
    assertThat(nodes(topology, false).filter(name -> name.contains("Aggregation Node")))
        .hasSize(40);
    FabricPort origin = topology.cabled().get(new FabricEnd(topology.origin(), 1));
    assertThat(origin.nodeName()).isEqualTo("b05-p1-dgx-05-c08 HCA-6");
    assertThat(origin.lid()).isEqualTo(246);
    assertThat(origin.link().rateGbps()).isEqualTo(400);
    assertEveryCableHasTwoEnds(topology);
  }

  @Test
  void aRealHdrFabricInATerminalsLog() throws IOException {
    Topology topology = real("ufm-sdk-hdr-2328-adapters.txt.gz");

    assertThat(nodes(topology, true)).hasSize(400);
    assertThat(nodes(topology, false)).hasSize(2328);
    assertThat(topology.cabled().values())
        .noneMatch(port -> port.lid() == 65535)
        .filteredOn(port -> port.link().equals(new Link(LinkState.UNKNOWN, 100.0, 4)))
        .hasSize(8);
    assertEveryCableHasTwoEnds(topology);
  }

  @Test
  void realSdrAndEdrFabrics() throws IOException {
    Topology sdr = real("ibtopotool-sdr-2009.txt");
    Topology edr = real("treydock-ports-edr.txt");

    FabricPort second = sdr.cabled().get(new FabricEnd("0x0002c9030002847c", 2));
    assertThat(second.portGuid()).isEqualTo("0x0002c9030002847e");
    assertThat(second.link().rateGbps()).isEqualTo(10);
    assertEveryCableHasTwoEnds(sdr);
    assertThat(edr.cabled().values()).hasSize(7).allMatch(port -> port.link().rateGbps() == 100);
    assertThat(nodes(edr, false)).containsExactly("o0001 HCA-1", "o0002 HCA-1", "p0001 HCA-1");
  }

  private static void assertEveryCableHasTwoEnds(Topology topology) {
    assertThat(topology.cabled().values())
        .allMatch(port -> topology.cabled().get(port.peer()).peer().equals(port.end()));
  }

  private static Stream<String> nodes(Topology topology, boolean switches) {
    return topology.nodes().values().stream()
        .filter(node -> node.isSwitch() == switches)
        .map(Topology.Node::description);
  }

  private static Topology real(String name) throws IOException {
    try (InputStream file = Files.newInputStream(Corpus.path("infiniband/ibnetdiscover/" + name));
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(file) : file) {
      return Ibnetdiscover.parse(
          new Outcome.Exited(0, new String(in.readAllBytes(), UTF_8), ""), "");
    }
  }

  static FabricEnd node(int number) {
    return new FabricEnd("0x0002c90300c0%02x00".formatted(number), 1);
  }

  static FabricEnd leaf(int number, int port) {
    return new FabricEnd("0x0002c90300b0%02x00".formatted(number), port);
  }

  static FabricPort port(FabricReading reading, FabricEnd end) {
    return reading.ports().stream()
        .filter(port -> port.end().equals(end))
        .findFirst()
        .orElseThrow();
  }
}
