package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.testing.ScriptedHost;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TiersTest {
  private final Map<String, List<FabricState.Port>> ports = new LinkedHashMap<>();

  @Test
  void threeTiersWithAManagerOnASpineAndALeafWithoutHosts() {
    List.of("a1", "a2", "b1", "b2").forEach(leaf -> hosts(leaf, 3));
    hosts("A", 1);
    cable("A", "a1", "a2", "empty", "core");
    cable("B", "b1", "b2", "core");
    add("core", "Mellanox Technologies Aggregation Node", null, null);

    Tiers tiers = tiers();

    assertThat(Stream.of("a1", "b2", "empty", "A", "B", "core").map(tiers::of))
        .containsExactly(1, 1, 1, 2, 2, 3);
    assertThat(tiers.hostsBehind(port("core"), port("B")))
        .containsExactly("b1-1", "b1-2", "b1-3", "b2-1", "b2-2", "b2-3");
    assertThat(tiers.hostsBehind(port("a2"), port("A"))).containsExactly("a2-1", "a2-2", "a2-3");
  }

  @Test
  void switchesBackToBackAreLevel() {
    hosts("one", 3);
    hosts("two", 1);
    cable("one", "two");

    assertThat(tiers().of("two")).isEqualTo(1);
    assertThat(tiers().hostsBehind(port("one"), port("two"))).hasSize(4);
  }

  private Tiers tiers() {
    return new Tiers(
        ports.entrySet().stream()
            .map(node -> new FabricState.Switch(node.getKey(), node.getKey(), node.getValue()))
            .toList());
  }

  private void hosts(String node, int count) {
    IntStream.rangeClosed(1, count).forEach(n -> add(node, "HCA", null, node + "-" + n));
  }

  private void cable(String node, String... others) {
    for (String other : others) {
      add(node, other, other, null);
      add(other, node, node, null);
    }
  }

  private void add(String node, String peer, String peerSwitch, String host) {
    List<FabricState.Port> own = ports.computeIfAbsent(node, unused -> new ArrayList<>());
    own.add(
        new FabricState.Port(
            own.size() + 1, ScriptedHost.FULL, peer, 1, false, peerSwitch, host, null));
  }

  private static SwitchPort port(String node) {
    return new SwitchPort(node, node, 1);
  }
}
