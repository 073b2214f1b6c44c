package io.bhealth.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SampleJsonTest {
  // Hosts and stores hold records in this form, so it must always be readable.
  private static final String STORED =
      """
      {"host":"n01","sequence":7,"a_later_field":[1],
       "epoch":{"state_id":"5f3a","number":2,"start":{"boot_id":"b","uptime_ms":10,"time_ms":1000}},
       "at":{"boot_id":"b","uptime_ms":2010,"time_ms":3000},
       "ports":[{"port":"mlx5_0/1","infiniband":true,"link":{"state":"active","rate_gbps":400,"lanes":4},
                 "totals":{"symbol_error":500},"doubts":{"symbol_error":1},"pinned":["symbol_error"]}],
       "event":{"type":"started","job_id":4711,"job_index":0,"caller":"user1","sequence":7}}
      """;

  static Stream<Sample> samples() {
    return Stream.of(
        Samples.bare("n01", 1),
        Samples.full(null),
        Samples.full(new RunEvent.Started(Samples.RUN)),
        Samples.full(new RunEvent.Refused(Samples.RUN, "mlx5_0/1 \"down\"\n")),
        Samples.full(new RunEvent.Ended(Samples.RUN, null)),
        Samples.full(new RunEvent.Ended(Samples.RUN, Samples.window())));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void readsWhatItWrote(Sample sample) {
    assertThat(SampleJson.read(Json.read(Json.write(SampleJson.write(sample))))).isEqualTo(sample);
  }

  @Test
  void readsTheStoredFormAndIgnoresUnknownFields() {
    Sample sample = read(STORED);

    assertThat(sample.at())
        .isEqualTo(new Moment("b", Duration.ofMillis(2010), Instant.ofEpochSecond(3)));
    assertThat(sample.ports().get(0).status().link())
        .isEqualTo(new Link(LinkState.ACTIVE, 400.0, 4));
    assertThat(sample.ports().get(0).odometer())
        .isEqualTo(Map.of("symbol_error", new Count(500, 1, Count.Status.PINNED)));
    assertThat(sample.event())
        .isEqualTo(
            new RunEvent.Started(new RunRef(new JobId(4711, 0), new Caller("user1", false), 7)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "n01"    | "-C x"                 | host must be a plain host name
          "n01"    | "../n01"               | host must be a plain host name
          "n01"    | null                   | host must be text
          :500     | :-1                    | ports[0].totals.symbol_error must be 0 or more
          :500     | :1.5                   | ports[0].totals.symbol_error must be a whole number
          :500     | :99999999999999999999  | ports[0].totals.symbol_error must be a whole number
          :400     | :1e999                 | ports[0].link.rate_gbps must be a finite number
          :3000    | :9000000000000000000   | at.time_ms must be under
          "active" | "warp"                 | ports[0].link.state must be a word
          mlx5_0/1 | mlx5_0                 | ports[0].port must be a port
          started  | paused                 | event.type must be started, refused or ended
          "host":  | "host"                 | not valid JSON
          """)
  void namesTheFieldAtFault(String good, String bad, String message) {
    assertThatThrownBy(() -> read(STORED.replace(good, bad)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void aCleanEightPortSampleDeflatesToUnderAKilobyte() throws IOException {
    Map<String, Count> odometer = new LinkedHashMap<>();
    Counter.catalogue().stream()
        .limit(34)
        .forEach(counter -> odometer.put(counter.name(), new Count(0, 0, Count.Status.LIVE)));
    List<PortSample> ports =
        IntStream.range(0, 8)
            .mapToObj(i -> new PortSample(Samples.status(new PortName("mlx5_" + i, 1)), odometer))
            .toList();
    Sample bare = Samples.bare("n01", 1);
    Sample sample =
        new Sample("n01", bare.epoch(), 1, bare.at(), null, ports, List.of(), List.of(), null);
    ByteArrayOutputStream stored = new ByteArrayOutputStream();

    try (OutputStream deflater = new DeflaterOutputStream(stored)) {
      deflater.write(Json.write(SampleJson.write(sample)));
    }

    assertThat(stored.size()).isLessThan(1000);
  }

  private static Sample read(String json) {
    return SampleJson.read(Json.read(json.getBytes(UTF_8)));
  }
}
