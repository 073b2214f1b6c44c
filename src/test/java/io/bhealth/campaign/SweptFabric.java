package io.bhealth.campaign;

import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.sim.Counters;
import io.bhealth.sim.FatTree;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.FabricOdometer;
import java.util.ArrayList;
import java.util.List;

/** Shows a cell's cables as a sweep's tools would, and stores the sweep. */
final class SweptFabric {
  private final Cell cell;
  private final ScriptedFabric fabric = new ScriptedFabric(Cell.LEAVES);
  private List<Integer> lanes = List.of();
  private Sweep previous;
  private boolean lastHadNews;

  SweptFabric(Cell cell) {
    this.cell = cell;
  }

  String guid(Node node) {
    return fabric.guid(node.name);
  }

  /** A sweep is taken if it has news, or is the one before an episode or after news. */
  boolean isDue() {
    return cell.minute % 5 == 0
        && (lastHadNews
            || hasNews()
            || cell.nodes.stream().anyMatch(node -> cell.nextEpisode(node) <= cell.minute + 5));
  }

  void sweep(Store store) {
    lastHadNews = hasNews();
    lanes = liveLanes();
    for (Node node : cell.nodes) {
      int live = node.liveLanes(cell.minute);
      fabric.link(node.name, 1, live == 0 ? ScriptedHost.DOWN : FatTree.up(100 * live, live));
      show(node.name, 1, node.host, node.words);
      show("leaf" + node.leaf(), (node.number - 1) % 4 + 1, node.atSwitch, node.words);
      node.switchChanged = false;
    }
    List<String> silent = new ArrayList<>();
    for (int leaf = 1; leaf <= Cell.LEAVES; leaf++) {
      boolean down = cell.isLeafDown(leaf);
      for (int spine = 1; spine <= 2; spine++) {
        fabric.link("spine" + spine, leaf, down ? ScriptedHost.DOWN : ScriptedHost.FULL);
        show("spine" + spine, leaf, cell.spinePorts.get(leaf - 1), 0);
      }
      show("leaf" + leaf, 7, cell.leafUplinks.get(leaf - 1), 0);
      if (down) {
        silent.add("leaf" + leaf);
      }
    }
    FabricReading reading =
        fabric.read(Product.timeOf(cell.minute).plusSeconds(1), silent.toArray(String[]::new));
    previous = FabricOdometer.advance(previous, reading, false);
    store.update(tables -> tables.sweeps().add(previous, fabric.forwarding(), null, null));
  }

  private boolean hasNews() {
    return !lanes.equals(liveLanes()) || cell.nodes.stream().anyMatch(this::hasNews);
  }

  /** A closed host's further errors wait until it is about to be opened. */
  private boolean hasNews(Node node) {
    Desk.Closure closure = cell.desk.closureOf(node);
    return node.switchChanged && (closure == null || closure.repairing() || closure.inOutage());
  }

  private List<Integer> liveLanes() {
    return cell.nodes.stream().map(node -> node.liveLanes(cell.minute)).toList();
  }

  private void show(String node, int port, Counters end, long words) {
    end.forEach(
        (counter, value) -> {
          if (!Counters.wraps(counter)) {
            fabric.set(node, port, counter, value);
          }
        });
    fabric.set(node, port, "port_xmit_data", words).set(node, port, "port_rcv_data", words);
  }
}
