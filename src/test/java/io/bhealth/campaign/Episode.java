package io.bhealth.campaign;

import io.bhealth.model.Labels;
import io.bhealth.sim.Counters;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.ProgramFailure;
import io.bhealth.sim.SimKernelLog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** One look-alike, as hardware or an administrator brings it about. */
final class Episode {
  final int start;

  /** The cables of the hosts that it touches. */
  final List<Port> ports = new ArrayList<>();

  private final Cell cell;
  private final LookAlike kind;
  private final Dice dice;

  Episode(Cell cell, LookAlike kind, int start, Dice dice) {
    this.cell = cell;
    this.kind = kind;
    this.start = start;
    this.dice = dice;
  }

  /** Puts it on the cell's agenda. */
  Episode write() {
    switch (kind) {
      case OLD_TOTALS -> share(0.25).forEach(this::oldTotals);
      case ALIAS -> share(0.1).forEach(node -> node.lsfName = node.name + "-ib");
      case REBOOT -> reboots();
      case RENAME -> reboot(oneOrARack(0.1), Episode::rename);
      case SWAP -> reboot(List.of(withEthernet()), Episode::swap);
      case RENAME_WITH_LOST_STATE -> reboot(oneOrARack(0.1), reinstalled(Episode::rename));
      case SWAP_WITH_LOST_STATE -> reboot(List.of(withEthernet()), reinstalled(Episode::swap));
      case LOST_STATE -> reboot(List.of(anyNode()), reinstalled(node -> {}));
      case RESTORED_STATE -> restore(anyNode());
      case NEW_ADAPTER ->
          reboot(List.of(anyNode()), node -> dice.oneOf(node.cables).guid = cell.newGuid());
      case MOVED_CABLE -> reboot(List.of(anyNode()), Episode::moveCable);
      case RESPELLED_HOST ->
          reboot(List.of(anyNode()), node -> node.kernelName = node.name + ".example.org");
      case HOST_LEAVES -> leave(anyNode());
      case NAMESAKE -> namesake(anyNode());
      case MAINTENANCE -> maintain(anyCable());
      case SPARE_PORT_FAILS -> spareFails(anyNode(node -> node.port(Port.Kind.SPARE).isPresent()));
      case VIRTUAL_FUNCTION ->
          virtualFunction(anyNode(node -> node.ports.get(0).kind == Port.Kind.COMPUTE));
      case ETHERNET_UNLOADED -> unload(dice.chance(0.7) ? Port.Kind.IWARP : Port.Kind.ETHERNET);
      case ETHERNET_RELABELLED ->
          reboot(List.of(withEthernet()), node -> ethernet(node).relabelled ^= true);
      case WILD_RATE -> once(List.of(anyNode()), node -> wildRate(dice.oneOf(node.cables)));
      case LEAF_RESTART -> restart(anyLeaf(), start);
      case LEAF_RESTARTS_TWICE -> restartTwice(anyLeaf());
      case MANAGER_OUTAGE -> managerOutage();
      case MANAGER_FAILOVER -> managerFailover();
      case FOREIGN_RESET -> once(oneOrARack(0.1), Node::clearBothEnds);
      case CONGESTION -> congestion();
      case UPSTREAM_ERRORS -> upstreamErrors(anyLeaf());
      case FLAPPING_UPLINK -> flappingUplink(anyLeaf().uplinks.get(1));
      case DYING_PEER -> dyingPeer();
      case STRAY_ERRORS ->
          during(
              List.of(anyCable()),
              1,
              port -> port.raise(dice.chance(0.5), Counters.SYMBOL, dice.between(1, 3)));
      case WORN_CABLE -> wornCable(anyCable());
      case MANAGEMENT_ADAPTER_FAILS -> managementAdapterFails();
      case RECOVERED_TIMEOUTS -> logs(dice.between(1, 12), KernelSays::recoveredTimeout);
      case REFUSED_COMMANDS ->
          logs(
              dice.between(2, 12),
              device -> KernelSays.refusedAccess(device, dice.between(10, 60)));
      case SLOT_POWER -> logs(1, KernelSays::slotPower);
      case CORRECTED_PCIE_ERRORS -> logs(dice.between(1, 30), KernelSays::correctedPcieError);
      case FORGED_LINES -> during(List.of(anyCable()), dice.between(1, 5), Episode::forge);
      case SHARED_COMMAND_TIMEOUT -> sharedCommandTimeout();
      case OLD_FAULTS_IN_THE_LOG -> oldFaults(share(0.1));
      case LOST_RECORDS -> once(List.of(anyNode()), this::loseRecords);
      case HIGH_RAW_BER -> highRawBer(dice.oneOf(anyNode(node -> node.hasMlxlink).needed));
      case CLEARED_MLXLINK -> clearedMlxlink(anyNode(node -> node.hasMlxlink));
      case FAILING_PROGRAMS ->
          failingPrograms(
              anyNode(node -> node.hasMlxlink || node.port(Port.Kind.ROCE).isPresent()));
      case ROCE_SWITCH_RESTART -> roceSwitchRestarts();
      case PAUSE_TIME -> pauses(dice.oneOf(rocePorts()));
    }
    return this;
  }

  /** Whether it takes a host out of service, so that no checker could close it. */
  boolean removes(Node node) {
    return (kind == LookAlike.HOST_LEAVES || kind == LookAlike.MAINTENANCE)
        && ports.get(0).node == node;
  }

  private void oldTotals(Node node) {
    Port port = dice.oneOf(node.cables);
    for (Counters end : List.of(port.host, port.atSwitch)) {
      end.raise(Counters.SYMBOL, (long) dice.logUniform(1, 3e5));
      end.raise(Counters.RECEIVE, (long) dice.logUniform(1, 1e4));
      end.raise(Counters.DOWNED, dice.between(0, 30));
    }
  }

  /** Sometimes three times over, as for new firmware. */
  private void reboots() {
    List<Node> nodes = oneOrARack(0.05);
    int from = start;
    for (int times = dice.chance(0.25) ? 3 : 1; times > 0; times--) {
      from = reboot(nodes, from, dice.between(3, 20), node -> {}) + dice.between(2, 30);
    }
  }

  private void reboot(List<Node> nodes, Consumer<Node> whileOff) {
    reboot(nodes, start, dice.between(3, 20), whileOff);
  }

  /** Returns the minute in which the hosts are up again. */
  private int reboot(List<Node> nodes, int from, int length, Consumer<Node> whileOff) {
    involve(neededBy(nodes), from, length + 2);
    for (Node node : nodes) {
      Dice own = dice.fork();
      cell.at(
          from,
          () -> {
            node.powerOff(from + length, own);
            whileOff.accept(node);
          });
      // The firmware brings the link up, and the driver resets it.
      cell.at(
          from + length - 1,
          () ->
              node.cables.forEach(
                  port ->
                      port.fall(own, false, port.present && !port.dead && !port.leaf.isDown())));
    }
    return from + length;
  }

  /** udev begins, or ceases, to name adapters by their PCI addresses. */
  private static void rename(Node node) {
    boolean byAddress = node.ports.get(0).name.startsWith("mlx5_");
    for (Port port : node.ports) {
      String prefix = port.kind == Port.Kind.IWARP ? "iw" : port.kind.isEthernet() ? "roce" : "ib";
      String slot = "p" + Integer.parseInt(port.address.substring(5, 7), 16) + "s0";
      String plain = port.kind == Port.Kind.IWARP ? "irdma0" : "mlx5_" + node.ports.indexOf(port);
      if (port.kind != Port.Kind.VIRTUAL) {
        port.name = byAddress ? prefix + slot : plain;
      }
    }
  }

  /** The driver finds them in another order. */
  private static void swap(Node node) {
    Port first = node.ports.get(0);
    String name = first.name;
    first.name = ethernet(node).name;
    ethernet(node).name = name;
  }

  private static Consumer<Node> reinstalled(Consumer<Node> change) {
    return change.andThen(node -> node.stateDirActs.add(Node.StateDirAct.WIPE));
  }

  private static void moveCable(Node node) {
    Port port = node.cables.get(0);
    port.leaf.moveToSparePort(port);
  }

  private void restore(Node node) {
    int taken = start - dice.between(30, Cell.DAY);
    cell.at(
        taken,
        () -> {
          node.stateDirActs.add(Node.StateDirAct.SNAPSHOT);
          Script.keepBusy(node, taken + 60);
        });
    reboot(List.of(node), same -> node.stateDirActs.add(Node.StateDirAct.RESTORE));
  }

  /** LSF does not list it for a day or two. */
  private void leave(Node node) {
    int back =
        reboot(
            List.of(node),
            start,
            dice.between(Cell.DAY, 2 * Cell.DAY) - 300,
            same -> node.inCluster = false);
    cell.at(back, () -> node.inCluster = true);
  }

  /** A machine on the bench boots with a host's name and a bad cable, and is later renamed. */
  private void namesake(Node node) {
    Node stranger = new Node(cell, "bench" + cell.nextSerial()).with(Port.Kind.COMPUTE, null);
    stranger.kernelName = node.name;
    int renamed = start + dice.between(20, 120);
    involve(node.cables, start, renamed - start + 5);
    cell.at(
        start - 2,
        () -> {
          stranger.powerOff(start, dice);
          stranger.watch(renamed + Cell.AFTERMATH);
          cell.strangers.add(stranger);
        });
    cell.at(
        start + dice.between(2, 19),
        () ->
            stranger.ports.get(0).raise(false, Counters.SYMBOL, (long) dice.logUniform(200, 6e4)));
    cell.at(
        renamed,
        () -> {
          stranger.powerOff(renamed + 3, dice);
          stranger.kernelName = stranger.name;
        });
    cell.at(renamed + Cell.AFTERMATH, () -> cell.strangers.remove(stranger));
  }

  /** Someone closes a host for another reason, has its cable out twice, and opens it. */
  private void maintain(Port cable) {
    int length = dice.between(30, 90);
    involve(List.of(cable), start, length);
    cell.at(start, () -> cell.desk.takeOutOfService(cable.node, start + length));
    for (int pulled : List.of(start + 3, start + 15)) {
      cell.at(
          pulled,
          () -> {
            cable.fall(dice, cable.isTrained(), cable.isTrained());
            cable.stayDown(pulled + dice.between(1, 8));
          });
    }
  }

  private void spareFails(Node node) {
    Port spare = node.port(Port.Kind.SPARE).orElseThrow();
    int length = dice.between(10, 120);
    involve(node.cables, start, length);
    cell.at(
        start,
        () -> {
          spare.fall(dice, spare.isTrained(), spare.isTrained());
          spare.stayDown(start + length);
        });
  }

  /** A container or a guest has it for a while. */
  private void virtualFunction(Node node) {
    int serial = cell.nextSerial();
    String address = "0000:18:%02x.%d".formatted(1 + serial / 8 % 31, serial % 8);
    Port function = new Port(node, Port.Kind.VIRTUAL, "mlx5_" + serial, address, null);
    int made = start - dice.between(5, 120);
    cell.expect(node, made, 1);
    cell.at(made, () -> node.ports.add(function));
    once(List.of(node), same -> node.ports.remove(function));
  }

  private void unload(Port.Kind unused) {
    once(
        List.of(anyNode(node -> node.port(unused).isPresent())),
        node -> node.port(unused).orElseThrow().present = false);
  }

  private void wildRate(Port port) {
    port.wildRateAt = cell.minute;
    port.node.followClosely(2);
  }

  /** Returns the minute in which the leaf is up again. */
  private int restart(Leaf leaf, int from) {
    int until = from + dice.between(2, 8);
    Dice own = dice.fork();
    involve(leaf.ports, from, until - from);
    cell.at(from, () -> leaf.restart(until, own));
    return until;
  }

  private void restartTwice(Leaf leaf) {
    restart(
        leaf,
        restart(leaf, start) + (dice.chance(0.75) ? dice.between(1, 8) : dice.between(9, 120)));
  }

  /** Links that are active stay so. Those that train meanwhile wait in INIT. */
  private void managerOutage() {
    int trained =
        dice.chance(0.5)
            ? restart(anyLeaf(), start)
            : reboot(oneOrARack(0.5), start, dice.between(3, 20), node -> {});
    cell.planManagerOutage(start, trained + (int) dice.logUniform(2, 30));
  }

  /** A new subnet manager configures every port afresh. */
  private void managerFailover() {
    int length = (int) dice.logUniform(1, 8);
    cell.planManagerOutage(start, start + length);
    involve(cablesOf(cell.nodes), start, length);
    cell.at(
        start,
        () -> ports.forEach(port -> port.initUntil = Math.max(port.initUntil, start + length)));
  }

  private void congestion() {
    double discards = dice.logUniform(1, 1e4);
    during(
        List.of(anyCable()),
        dice.between(2, 12),
        port -> {
          port.raise(false, Counters.WAIT, (long) dice.logUniform(1e7, 4e9));
          port.raise(true, Counters.WAIT, (long) dice.logUniform(1e7, 4e9));
          port.raise(true, Counters.DISCARDS, dice.poisson(discards));
        });
  }

  /** A bad link from a spine spoils packets, which reach the leaf's hosts marked as bad. */
  private void upstreamErrors(Leaf leaf) {
    double rate = dice.logUniform(10, 1e4);
    Counters uplink = leaf.uplinks.get(0).atLeaf;
    during(
        leaf.ports,
        dice.between(2, 12),
        port -> {
          long packets = dice.poisson(rate);
          uplink.raise(Counters.SYMBOL, packets);
          uplink.raise(Counters.RECEIVE, packets);
          cell.fabricChanged = true;
          port.raise(false, Counters.UPSTREAM, packets);
          port.raise(false, "packet_seq_err", packets);
        });
  }

  private void flappingUplink(Leaf.Uplink uplink) {
    for (int minute = start; minute < start + 120; minute += dice.gap(4)) {
      cell.at(
          minute,
          () -> {
            uplink.atLeaf.raise(Counters.DOWNED, 1);
            uplink.atSpine.raise(Counters.DOWNED, 1);
            cell.fabricChanged = true;
            cell.playUntil(cell.minute + 10);
          });
    }
  }

  private void dyingPeer() {
    during(
        List.of(anyCable()),
        dice.between(2, 12),
        port -> {
          port.raise(false, "local_ack_timeout_err", (long) dice.logUniform(10, 1e5));
          port.raise(false, "req_transport_retries_exceeded", dice.between(0, 64));
        });
  }

  /** Worse than a new cable, and still a hundred times better than the specification asks. */
  private void wornCable(Port cable) {
    double mean = dice.logUniform(1e-15, 1e-14) * cable.kind.gbps * 1e9 * 60;
    during(
        List.of(cable),
        120,
        port -> {
          port.raise(false, Counters.SYMBOL, dice.poisson(mean));
          port.raise(true, Counters.SYMBOL, dice.poisson(mean));
        });
  }

  /** With or without an RDMA device of its own. */
  private void managementAdapterFails() {
    Node node =
        dice.chance(0.5) ? anyNode() : anyNode(one -> one.port(Port.Kind.ETHERNET).isPresent());
    String device =
        node.port(Port.Kind.ETHERNET)
            .map(port -> port.address)
            .orElse(KernelSays.MANAGEMENT_ADAPTER);
    once(List.of(node), same -> node.log(dice.oneOf(KernelSays.hangs(device))));
  }

  private void logs(int length, Function<String, List<String>> aboutDevice) {
    during(List.of(anyCable()), length, port -> port.node.log(aboutDevice.apply(port.address)));
  }

  private static void forge(Port port) {
    port.node.log(KernelSays.forgeries(port.address));
    for (String line : KernelSays.commandTimeout(port.address)) {
      port.node.log(new Node.Logged(port.node.cell.minute, SimKernelLog.PROGRAM, line, 0));
    }
  }

  /** One workload keeps the firmware of all its hosts busy for too long, and they then go on. */
  /** Firmware needs no link to time out. With too few of the hosts on, nothing would be shared. */
  private void sharedCommandTimeout() {
    int fewest = 8;
    int count = dice.between(fewest, 32);
    int first = dice.between(0, cell.nodes.size() - count);
    List<Port> cables =
        cell.nodes.subList(first, first + count).stream().map(node -> node.cables.get(0)).toList();
    int length = dice.between(1, 3);
    involve(cables, start, length);
    for (int minute = start; minute < start + length; minute++) {
      cell.at(
          minute,
          () -> {
            List<Port> on =
                cables.stream().filter(port -> port.present && port.node.isOn()).toList();
            if (on.size() >= fewest) {
              on.forEach(port -> port.node.log(KernelSays.commandTimeout(port.address)));
            }
          });
    }
  }

  /** They are there at the first sample, and again for a host that loses its state as it runs. */
  private void oldFaults(List<Node> nodes) {
    for (Node node : nodes) {
      int minute = -(int) dice.logUniform(2 * 60, 70 * 60);
      for (String line : KernelSays.recoveredFault(dice.oneOf(node.cables).address)) {
        node.log(new Node.Logged(minute, SimKernelLog.KERNEL, line, 0));
      }
    }
    once(List.of(dice.oneOf(nodes)), reinstalled(node -> node.followClosely(1)));
  }

  private void loseRecords(Node node) {
    long lost = (long) dice.logUniform(10, 1e5);
    node.log(new Node.Logged(cell.minute, SimKernelLog.KERNEL, KernelSays.firewall().get(0), lost));
  }

  /** Correction repairs it all, and it stays so. */
  private void highRawBer(Port port) {
    involve(List.of(port), start, 30);
    cell.at(
        start, () -> port.cable().ber(dice.logUniform(1e-7, 1e-4), dice.logUniform(1e-16, 1e-11)));
  }

  /** {@code mlxlink --pc} clears what sysfs and ethtool show as well. */
  private void clearedMlxlink(Node node) {
    once(
        List.of(node),
        same -> {
          for (Port port : node.needed) {
            port.cable().clear();
            port.host.clear();
          }
          node.hostChanged = true;
        });
  }

  private void failingPrograms(Node node) {
    int length = dice.between(10, 120);
    involve(node.needed, start, length);
    cell.at(start, () -> node.programFailure = dice.oneOf(List.of(ProgramFailure.values())));
    cell.at(start + length, () -> node.programFailure = null);
  }

  /** All RoCE ports hang on one switch. New firmware may take two restarts. */
  private void roceSwitchRestarts() {
    int from = start;
    for (int times = dice.chance(0.3) ? 2 : 1; times > 0; times--) {
      int until = from + dice.between(2, 8);
      Dice own = dice.fork();
      involve(rocePorts(), from, until - from);
      cell.at(
          from,
          () -> {
            for (Port port : rocePorts()) {
              port.fall(own, port.isTrained(), false);
              port.stayDown(until + (own.chance(0.2) ? 1 : 0));
            }
          });
      from = until + dice.between(2, 20);
    }
  }

  /** The switch pauses the host, or the host the switch, at times for so long as to be a storm. */
  private void pauses(Port roce) {
    boolean received = dice.chance(0.5);
    long micros = (long) (dice.logUniform(0.01, 0.8) * 60e6);
    during(
        List.of(roce),
        dice.between(5, 40),
        port -> {
          port.cable()
              .raise(received ? "rx_prio3_pause_duration" : "tx_prio3_pause_duration", micros);
          port.raiseInEthtool("tx_pause_storm_warning_events", received ? 0 : dice.poisson(0.2));
        });
  }

  private List<Port> rocePorts() {
    return cell.nodes.stream().flatMap(node -> node.port(Port.Kind.ROCE).stream()).toList();
  }

  private void once(List<Node> nodes, Consumer<Node> event) {
    involve(neededBy(nodes), start, 1);
    cell.at(start, () -> nodes.forEach(event));
  }

  private void during(List<Port> cables, int length, Consumer<Port> eachMinute) {
    involve(cables, start, length);
    for (int minute = start; minute < start + length; minute++) {
      cell.at(minute, () -> cables.stream().filter(Port::isTrained).forEach(eachMinute));
    }
  }

  /** Of many hosts, about eight are given jobs. */
  private void involve(List<Port> cables, int from, int length) {
    cables.stream().filter(port -> port.kind != Port.Kind.SPARE).forEach(ports::add);
    List<Node> nodes = cables.stream().map(port -> port.node).distinct().toList();
    for (Node node : nodes) {
      cell.expect(node, from, length);
      cell.at(from, () -> node.undergoes(Labels.of(kind)));
      if (dice.chance(8.0 / nodes.size())) {
        cell.at(from - 10, () -> Script.keepBusy(node, from + length + 10));
      }
    }
  }

  private static List<Port> cablesOf(List<Node> nodes) {
    return nodes.stream().flatMap(node -> node.cables.stream()).toList();
  }

  private static List<Port> neededBy(List<Node> nodes) {
    return nodes.stream().flatMap(node -> node.needed.stream()).toList();
  }

  private static Port ethernet(Node node) {
    return node.port(Port.Kind.ROCE).or(() -> node.port(Port.Kind.ETHERNET)).orElseThrow();
  }

  private List<Node> share(double part) {
    return cell.nodes.stream().filter(node -> dice.chance(part)).toList();
  }

  /** A rack is the hosts that have their only cable on one leaf. */
  private List<Node> oneOrARack(double rack) {
    if (!dice.chance(rack)) {
      return List.of(anyNode());
    }
    Leaf leaf = anyNode(node -> node.cables.size() == 1).cables.get(0).leaf;
    return leaf.nodes().stream().filter(node -> node.cables.size() == 1).toList();
  }

  private Node withEthernet() {
    return anyNode(
        node -> node.port(Port.Kind.ROCE).or(() -> node.port(Port.Kind.ETHERNET)).isPresent());
  }

  private Node anyNode(Predicate<Node> suits) {
    return dice.oneOf(cell.nodes.stream().filter(suits).toList());
  }

  private Node anyNode() {
    return dice.oneOf(cell.nodes);
  }

  private Port anyCable() {
    return dice.oneOf(anyNode().cables);
  }

  private Leaf anyLeaf() {
    return dice.oneOf(cell.leaves);
  }
}
