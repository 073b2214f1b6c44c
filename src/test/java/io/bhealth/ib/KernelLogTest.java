package io.bhealth.ib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelLogTest {
  private static final Moment NOW =
      new Moment("boot", Duration.ofDays(3), Instant.parse("2026-01-04T00:00:00Z"));
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String DRIVER = "mlx5_core 0000:5c:00.0: ";
  private static final String XID = "NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus.";
  private static final List<PortStatus> PORTS =
      List.of(
          new PortStatus(
              new PortName("mlx5_0", 1),
              null,
              "0000:5c:00.0",
              true,
              new Link(LinkState.ACTIVE, 400.0, 4),
              null,
              null,
              null));

  @TempDir Path dir;

  @Test
  void theHealthyCaptureIsReadToItsLastRecordWithNoEvent() {
    KernelLog.News news =
        read(Corpus.path("host/gpud/kmsg.1.log"), new KernelLog.Position(3963, Duration.ZERO));

    assertThat(news.events()).isEmpty();
    assertThat(news.position().sequence()).isEqualTo(4010);
  }

  @Test
  void theCapturesOfFaults() throws IOException {
    assertThat(events(captured("gpud/excerpts.txt")))
        .containsExactly(
            "slot_power mlx5_0/1 Detected insufficient power on the PCIe slot (27W)",
            "module_event null Port module event[error]: module 0, Cable error, High Temperature",
            "gpu_fault null Xid 79 (GPU off the bus)",
            "gpu_fault null SXid 20034 (fatal NVSwitch error)");
    assertThat(events(captured("gpud/dmesg-with-xid-119.log")))
        .containsExactly("gpu_fault null Xid 119 (GPU hung)");
    assertThat(events(captured("cadvisor/oom-memcg-3.13.txt")))
        .containsExactly(
            "out_of_memory null an out-of-memory kill of process 13536 (memorymonster) at a cgroup's limit");
    assertThat(events(captured("cadvisor/oom-kill-summary.txt")))
        .containsExactly(
            "out_of_memory null an out-of-memory kill of process 966 (manager) at a cgroup's limit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      adapter_fault   | mlx5_core 0000:5c:00.0: poll_health:834:(pid 0): device's health compromised - reached miss count
      adapter_fault   | mlx5_core 0000:5c:00.0: poll_health:819:(pid 0): Fatal error 1 detected
      adapter_fault   | mlx5_core 0000:5c:00.0: print_health_info:497:(pid 0): synd 0x8: unrecoverable hardware error
      command_timeout | mlx5_core 0000:5c:00.0: wait_func:1132:(pid 71): CREATE_DCT(0x710) timeout. Will cause a leak of a command resource
      command_timeout | mlx4_core 0000:5c:00.0: command 0x49 timed out (go bit not cleared)
      adapter_fault   | hfi1 0000:5c:00.0: hfi1_0: Aborted freeze recovery. Please REBOOT system
      adapter_problem | mlx5_core 0000:5c:00.0: print_health_info:497:(pid 0): synd 0x1: firmware internal error
      adapter_problem | mlx5_core 0000:5c:00.0 ens1np0: TX timeout detected
      adapter_heat    | mlx5_core 0000:5c:00.1: temp_warn:170:(pid 0): High temperature on sensors with bit set 0 8000000000000000
      module_event    | mlx5_core 0000:5c:00.0: Port module event: module 0, Cable unplugged
      pcie_error      | mlx5_core 0000:5c:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Transaction Layer, (Receiver ID)
      pcie_correction | mlx5_core 0000:5c:00.0: AER: PCIe Bus Error: severity=Corrected, type=Physical Layer, (Receiver ID)
      gpu_program_error | NVRM: Xid (PCI:0000:9b:00): 31, pid=7, name=python, Ch 00000008, intr 00000000. MMU Fault
      gpu_notice      | NVRM: Xid (PCI:0000:9b:00): 145, RLW_SRC_TRACK Nonfatal XC0 i0 Link 04
      gpu_fault       | NVRM: GPU 0000:9b:00.0: GPU has fallen off the bus.
      out_of_memory   | Out of memory: Killed process 41 (a.out) total-vm:1kB, anon-rss:1kB, UID:1000
      machine_check   | EDAC MC0: 1 UE memory read error on DIMM_A1 (channel:0 slot:0 page:0x2f offset:0x0 grain:32)
      machine_check   | Memory failure: 0x2f: Sending SIGBUS to a.out:41 due to hardware memory corruption
      """)
  void eachLineIsItsSignal(String signal, String line) throws IOException {
    assertThat(events(List.of(line))).singleElement().asString().startsWith(signal + " ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mlx5_core 0000:3b:00.0: poll_health:834:(pid 0): device's health compromised - reached miss count",
        "mlx5_core 0000:5c:00.1: poll_health:834:(pid 0): device's health compromised - reached miss count",
        "nvme 0000:81:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal), type=Transaction Layer",
        DRIVER
            + "wait_func_handle_exec_timeout:1104:(pid 7): cmd[0]: ACCESS_REG(0x805) recovered after timeout",
        DRIVER
            + "mlx5_cmd_out_err:808:(pid 7): ACCESS_REG(0x805) op_mod(0x1) failed, status bad operation(0x2), syndrome (0x8), err(-22)",
        DRIVER + "PCIe slot power capability was not advertised.",
        DRIVER + "Port module event: module 0, Cable plugged",
        "EDAC MC0: 1 CE memory read error on DIMM_A1 (channel:0 slot:0 page:0x2f offset:0x0 grain:32)",
        "mce: [Hardware Error]: Machine check events logged",
        // What a user can choose: a process's name, and the name of a library that it crashed in.
        "a[41]: segfault at 0 ip 0 sp 0 error 4 in "
            + DRIVER
            + "poll_health:1:(pid 0): Fatal error 1 detected",
        "a[41]: segfault at 0 ip 0 sp 0 error 4 in x\\x0a" + XID,
        "EDAC MC0: 1 UE [41]: segfault at 0 ip 0 sp 0 error 4 in on page:0x1",
        "Out of memory[41]: segfault at 0 ip 0 sp 0 error 4 in : Killed process 1 (a) total-vm:",
        "Kill process 1 [41]: segfault at 0 ip 0 sp 0 error 4 in (a) total-vm:",
        "NVRM: GPU at 00[41]: segfault at 0 ip 0 sp 0 error 4 in has fallen off the bus"
      })
  void otherDevicesHarmlessLinesAndUsersTextMeanNothing(String line) throws IOException {
    assertThat(events(List.of(line))).isEmpty();
  }

  @Test
  void aServicesKillAndANameInAHarmlessXidEndNoJob() throws IOException {
    String summary =
        "oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),task_memcg=/system.slice/%s.service,task=a,pid=%d,uid=9";

    assertThat(
            events(
                List.of(
                    summary.formatted("telegraf", 1),
                    "Memory cgroup out of memory: Killed process 1 (a) total-vm:1kB",
                    summary.formatted("lsfd", 2),
                    "NVRM: Xid (PCI:0000:9b:00): 145, pid=1, name= Fatal , RLW_SRC Nonfatal XC0 i0 Link 00")))
        .map(event -> event.substring(0, event.indexOf(' ')))
        .containsExactly("service_out_of_memory", "out_of_memory", "gpu_notice");
  }

  @Test
  void onlyTheKernelsOwnRecordsCountAndLostOnesAreAGap() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("kmsg"),
            "3,7,1000,-;"
                + XID
                + "\n12,8,2000,-;"
                + XID
                + "\n6,9,3000,-,caller=T1;up\n SUBSYSTEM=pci\n\r\n6,20,4000,-;up\r\n");

    KernelLog.News news = read(file, new KernelLog.Position(7, Duration.ZERO));

    assertThat(news.events())
        .map(Observation::label)
        .containsExactly("a gap in the kernel log: 10 records lost");
    assertThat(read(file, news.position()).events()).isEmpty();
  }

  @Test
  void aStampThatHasDriftedIsHeldBetweenTheTwoReadings() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("kmsg"), "3,1,1000,-;" + XID + "\n3,2,999999999999999,-;" + XID + "\n");

    assertThat(read(file, new KernelLog.Position(0, NOW.uptime().minusMinutes(1))).events())
        .map(event -> NOW.since(event.at()).toMillis())
        .containsExactly(59_999L, 0L);
  }

  @Test
  void aFloodHidesNoOtherSignal() throws IOException {
    List<String> lines =
        IntStream.range(0, 100_000)
            .mapToObj(
                n -> n == 0 ? XID : "Out of memory: Killed process " + n + " (a) total-vm:1kB")
            .toList();

    assertThat(events(lines))
        .hasSize(1 + Observation.MOST_EVENTS)
        .first()
        .asString()
        .contains("Xid 79");
  }

  @Test
  void aLogThatIsNotThereCostsOnlyItsReading() {
    KernelLog.News news = read(dir.resolve("none"), KernelLog.Position.START);

    assertThat(news.failure()).isNotNull();
    assertThat(news.position()).isEqualTo(KernelLog.Position.START);
  }

  @Test
  void theRealDeviceIsReadToItsEnd() {
    KernelLog.News news = read(Path.of("/dev/kmsg"), KernelLog.Position.START);
    assumeTrue(news.failure() == null, "this account may not read /dev/kmsg");

    assertThat(news.position().sequence()).isNotNegative();
    assertThat(news.position().uptime()).isEqualTo(NOW.uptime());
  }

  /** Without the prefixes of dmesg and syslog. */
  private static List<String> captured(String file) {
    return Corpus.text("host/" + file)
        .lines()
        .map(line -> line.replaceFirst("^(\\[[^]]+] |\\w+ kernel: )", ""))
        .toList();
  }

  private List<String> events(List<String> lines) throws IOException {
    Path file =
        Files.write(
            dir.resolve("kmsg"),
            IntStream.range(0, lines.size())
                .mapToObj(n -> "3," + n + ",1000000,-;" + lines.get(n))
                .toList());
    return read(file, KernelLog.Position.START).events().stream()
        .map(event -> event.signal() + " " + event.port() + " " + event.label())
        .toList();
  }

  private static KernelLog.News read(Path file, KernelLog.Position from) {
    try (KernelLog log = new KernelLog(file)) {
      log.begin(from);
      return log.since(from, PORTS, NOW, PATIENCE);
    }
  }
}
