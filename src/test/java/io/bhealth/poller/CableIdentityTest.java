package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.testing.Integration;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cables are followed from port to port by their serial numbers. */
@Integration
class CableIdentityTest extends OnSimulatedHosts {
  private static final String BAD = "Acme OSFP-400G, serial MT77";

  @BeforeEach
  void threeHosts() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    hosts.values().forEach(host -> host.install("mlxlink"));
    port("n1", 0).cable().serial("MT77");
  }

  @Test
  void aClosureKeepsItsCableWhichIsRecognisedInTheNextHost() throws Exception {
    quarters(1, 0);
    port("n1", 0).raise("symbol_error", 500);
    minutes(1, 0.4);
    assertThat(rig.actions()).containsExactly("close n1");
    port("n1", 0).cable().serial("MT88");
    port("n2", 0).cable().serial("MT77");
    quarters(1, 0);

    assertThat(text("actions")).contains("CABLE", "mlx5_0/1: " + BAD);
    assertThat(rig.json("actions").at("/0/findings/0/module/serial").asText()).isEqualTo("MT77");
    assertThat(text("host n1"))
        .contains(
            "Cable: Acme OSFP-400G, serial MT88",
            "cable first read: " + BAD,
            "another cable: Acme OSFP-400G, serial MT88; was " + BAD,
            "Cable in mlx5_0/1: " + BAD)
        .doesNotContain("Known:");
    assertThat(text("host n2"))
        .contains("Known: this cable failed on n1 mlx5_0/1, last on 2026-01-05: symbol_error");
    assertThat(earlierFaults("n2")).containsExactly("n1 physical-errors");
    assertThat(rig.json("suspects").at("/0/name").asText()).isEqualTo("n2");
    assertThat(rig.json("suspects").at("/0/signs/0").asText()).isEqualTo("bad-cable");
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void theErrorsOfTheCableBeforeAreNotHeldAgainstItsSuccessor() throws Exception {
    quarters(1, 0);
    pass(Duration.ofMinutes(13), 0);
    port("n1", 0).raise("symbol_error", 500);
    minutes(1, 0.4);
    port("n1", 0).raise("link_downed", 1).cable().serial("MT88");
    minutes(6, 0);
    assertThat(rig.json("host n1").at("/findings/0/module/serial").asText()).isEqualTo("MT88");

    port("n1", 0).cable().serial("MT99");
    port("n3", 0).cable().serial("MT88");
    quarters(1, 0);
    assertThat(earlierFaults("n3")).isEmpty();
  }

  @Test
  void aWarningFollowsItsCable() throws Exception {
    warnOnFirstHost();
    moveTo("n2");
    assertThat(text("host n2")).contains("this cable warned on n1 mlx5_0/1", "raw_ber was 2e-5");
  }

  @Test
  void anotherLegOfASplitCableHasNotMoved() throws Exception {
    port("n2", 0).cable().serial("MT77");
    warnOnFirstHost();
    port("n1", 0).cable().ber(4e-9, 0);
    port("n3", 0).cable().serial("MT77");
    quarters(3, 0);
    assertThat(earlierFaults("n2")).isEmpty();
    assertThat(earlierFaults("n3")).isEmpty();

    port("n1", 0).cable().serial("MT88");
    quarters(1, 0);
    assertThat(earlierFaults("n2")).isEmpty();
  }

  @Test
  void aPlaceholderIsNotRecognised() throws Exception {
    port("n1", 0).cable().serial("0000000000");
    warnOnFirstHost();
    moveTo("n2");
    assertThat(earlierFaults("n2")).isEmpty();
  }

  @Test
  void aSoundCableThatWasPulledIsNoSuspect() throws Exception {
    quarters(1, 0);
    port("n1", 0).down().raise("link_downed", 1).raise("symbol_error", 20);
    minutes(2, 0);
    port("n2", 0).cable().serial("MT77");
    quarters(1, 0);
    assertThat(earlierFaults("n2")).containsExactly("n1 link-down");
    assertThat(text("host n2")).contains("it may only have been unplugged");
    assertThat(rig.json("suspects")).isEmpty();
  }

  private void warnOnFirstHost() throws Exception {
    port("n1", 0).cable().ber(2e-5, 0);
    quarters(2, 0);
    assertThat(findings("host n1")).hasSize(1);
  }

  private void moveTo(String host) throws Exception {
    port(host, 0).cable().serial(port("n1", 0).cable().serial());
    port("n1", 0).cable().serial("MT88").ber(4e-9, 0);
    quarters(1, 0);
  }

  private List<String> earlierFaults(String host) throws Exception {
    return rig.json("host " + host)
        .at("/ports/0/earlier_faults")
        .valueStream()
        .map(fault -> fault.get("host").asText() + " " + fault.get("kind").asText())
        .toList();
  }
}
