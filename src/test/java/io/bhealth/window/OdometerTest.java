package io.bhealth.window;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Link;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OdometerTest {
  private static final PortName PORT = new PortName("mlx5_0", 1);

  private Moment now = new Moment("boot", Duration.ZERO, Instant.EPOCH);
  private Odometer odometer = Odometer.startingAt(now);
  private String pciAddress = "0000:18:00.0";

  @ParameterizedTest
  @CsvSource({
    "symbol_error, 60000, 60010, 10, EXACT",
    "symbol_error, 65000, 65535, 535, AT_LEAST",
    "symbol_error, 65535, 65535, 0, UNKNOWN",
    "symbol_error, 65535, 3, 3, AT_LEAST",
    "symbol_error, 900, 7, 7, AT_LEAST",
    "local_link_integrity_errors, 14, 15, 1, AT_LEAST",
    "local_ack_timeout_err, 4294967290, 4, 10, EXACT",
    "local_ack_timeout_err, 4294967295, 0, 1, EXACT",
    "local_ack_timeout_err, 3000000000, 4, 4, AT_LEAST",
    "local_ack_timeout_err, 500, 4, 4, AT_LEAST",
    "rx_icrc_encapsulated, 4294967290, 4, 4, AT_LEAST",
    "port_xmit_data, 4294967295, 4294967295, 0, UNKNOWN",
    "port_xmit_data, 4294967000, 4294968000, 1000, EXACT",
    "port_xmit_data, 9223372036854775800, 9223372036854775810, 10, EXACT",
    "port_xmit_data, 18446744073709551615, 18446744073709551615, 0, UNKNOWN",
    "port_xmit_data, 5, 18446744073709551000, 0, AT_LEAST"
  })
  void oneStep(
      String counter, String before, String after, long amount, Delta.Certainty certainty) {
    Map<String, Count> start = read(Map.of(counter, Long.parseUnsignedLong(before)));
    Map<String, Count> end = read(Map.of(counter, Long.parseUnsignedLong(after)));

    assertThat(start.get(counter).total()).isZero();
    assertThat(OpenRun.deltas(start, end)).containsEntry(counter, new Delta(amount, certainty));
  }

  @Test
  void aForeignResetCastsDoubtOnEveryCounterThatItClears() {
    var start = read(Map.of("symbol_error", 9L, "port_rcv_errors", 2L, "port_xmit_data", 5L));
    var end = read(Map.of("symbol_error", 0L, "port_rcv_errors", 3L, "port_xmit_data", 8L));

    assertThat(OpenRun.deltas(start, end))
        .containsEntry("port_rcv_errors", Delta.of(1, true))
        .containsEntry("port_xmit_data", Delta.of(3, false));
  }

  @Test
  void aDriverReloadIsNoWrap() {
    var start = read(Map.of("local_ack_timeout_err", 4294967290L, "port_xmit_data", 500L));
    var end = read(Map.of("local_ack_timeout_err", 0L, "port_xmit_data", 0L));

    assertThat(OpenRun.deltas(start, end))
        .containsEntry("local_ack_timeout_err", Delta.of(0, true));
  }

  @Test
  void aResetSeenWhileACounterWasUnreadableStillCastsDoubtOnIt() {
    var start = read(Map.of("symbol_error", 9L, "port_rcv_errors", 2L));
    read(Map.of("symbol_error", 0L));
    var end = read(Map.of("symbol_error", 0L, "port_rcv_errors", 3L));

    assertThat(OpenRun.deltas(start, end)).containsEntry("port_rcv_errors", Delta.of(1, true));
  }

  @Test
  void anotherAdapterUnderTheSameNameBringsNoRise() {
    var start = read(Map.of("symbol_error", 0L));
    pciAddress = "0000:28:00.0";
    var end = read(Map.of("symbol_error", 9000L));

    assertThat(OpenRun.deltas(start, end)).containsEntry("symbol_error", Delta.of(0, true));
  }

  private Map<String, Count> read(Map<String, Long> values) {
    PortStatus status =
        new PortStatus(PORT, null, pciAddress, true, Link.UNKNOWN, null, null, null);
    now = now.plus(Duration.ofMinutes(1));
    odometer = odometer.advance(now, 0, List.of(new Reading(status, values, Set.of())), Set.of());
    return odometer.sample(List.of(status), name -> true).get(0).odometer();
  }
}
