package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.judge.Dispatch;
import io.bhealth.metrics.HostMetrics;
import io.bhealth.model.Finding;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemperatureTest {
  private TestHost host;
  private SimAdapter adapter;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    adapter = new SimAdapter(host.sim.port(1));
    adapter.temperature(45);
    host.tick();
  }

  @Test
  void aRecordCarriesTheReadingsOfTheAdaptersThatHaveSensors() throws IOException {
    Sample record = host.records().get(0);
    assertThat(record.observations())
        .containsExactly(
            new Observation(
                "adapter_temperature", new PortName("mlx5_1", 1), "asic", record.at(), 45.0, 91.0));
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.OK);
  }

  @Test
  void onlyCrossingTheLimitMakesARecord() throws IOException {
    List<Integer> recorded = new ArrayList<>();
    for (int degrees : new int[] {47, 44, 90, 91, 90, 92, 89, 93, 80, 85, 95}) {
      adapter.temperature(degrees);
      if (host.tick().recorded()) {
        recorded.add(degrees);
      }
    }
    assertThat(recorded).containsExactly(91, 80, 95);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{}|90|",
        "{}|91|adapter_temperature was 91 C at sensor asic (warns at 91 C, the sensor's own limit)",
        "{warn: 80.5}|81|adapter_temperature was 81 C at sensor asic (warns at 80.5 C)",
        "{warn: 100}|95|adapter_temperature was 95 C at sensor asic (warns at 91 C, the sensor's own limit)",
        "{warn: sensor}|90|",
        "{warn: never}|120|"
      })
  void checkWarnsAtTheLowerOfTheSensorsLimitAndTheSites(
      String limit, int degrees, @Nullable String message) throws IOException {
    host.configure("deadline: 50s", "limits: {adapter_temperature: " + limit + "}");
    adapter.temperature(degrees);

    Check check = Check.of(host.config());

    assertThat(check.findings())
        .map(Finding::message)
        .isEqualTo(Stream.ofNullable(message).toList());
    assertThat(check.result()).isEqualTo(message == null ? Check.Result.OK : Check.Result.WARN);
  }

  @Test
  void heatNeverClosesOrRefuses() throws IOException {
    adapter.temperature(120);
    host.allowRefusals();
    assertThat(host.start(1).refusal()).isEmpty();

    host.configure("deadline: 50s", "limits: {adapter_temperature: {fail: 100}}");
    assertThatThrownBy(host::config).hasMessageContaining("may only warn");
  }

  @Test
  void aJobKeepsItsWorstReadingAndTheNextDoesNotInheritIt() throws IOException {
    host.start(1);
    adapter.temperature(97);
    host.tick();
    adapter.temperature(50);
    host.tick();
    host.start(2);
    host.sim.advance(Duration.ofMinutes(1), 0.5);
    host.end(1);
    Sample second = host.end(2).sample();
    List<Sample> records = host.records();

    Dispatch first = host.judge(records.get(records.size() - 2));
    assertThat(first.verdict()).isEqualTo(Verdict.DEGRADED);
    assertThat(first.findings())
        .map(finding -> finding.place() + " " + finding.summary())
        .containsExactly("n01 mlx5_1/1 adapter_temperature 97 C");
    assertThat(host.judge(second).verdict()).isEqualTo(Verdict.CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "N/A", "0", "18446744073709551615"})
  void aSensorThatGivesNoReadingIsAbsent(String text) throws IOException {
    adapter.write("hwmon/hwmon3/temp1_input", text);
    assertThat(host.take(new Occasion.Report()).sample().observations()).isEmpty();
  }

  @Test
  void aSensorThatHangsCostsOnlyItself() throws IOException {
    host.configure("deadline: 5s", "");
    TestHost.hang(adapter.file("hwmon/hwmon3/temp2_input"));
    host.sim.port(1).raise("symbol_error", 3);

    Sample sample = host.tick().sample();

    assertThat(sample.observations()).map(Observation::label).containsExactly("asic");
    assertThat(sample.rises()).map(Rise::amount).containsExactly(3L);
  }

  @Test
  void theHostsMetricsHaveIt() throws IOException {
    assertThat(new HostMetrics(host.config()).collect(Observer.Totals.NOW, Duration.ofSeconds(50)))
        .filteredOn(
            point ->
                "bhealth_infiniband_adapter_temperature_celsius"
                    .equals(point.metric().prometheus()))
        .singleElement()
        .satisfies(
            point ->
                assertThat(point)
                    .isEqualTo(
                        point
                            .metric()
                            .at(Map.of("device", "mlx5_1", "port", "1", "sensor", "asic"), 45.0)));
  }
}
