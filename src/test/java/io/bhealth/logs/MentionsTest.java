package io.bhealth.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MentionsTest {
  private static final String NCCL =
      "[default3]:gpu01:983:1261 [3] transport/net_ib.cc:1698 NCCL WARN ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NET/IB : Got completion from peer 10.0.0.2<4711> with error 12, opcode 0, len 0, vendor err 129 | NO_ANSWER IP 10.0.0.2
          NET/IBP:Got completion from peer 10.0.0.2<4711> with status=5 opcode=12 len=12 vendor err 249 (Send) | FLUSHED IP 10.0.0.2
          NET/IB/GIN: Got completion from peer gpu02.example<4711> with status=4 opcode=0 len=0 vendor err 81 | OTHER NAME gpu02.example
          NET/IB: Got completion from peer fe80::2%ib0<4711> with status=IBV_WC_RETRY_EXC_ERR(12) opcode=IBV_WC_SEND(0) | NO_ANSWER IP fe800000000000000000000000000002
          NET/gIB : Got completion from peer 10.0.0.2<4711> with status=12 (Recv) localGid ::ffff:10.1.0.1 remoteGids::ffff:10.1.0.2 hca mlx5_0 | NO_ANSWER IP 10.0.0.2, IP 10.1.0.2
          NET/IB : Got completion from peer 10.0.0.2<4711> with status=12 (Recv) localGid fd00::1 remoteGidsfd00::2 | NO_ANSWER IP 10.0.0.2, IP fd000000000000000000000000000002
          Call to ibv_modify_qp failed with 110 Connection timed out, on dev mlx5_0:1, local GID ::ffff:10.1.0.1, remote GID ::ffff:10.1.0.2 | NO_ANSWER IP 10.1.0.2
          """)
  void readsEachWordingOfNccl(String line, String expected) {
    assertThat(FabricWords.occurIn(NCCL + line)).isTrue();
    assertThat(read(NCCL + line)).containsExactly("gpu01/983 " + expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NET/IB : Got completion with error 12, opcode 0, len 0, vendor err 129",
        "NET/IB : mlx5_0:1 async fatal event: local catastrophic error",
        "NET/IB : mlx5_0:1 Got async event : client reregistration",
        "NET/IB : mlx5_0:1 Got non-fatal async event: GID table change(18)",
        "Call to ibv_modify_qp failed with 22 Invalid argument, on dev mlx5_0:1, local GID N/A, remote GID N/A",
        "UCX  WARN  IB Async event on mlx5_0: GID table change on port 1"
      })
  void quotesWhatNamesNoPeer(String line) {
    assertThat(FabricWords.occurIn(line)).isTrue();
    assertThat(read(line)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UCX  DEBUG IB Async event on mlx5_1: SRQ-attached QP 0x1ac was flushed",
        "UCX  DEBUG RC QP 0x1 wqe[0]: SEND s-e [rqpn 0xa66 dlid=7 sl=0]",
        "NCCL INFO NET/IB : Using [0]mlx5_0:1/IB",
        "scanner: async fatal event",
        "An MPI communication peer process has unexpectedly disconnected.\n Local host: n1\n Local PID: 4\n Peer host: n2"
      })
  void passesOverWhatIsNoComplaintOfTheFabric(String text) {
    assertThat(text.lines()).noneMatch(FabricWords::occurIn);
    assertThat(read(text)).isEmpty();
  }

  @Test
  void pairsTheTwoLinesOfUcxByTheirProcess() {
    String text =
        """
        [n1:19546:0:19546] ib_mlx5_log.c:139  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)
        [n1:807  :0:807] ib_mlx5_log.c:139  Local protection on mlx5_0:1/IB (synd 0x4 vend 0x51 hw_synd 0/2)
        [n1:19546:0:19546] ib_mlx5_log.c:139  DCI QP 0xa9f wqe[0]: SEND s-e [rqpn 0xa66 rlid 703] [inl len 18]
        [n1:807  :0:807] ib_mlx5_log.c:139  RC QP 0x169 wqe[3]: SEND s-- [inl len 10] [rqpn 0x169 dlid=12 sl=0 port=1 src_path_bits=0]
        [1747555645.313544] [n2:5:a] ib_mlx5_log.c:177 UCX  ERROR Transport retry count exceeded on mlx5_0:1/RoCE (synd 0x15 vend 0x81 hw_synd 0/0)
        [1747555645.313544] [n2:5:a] ib_mlx5_log.c:177 UCX  ERROR RC QP 0x1 wqe[0]: SEND s-e [rqpn 0x2 dlid=49152 sl=0 port=1 src_path_bits=0 dgid=::ffff:10.1.0.2 sgid_index=3]
        """;
    assertThat(text.lines()).allMatch(FabricWords::occurIn);
    assertThat(read(text))
        .containsExactly(
            "n1/19546 NO_ANSWER LID 703", "n1/807 OTHER LID 12", "n2/5 NO_ANSWER IP 10.1.0.2");
  }

  @Test
  void readsOpenMpisLineAndItsHelpTexts() {
    assertThat(
            read(
                """
                [[27217,1],12][btl_openib_component.c:3556:handle_wc] from n1 to: n2 error polling LP CQ with status RETRY EXCEEDED ERROR status number 12 for wr_id 1
                The InfiniBand retry count between two MPI processes has been
                  Local host:   n1
                  Local device: mlx4_0
                  Peer host:    n2
                The OpenFabrics "receiver not ready" retry count on a per-peer
                  Local host:   n3
                  Local device: mlx4_0
                  Peer host:    n4
                """))
        .containsExactly(
            "n1/[[27217,1],12] NO_ANSWER NAME n2", "n1/ NO_ANSWER NAME n2", "n3/ OTHER NAME n4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "10.0.0.256",
        "10.0.0",
        "010.0.0.1",
        "1::2::3",
        ":::",
        "1:2:3:4:5:6:7",
        "1:2:3:4::5:6:7:8",
        "12345::",
        "cafe"
      })
  void takesNoOtherTextForAnAddress(String text) {
    assertThat(IpLiteral.parse(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a",
        "a:1",
        "1",
        " ",
        "[",
        "[[1,1],1][",
        "from a to: ",
        "net/ib",
        " dlid=99999999999",
        "dgid=:",
        "\u001b"
      })
  void findsNothingInLongRepeats(String unit) {
    String filler = unit.repeat(200_000 / unit.length());
    for (String phrase :
        List.of("Got completion from peer ", "(synd 0x", " wqe[", "error polling ", "Peer host:")) {
      assertThat(read(filler + phrase + filler)).isEmpty();
    }
  }

  private static List<String> read(String text) {
    return Mentions.in(text).stream()
        .map(
            one ->
                "%s/%s %s %s"
                    .formatted(
                        one.host(),
                        one.process(),
                        one.complaint(),
                        one.peer().stream()
                            .map(address -> address.kind() + " " + address.key())
                            .collect(Collectors.joining(", "))))
        .toList();
  }
}
