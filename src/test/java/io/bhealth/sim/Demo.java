package io.bhealth.sim;

import io.bhealth.lsf.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The story that {@code examples/demo} tells: half an hour on a cluster of 16 hosts. */
public final class Demo {
  private static final Duration LENGTH = Duration.ofMinutes(29);
  private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);
  private static final String[] WING = {"n01", "n02", "n03", "n04"};
  private static final String SITE =
      """
      links: [{hosts: "n*", ports: [mlx5_0/1, mlx5_1/1], rate: 400}]
      closing: {max_share: 25%}
      host: {kmsg_path: kmsg, physical_interval: 5m}
      """;

  private final SimCluster cluster;

  private Demo(Path folder) {
    cluster = new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, 16, 2, LENGTH).configure(SITE);
  }

  /** Takes an empty folder, and leaves the cluster in it. */
  public static void main(String[] arguments) {
    Demo demo = new Demo(Path.of(arguments[0]));
    demo.play();
    demo.report();
    SweepDemo.run(Path.of(arguments[0]).resolve("swept"));
    demo.invite();
  }

  private void play() {
    say("16 simulated hosts with two 400 Gb/s ports each, and a simulated LSF.");
    say("The hooks, the poller and the reports are the real ones.\n");
    cluster.poll();
    cluster.host("n07").install("mlxlink").sample();

    say("Job 100 runs on n01 to n04, and all is well.");
    cluster.dispatch("100", "user3", "mesh", WING);
    cluster.advance(Duration.ofMinutes(6), 0.15);
    cluster.finish("100");
    cluster.advance(Duration.ofMinutes(2), 0);

    say("n11 has millions of old errors on its counters. Six jobs start.");
    port("n11", 0).raise("local_ack_timeout_err", 3_400_000).raise("symbol_error", 65_535);
    cluster.dispatch("101", "user1", "cfd-wing", WING);
    cluster.dispatch("102", "user2", "train-llm", "n05", "n06", "n07", "n08");
    cluster.dispatch("103", "user1", "all-to-all", "n09", "n10");
    cluster.dispatch("104", "user3", "climate", "n11", "n12", "n13", "n14");
    cluster.dispatch("105", "user2", "align", "n15");
    cluster.dispatch("106", "user3", "render", "n15");

    say("In the next 15 minutes:");
    cluster.advance(FIVE_MINUTES, 0.4);
    cluster.host("n03").sample();
    cluster.advance(FIVE_MINUTES, 0.4);
    say("  job 101       a bad cable on n03 damages symbols");
    port("n03", 1).raise("symbol_error", 120);
    cluster.host("n03").bhealth("sample", "--force").ok();
    cluster.advance(FIVE_MINUTES, 0.4);
    port("n03", 1).raise("symbol_error", 380);
    say("  job 102       a link on n06 retrains at half its width");
    port("n06", 0).link(200, 2);
    say("  job 103       the fabric is congested, and n09 has to drop packets");
    port("n09", 0).raise("port_xmit_discards", 2_300).raise("port_xmit_wait", 1_900_000_000);
    say("  job 104       nothing new happens on n11");
    say("  jobs 105, 106 share n15, which sees a few errors");
    port("n15", 0).raise("port_rcv_errors", 24);
    List.of("101", "102", "103", "104", "105", "106").forEach(cluster::finish);

    playBelowTheCounters();
    cluster.host("n03").bhealth("sample", "--force").ok();

    port("n16", 1).down();
    List<String> refusing = cluster.dispatch("107", "user1", "cfd-tail", "n16");
    say(
        "A link on n16 goes down. Job 107 is sent there, and refused by: "
            + String.join(" ", refusing));

    cluster.poll();
    say("\nThe poller reads the records, and tells LSF:");
    cluster.changesAsked().forEach(call -> say("  " + call.replaceFirst("-C (.*) ", "-C \"$1\" ")));
  }

  private void playBelowTheCounters() {
    cluster.advance(Duration.ofMinutes(1), 0);
    say("In another 5 minutes:");
    cluster.host("n07").sample();
    cluster.dispatch("108", "user2", "fine-tune", "n12", "n13");
    cluster.dispatch("109", "user3", "weather", "n07", "n08");
    say(
        "  job 108       a GPU on n13 falls off the bus, and n12 calls it until its retries run out");
    say("  job 109       a cable on n07 fades, and error correction still repairs every bit");
    port("n07", 0).cable().ber(3e-6, 0).rxDbm(-6);
    Duration retrying = Duration.ofSeconds(20);
    cluster.advance(FIVE_MINUTES.minus(retrying), 0.4);
    KernelSays.xid(79).forEach(cluster.host("n13")::log);
    cluster.advance(retrying, 0.4);
    port("n12", 0).raise("local_ack_timeout_err", 56).raise("req_transport_retries_exceeded", 8);
    cluster.finish("108", 1);
    cluster.host("n07").sample();
    cluster.finish("109");
  }

  private void report() {
    show("A bad cable", "job", "101");
    show("A half-width link", "job", "102");
    show("Congestion closes nothing", "job", "103");
    show("Nor do millions of old errors", "job", "104");
    show("A shared host: the errors are not split by guess", "job", "105");
    show("A refused job", "job", "107");
    show("Retries ran out, and it was not the network", "job", "108");
    show("A cable caught before it lost a packet", "host", "n07");
    show("Every job", "jobs");
    show("What was done, and why", "actions");
  }

  private void invite() {
    say("\nThe cluster is still there. To go on asking:\n");
    say(
        "  alias bhealth=\"'%s' --config '%s'\""
            .formatted(SimCluster.BUILT.resolve("bin/bhealth"), cluster.configFile()));
    say("  bhealth hosts\n  bhealth host n03\n  bhealth job 101 --json");

    String address = "127.0.0.1:" + freePort();
    cluster.configureManagement("web: {listen: '" + address + "'}");
    Path page = cluster.folder().resolve("job-101.html");
    SimFiles.write(page, cluster.bhealth("job", "101", "--html").ok().stdout());
    say(
        "\nTo see the web pages, start the poller (Ctrl-C stops it), and open them in a browser:\n");
    say("  bhealth poll\n  http://" + address + "/");
    say("\nOne page needs no poller. `bhealth job 101 --html` printed it:\n");
    say("  " + page.toUri());
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void show(String title, String... query) {
    show(cluster, title, query);
  }

  static void show(SimCluster cluster, String title, String... query) {
    say("\n==== " + title + " " + "=".repeat(74 - title.length()));
    say("$ bhealth " + String.join(" ", query));
    System.out.print(cluster.bhealth(query).ok().stdout());
  }

  private SimPort port(String host, int index) {
    return cluster.host(host).port(index);
  }

  static void say(String line) {
    System.out.println(line);
  }
}
