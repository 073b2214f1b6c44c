package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.host.Occasion;
import io.bhealth.judge.Dispatch;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.JobOutput;
import io.bhealth.logs.NameService;
import io.bhealth.lsf.Dialect;
import io.bhealth.report.AddressBook;
import io.bhealth.report.NamedPeer;
import io.bhealth.report.NamedPeers;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** From a job's output and its hosts' records to what is said of the peer. Host nN has LID 16 N. */
@Integration
class NamedPeersTest extends OnSimulatedHosts {
  private static final String XID =
      "NVRM: Xid (PCI:0000:01:00): 79, pid=41, name=python, GPU has fallen off the bus.";
  private static final String[] ALL = {"n1", "n2", "n3"};

  @Test
  void aDeadLinkAtThePeerIsTheNetworkFromBothSides() throws Exception {
    begin();
    port("n3", 0).down();
    minutes(1, 0);
    end(7, 1, ALL);
    String answer = answer("7");
    output(
        ucx("n1", 1, 48), ucx("n1", 1, 48), ucx("n1", 2, 48), ucx("n2", 1, 48), ucx("n3", 1, 16));

    assertThat(peers()).containsExactly("n3 3 network", "n1 1 network-at-ranks");
    String sentence =
        "3 ranks lost contact with n3 (LID 48). That is the network: the job had a link down on n3 mlx5_0/1";
    assertThat(text("job 7")).contains("Verdict degraded Peers " + sentence);
    assertThat(rig.text("job 7 --html", 0))
        .containsSubsequence("id=\"peers\"", sentence, "class=\"beside\"");
    assertThat(answer("7")).isEqualTo(answer);
  }

  @Test
  void anXidAtThePeerIsNotAndAFlushOnlyFollows() throws Exception {
    begin();
    hosts.get("n3").log(XID);
    minutes(1, 0.4);
    end(7, 1, ALL);
    output(
        nccl("n1", 1, "10.0.0.2", 5),
        nccl("n1", 2, "10.0.0.2", 5),
        nccl("n1", 1, "10.0.0.3", 12),
        nccl("n2", 1, "fd00::3", 12),
        nccl("n2", 2, "N3.example", 5));

    assertThat(peers()).containsExactly("n3 2 not-network", "n2 2 null");
    assertThat(json().get(0).toString())
        .isEqualTo(
            """
            {"host":"n3","ambiguous":false,"named_as":["10.0.0.3","fd00::3"],"complaint":"no-answer","ranks":2,"at_least":false,\
            "reason":"not-network","may_be_of_other_runs":false,"message":"2 ranks lost contact with n3 (10.0.0.3). \
            That is not the network: at 2026-01-05 08:05:00 UTC n3 logged Xid 79 (GPU off the bus)."}""");
    assertThat(text("job 7"))
        .contains("2 ranks had requests flushed on a connection to n2 (10.0.0.2).");
  }

  @Test
  void aCauseLongBeforeOrALesserFaultIsOnlyPossibleAndBothDecideNothing() throws Exception {
    begin();
    hosts.get("n1").log(XID);
    port("n2", 0).raise("symbol_error", 5000);
    quarters(4, 0.4);
    hosts.get("n3").log(XID);
    hosts.get("n3").logDriver(0, "device's health compromised - reached miss count");
    minutes(1, 0.4);
    end(7, 1, ALL);
    output(ucx("n2", 1, 16), ucx("n1", 1, 32), ucx("n1", 1, 48));

    assertThat(peers())
        .containsExactly("n1 1 possibly-not-network", "n2 1 possibly-network", "n3 1 either");
  }

  @Test
  void aPeerThatRebootedIsKnownByItsLidOfBefore() throws Exception {
    begin();
    hosts.get("n3").reboot();
    List.of("n1", "n2").forEach(host -> hosts.get(host).advance(Duration.ofMinutes(2)));
    rig.pass(2);
    port("n3", 0).write("lid", "0x99");
    minutes(1, 0);
    end(7, 1, "n1", "n2");
    minutes(11, 0);
    output(ucx("n1", 1, 48));

    assertThat(text("job 7"))
        .contains(
            "1 rank lost contact with n3 (LID 48). That is not the network: n3 rebooted under the job.");
  }

  @Test
  void outputAloneProvesNothingAndIsNotKept() throws Exception {
    begin();
    end(7, 1, ALL);
    output(
        ucx("n1", 1, 48),
        "The InfiniBand retry count\n Local host: n1.example\n Local device: mlx5_0\n Peer host: n3<script>",
        "The InfiniBand retry count\n Local host: n2\n Peer host: n3");
    assertThat(text("job 7"))
        .startsWith("No: job 7 met no fault")
        .contains(
            "At least 2 ranks lost contact with n3 (LID 48). Nothing seen on n3 accounts for it.");
    minutes(1, 0);
    assertThat(rig.actions()).isEmpty();

    Files.delete(dir.resolve("7.err"));
    assertThat(peers()).isEmpty();
    assertThat(text("job 7")).doesNotContain("Peers");
  }

  @Test
  void anAddressOfSeveralHostsOrOfNoneIsUnresolved() throws Exception {
    begin();
    port("n2", 0).write("lid", "0x30");
    long records = take("n2", new Occasion.Timer()).sample().sequence();
    port("n2", 0).write("lid", "0x10");
    assertThat(take("n2", new Occasion.Timer()).sample().sequence()).isEqualTo(records);
    end(7, 1, ALL);
    output(
        ucx("n3", 1, 16),
        nccl("n1", 1, "172.17.0.1", 12),
        nccl("n1", 1, "127.0.0.1", 12),
        nccl("n1", 1, "n9", 12),
        nccl("n1", 1, "10.0.0.2", 12) + " remoteGids::ffff:10.0.0.3",
        nccl("n1", 1, "172.17.0.1", 12) + " remoteGidsfe80::a088:c203:0:30");

    assertThat(json().findValuesAsText("host"))
        .containsExactly("null", "null", "null", "null", "null", "n3");
    assertThat(json().findValuesAsText("ambiguous"))
        .containsExactly("true", "true", "false", "false", "true", "false");
    assertThat(text("job 7 --all"))
        .contains(
            "LID 16, which fits several of the job's hosts",
            "n9, which could not be matched to one of the job's hosts");
  }

  @Test
  void aHostThatSentNothingIsKnownByASweepOrByItsName() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    hosts.get("n1").address("10.0.0.1");
    rig.sweep(new ScriptedFabric(1));
    submit();
    preExec(7, "n1");
    pass(Duration.ofMinutes(5), 0.4);
    end(7, 1, "n1");
    output(ucx("n1", 1, 102));
    assertThat(peers()).containsExactly("n2 1 not-measured");

    output(nccl("n1", 1, "10.0.0.3", 12), nccl("n1", 1, "elsewhere.example", 12));
    List<String> asked = new CopyOnWriteArrayList<>();
    NameService.Resolver resolver =
        host -> {
          asked.add(host);
          if (!host.equals("n3")) {
            throw new UnknownHostException(host);
          }
          return new InetAddress[] {InetAddress.getByAddress(new byte[] {10, 0, 0, 3})};
        };
    Dispatch dispatch = rig.job(7).get(0);
    List<Excerpt> output = JobOutput.search(dispatch.lsf(), Duration.ofMinutes(1));
    AddressBook book =
        rig.store.read(tables -> AddressBook.read(tables, dispatch, rig.config.links(), output));
    book.complete(new NameService(resolver, Duration.ofMinutes(1)), output);

    assertThat(NamedPeers.of(output, book, dispatch, false).peers())
        .extracting(NamedPeer::host)
        .containsExactly("n3", null);
    assertThat(asked).containsExactlyInAnyOrder("n2", "n3");
  }

  @Test
  void aFloodOfPeersIsCutAfterTheOneThatMostRanksName() throws Exception {
    begin();
    end(7, 1, ALL);
    output(
        IntStream.range(100, 400)
            .mapToObj(lid -> ucx("n1", 1, lid))
            .collect(Collectors.joining("\n")),
        ucx("n1", 1, 48),
        ucx("n1", 2, 48));

    assertThat(peers()).hasSize(100).startsWith("n3 2 nothing-seen");
    assertThat(text("job 7")).contains("and 97 more", "The output names 201 more peers");
  }

  private void begin() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    for (int n = 1; n <= 3; n++) {
      hosts.get("n" + n).address("10.0.0." + n, "172.17.0.1", "fd00%028x".formatted(n));
    }
    minutes(2, 0);
    submit();
    preExec(7, ALL);
    minutes(3, 0.4);
  }

  private void submit() {
    rig.lsf.run(id(7), System.getProperty("user.name"), "normal", "mpi", List.of(ALL));
    rig.lsf.redirect(id(7), dir, "7.out", "7.err");
  }

  private void output(String... lines) throws Exception {
    Files.write(dir.resolve("7.err"), List.of(lines));
  }

  private JsonNode json() throws Exception {
    return rig.json("job 7").get("output_peers");
  }

  /** Each as {@code n3 31 network}. */
  private List<String> peers() throws Exception {
    return json()
        .valueStream()
        .map(
            peer ->
                peer.get("host").asText()
                    + " "
                    + peer.get("ranks")
                    + " "
                    + peer.get("reason").asText())
        .toList();
  }

  private static String ucx(String host, int pid, int lid) {
    String prefix = "[%s:%d:0:9] ib_mlx5_log.c:139  ".formatted(host, pid);
    return prefix
        + "Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)\n"
        + prefix
        + "DCI QP 0xa9f wqe[0]: SEND s-e [rqpn 0xa66 rlid "
        + lid
        + "] [inl len 18]";
  }

  private static String nccl(String host, int pid, String peer, int status) {
    return "%s:%d:9 [0] net_ib.cc:1698 NCCL WARN NET/IB: Got completion from peer %s<4711> with status=%d opcode=0 len=0"
        .formatted(host, pid, peer, status);
  }
}
