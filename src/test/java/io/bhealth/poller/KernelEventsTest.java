package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.host.Occasion;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.KernelSays;
import io.bhealth.sim.SimHost;
import io.bhealth.testing.Integration;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a line of the kernel log to closures and answers. */
@Integration
class KernelEventsTest extends OnSimulatedHosts {
  private static final String HUNG = "device's health compromised - reached miss count";
  private static final String XID =
      "NVRM: Xid (PCI:0000:01:00): 79, pid=41, name=python, GPU has fallen off the bus.";

  @Test
  void aFatalFaultClosesItsHostAndIsTheJobsAnswer() throws Exception {
    cluster(Dialect.IBM, 2, 2);
    minutes(2, 0);
    start(7, "n1", "n2");
    minutes(3, 0.4);
    hosts.get("n2").logDriver(1, HUNG);
    minutes(1, 0.4);
    end(7, 1, "n1", "n2");

    assertThat(rig.actions()).containsExactly("close n2");
    assertThat(findings("host n2"))
        .containsExactly(
            "fail adapter-fault mlx5_1/1: adapter_fault 1 in 1 h (fails at 1), the last: device's health compromised");
    assertThat(answer("7"))
        .isEqualTo("Yes: job 7 had an adapter fail on n2 mlx5_1/1 (device's health compromised).");
    assertThat(text("replay")).contains("n2");
  }

  @Test
  void aCommandTimeoutAloneIsOnlyPossiblyTheJobsAnswer() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    minutes(2, 0);
    start(7, "n1");
    start(8, "n2");
    hosts.get("n2").advance(Duration.ofSeconds(1));
    hosts.get("n2").logDriver(0, HUNG);
    minutes(1, 0.4);
    for (SimHost host : hosts.values()) {
      KernelSays.commandTimeout(host.port(0).pciAddress()).forEach(host::log);
    }
    minutes(1, 0.4);
    end(7, 1, "n1");
    end(8, 1, "n2");

    assertThat(answer("7")).startsWith("Possibly: job 7 had an adapter fail on n1");
    assertThat(answer("8")).startsWith("Yes: job 8 had an adapter fail on n2");
  }

  @Test
  void anOpeningSpendsItAndTheNextOneClosesAgain() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    minutes(2, 0);
    hosts.get("n2").logDriver(0, HUNG);
    minutes(1, 0);
    minutes(1, 0);
    rig.lsf.openByAdministrator("n2");
    minutes(1, 0);
    minutes(11, 0);
    assertThat(rig.commands("badmin hclose")).hasSize(1);

    hosts.get("n2").logDriver(0, HUNG);
    minutes(1, 0);
    assertThat(rig.commands("badmin hclose")).hasSize(2);
  }

  @Test
  void aJobThatStartsOnTheHungAdapterIsNotToldNo() throws Exception {
    limits = "limits: {adapter_fault: {fail: never}}";
    cluster(Dialect.IBM, 2, 1);
    minutes(2, 0);
    hosts.get("n2").logDriver(0, HUNG);
    minutes(2, 0);
    start(6, "n1", "n2");
    minutes(1, 0);
    end(6, 1, "n1", "n2");
    quarters(8, 0);
    assertThat(findings("host n2"))
        .singleElement()
        .asString()
        .contains("adapter_stalled was 123 min");
    start(7, "n1", "n2");
    minutes(1, 0);
    end(7, 1, "n1", "n2");
    start(8, "n1", "n2");
    minutes(1, 0.4);
    end(8, 0, "n1", "n2");

    assertThat(answer("7")).startsWith("Possibly: job 7 had an adapter fail on n2");
    assertThat(answer("6")).startsWith("Possibly: job 6 had an adapter fail on n2");
    assertThat(answer("8")).startsWith("No:");
    assertThat(findings("host n2")).isEmpty();
  }

  @Test
  void trafficFromBeforeAnAdapterHungDoesNotClearAJobThatNoHookMeasured() throws Exception {
    limits = "limits: {adapter_fault: {fail: never}}";
    cluster(Dialect.IBM, 2, 1);
    minutes(2, 0);
    pass(Duration.ofMinutes(5), 0.4);
    hosts.get("n2").logDriver(0, HUNG);
    pass(Duration.ofMinutes(5), 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    carry(0.1, 0, "n1");
    end(7, 1, "n1");
    minutes(2, 0);

    assertThat(answer("7")).startsWith("Possibly: job 7 had an adapter fail on n2");
  }

  @Test
  void anOldFaultThatTheFirstSampleFindsAndWarningsCloseNothing() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    hosts.get("n1").logDriver(0, HUNG);
    pass(Duration.ofHours(2), 0);
    hosts.get("n2").logDriver(0, "Detected insufficient power on the PCIe slot (27W).");
    hosts.get("n2").log(11, "mlx5_core 0000:18:00.0: poll_health:834:(pid 0): " + HUNG);
    minutes(2, 0);

    assertThat(rig.actions()).isEmpty();
    assertThat(findings("host n1")).isEmpty();
    assertThat(findings("host n2"))
        .singleElement()
        .asString()
        .startsWith("warn adapter-warning mlx5_0/1: slot_power 1 in 1 h");
  }

  @Test
  void theSameLineOnManyHostsIsAnIncident() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    minutes(2, 0);
    for (int again = 0; again < 50; again++) {
      timeOut("n1", "n2", "n3", "n4", "n5");
      minutes(1, 0);
    }
    hosts.get("n8").logDriver(0, "Detected insufficient power on the PCIe slot (27W).");
    minutes(1, 0);

    assertThat(rig.actions()).isEmpty();
    assertThat(rig.json("incidents")).hasSize(1);
    assertThat(text("incidents")).contains("command_timeout in the kernel log", "n[1-5]");
    assertThat(findings("host n1"))
        .singleElement()
        .asString()
        .startsWith("warn adapter-fault")
        .contains("many hosts logged it together");
  }

  @ParameterizedTest
  @CsvSource({
    "it fails if the port carries nothing for 30 min, 10, 0,         close n1",
    "the port is not known to have stopped,           10, 0.0000001, ",
    "many hosts logged it together,                   3,  0,         "
  })
  void aTimeoutSoonAfterAnIncidentClosesOnlyAHostThatHungAlone(
      String what, int later, double load, String action) throws Exception {
    cluster(Dialect.IBM, 8, 1);
    minutes(2, 0);
    timeOut("n1", "n2", "n3", "n4", "n5");
    minutes(1, 0);
    minutes(later - 1, 0);
    timeOut("n1");
    minutes(1, 0);
    quarters(1, load);
    assertThat(rig.actions()).isEmpty();
    assertThat(findings("host n1")).singleElement().asString().contains(what);

    // By the end the line is too old to be a finding, and the closure must outlast it.
    for (int quarter = 0; quarter < 5; quarter++) {
      quarters(1, load);
    }
    assertThat(rig.actions()).isEqualTo(Stream.ofNullable(action).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "the others go on, n2 n3 n4 n5, 10",
    "one other goes on, n2, 10",
    "one other straggled, n2, 4"
  })
  void aHostThatIsNotTheOnlyOneToLogAgainIsNotAlone(String what, String others, int until)
      throws Exception {
    cluster(Dialect.IBM, 8, 1);
    minutes(2, 0);
    timeOut("n1", "n2", "n3", "n4", "n5");
    for (int minute = 1; minute <= 10; minute++) {
      minutes(1, 0);
      if (minute <= until) {
        timeOut(others.split(" "));
      }
    }
    timeOut("n1");
    minutes(1, 0);
    for (int quarter = 0; quarter < 4; quarter++) {
      quarters(1, 0);
    }

    assertThat(rig.actions()).as(what).isEmpty();
  }

  @Test
  void aStragglerWhoseTrafficCannotBeReadIsNotTakenForHung() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    minutes(2, 0);
    timeOut("n1", "n2", "n3", "n4", "n5");
    minutes(10, 0);
    timeOut("n1");
    port("n1", 0).write("counters/port_xmit_data", "N/A (no PMA)");
    minutes(1, 0);
    for (int quarter = 0; quarter < 4; quarter++) {
      quarters(1, 0);
    }

    assertThat(rig.actions()).isEmpty();
  }

  private void timeOut(String... names) {
    for (String name : names) {
      SimHost host = hosts.get(name);
      KernelSays.commandTimeout(host.port(0).pciAddress()).forEach(host::log);
    }
  }

  @Test
  void aJobKilledByAnXidIsNotTheNetworkThoughItsPeersRanOutOfRetries() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    minutes(2, 0);
    start(7, "n1", "n2");
    minutes(10, 0.4);
    pass(Duration.ofSeconds(10), 0.4);
    hosts.get("n2").log(XID);
    hosts.get("n2").log("NVRM: Xid (PCI:0000:01:00): 154, GPU recovery action changed");
    pass(Duration.ofSeconds(20), 0);
    port("n1", 0).raise("req_transport_retries_exceeded", 8).raise("local_ack_timeout_err", 500);
    end(7, 1, "n1", "n2");

    assertThat(answer("7"))
        .isEqualTo(
            "No: not the network. n2 logged Xid 79 (GPU off the bus) at 08:12, 20 s before the job exited.");
    assertThat(rig.json("job 7").get("other_causes").get(0).toString())
        .isEqualTo(
            "{\"kind\":\"gpu\",\"host\":\"n2\",\"time\":\"2026-01-05T08:12:10Z\",\"message\":\"n2 logged Xid 79 (GPU off the bus)\"}");
    assertThat(rig.json("job 7").get("verdict").asText()).isEqualTo("clean");
    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "79, hardware, look at what n1 logged",
    "43, nothing, look at the job's program first"
  })
  void theOneAdviceOnAnXidGoesByWhoseItUsuallyIs(int xid, String area, String start)
      throws Exception {
    cluster(Dialect.IBM, 1, 1);
    start(7, "n1");
    minutes(1, 0.4);
    hosts.get("n1").log("NVRM: Xid (PCI:0000:01:00): " + xid + ", pid=7, name=python");
    pass(Duration.ofSeconds(20), 0);
    end(7, 1, "n1");

    JsonNode advice = rig.json("job 7").get("advice");
    assertThat(advice.findValuesAsText("area")).containsExactly(area);
    assertThat(advice.at("/0/text").asText()).startsWith(start);
  }

  @ParameterizedTest
  @CsvSource({"2, 0, Possibly:", "20, 0, Yes:", "2, 1, Yes:"})
  void aFaultThatIsLoggedAsAJobEndsWellMayBeAfterIt(int seconds, int exit, String word)
      throws Exception {
    cluster(Dialect.IBM, 1, 1);
    start(7, "n1");
    minutes(2, 0.4);
    pass(Duration.ofSeconds(10), 0.4);
    hosts.get("n1").log("mlx5_core " + port("n1", 0).pciAddress() + ": PCI slot is unavailable");
    pass(Duration.ofSeconds(seconds), 0);
    end(7, exit, "n1");

    assertThat(answer("7")).startsWith(word + " job 7 had an adapter fail on n1");
  }

  @Test
  void anAdapterThatCarriedALittleSinceItsFaultIsNotHung() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    hosts.get("n2").log("mlx5_core " + port("n2", 0).pciAddress() + ": PCI slot is unavailable");
    minutes(1, 0);
    pass(Duration.ofMinutes(8), 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    pass(Duration.ofSeconds(28), 0.012);
    end(7, 0, "n1");
    minutes(11, 0);

    assertThat(answer("7")).startsWith("No: job 7 met no fault on 2 hosts");
  }

  @Test
  void aDropJustAfterAKilledJobDoesNotTakeTheBlameForItsRetries() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(2, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(10, 0.4);
    hosts.get("n1").log(XID);
    pass(Duration.ofSeconds(20), 0);
    port("n2", 0).raise("req_transport_retries_exceeded", 8);
    end(7, 1, "n1");
    port("n2", 0).down();
    pass(Duration.ofSeconds(30), 0);
    take("n2", new Occasion.Timer());
    minutes(2, 0);

    assertThat(answer("7")).startsWith("Possibly").contains("Xid 79");
  }

  @Test
  void aHostWithoutHooksGivesItsCausesHoweverLongTheJobGoesOn() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    hosts.get("n2").log(XID);
    minutes(2, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(2, 0.4);
    hosts.get("n2").log("Out of memory: Killed process 41 (<b>\\x1b[2J) total-vm:1kB");
    minutes(80, 0.4);
    end(7, 1, "n1");
    minutes(8, 0);

    assertThat(rig.json("job 7").get("other_causes").findValuesAsText("kind"))
        .containsExactly("out-of-memory");
    assertThat(text("job 7"))
        .contains(
            "Also, n2 logged an out-of-memory kill of process 41 (<b>\\x1b[2J) at 08:04, 1 h 19 min before");
    assertThat(rig.text("job 7 --html", 0)).doesNotContain("(<b>");
  }

  @Test
  void aSharedHostIsSaidToBeAndALinkFaultStillLeads() throws Exception {
    cluster(Dialect.IBM, 1, 1);
    minutes(2, 0);
    start(7, "n1");
    start(8, "n1");
    minutes(2, 0.4);
    hosts.get("n1").log(XID);
    hosts.get("n1").loseKernelRecords(300);
    hosts.get("n1").log("anything");
    minutes(1, 0.4);
    end(7, 1, "n1");
    port("n1", 0).raise("symbol_error", 5000);
    pass(Duration.ofMinutes(1), 0.4);
    end(8, 0, "n1");

    assertThat(answer("7"))
        .startsWith("No: not the network.")
        .endsWith("That host was shared, so it may have been another job's.");
    assertThat(text("job 7")).contains("n1 has a gap in the kernel log: 300 records lost");
    assertThat(answer("8"))
        .startsWith("Possibly: job 8 met physical errors")
        .contains("Also, n1 logged Xid 79");
  }

  @Test
  void eventsThatGoOnMakeFewRecords() throws Exception {
    cluster(Dialect.IBM, 1, 1);
    for (int minute = 0; minute < 60; minute++) {
      hosts
          .get("n1")
          .log("Memory cgroup out of memory: Killed process " + minute + " (a) total-vm:1kB");
      hosts
          .get("n1")
          .log("mlx5_core 0000:18:00.0: PCIe Bus Error: severity=Correctable, type=Physical Layer");
      pass(Duration.ofMinutes(1), 0);
      take("n1", new Occasion.Timer());
    }

    assertThat(rig.spool.backlog()).isEqualTo(6);
  }

  @Test
  void twoSignalsInOneMillisecondAreBothIncidents() throws Exception {
    cluster(Dialect.IBM, 8, 1);
    minutes(2, 0);
    for (SimHost host : hosts.values()) {
      host.logDriver(0, "High temperature on sensors with bit set 0 1");
      host.logDriver(0, HUNG);
    }
    minutes(1, 0);

    assertThat(rig.actions()).isEmpty();
    assertThat(rig.json("incidents")).hasSize(2);
  }

  @Test
  void aCauseLongBeforeTheRetriesOrAfterThemAccountsForNothing() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1", "n2");
    port("n1", 0).raise("req_transport_retries_exceeded", 1);
    minutes(1, 0.4);
    hosts.get("n2").log("Out of memory: Killed process 41 (loader) total-vm:1kB");
    quarters(4, 0.4);
    port("n1", 0).raise("req_transport_retries_exceeded", 8);
    minutes(2, 0.4);
    hosts.get("n2").log("NVRM: Xid (PCI:0000:01:00): 43, pid=41, name=python, Ch 00000008");
    minutes(1, 0);
    end(7, 1, "n1", "n2");

    assertThat(answer("7"))
        .startsWith("Possibly: job 7 met timeouts or retries")
        .contains("Also, n2 logged Xid 43");
  }
}
