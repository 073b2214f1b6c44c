package io.bhealth.closing;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.PortName;
import io.bhealth.model.Symptom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoincidenceTest {
  private static final Instant START = Instant.parse("2026-01-05T00:00:00Z");
  private static final PortName PORT = new PortName("mlx5_0", 1);

  private final List<Symptom> known = new ArrayList<>();
  private final AtomicLong incidents = new AtomicLong();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # cluster | hosts | kind   | step | on one switch | incident
          32        | 3     | FLAP   | 60   | false         | false
          32        | 4     | FLAP   | 60   | false         | true
          32        | 3     | FLAP   | 60   | true          | true
          32        | 2     | FLAP   | 60   | true          | false
          32        | 4     | FLAP   | 9000 | false         | false
          32        | 4     | SLOW   | 60   | false         | true
          32        | 7     | ERRORS | 60   | false         | false
          32        | 8     | ERRORS | 60   | false         | true
          10000     | 8     | FLAP   | 60   | false         | false
          10000     | 16    | FLAP   | 60   | false         | true
          10000     | 3     | FLAP   | 60   | true          | true
          """)
  void howManyHostsMakeAnIncident(
      int cluster, int hosts, Symptom.Kind kind, int step, boolean oneSwitch, boolean incident) {
    List<Symptom> fresh =
        IntStream.range(0, hosts)
            .mapToObj(host -> symptom(host, kind, 10_000 + host, step, oneSwitch ? "leaf" : null))
            .toList();

    assertThat(take(cluster, fresh)).hasSize(incident ? hosts : 0);
  }

  @ParameterizedTest
  @CsvSource({"1, 180, false", "2, 30, false", "3, 30, true"})
  void aDayOfChanceOnTenThousandHostsExcusesNothing(
      long seed, int secondsBetweenFlaps, boolean swept) {
    Random random = new Random(seed);
    for (double time = 0;
        time < 86_400;
        time -= secondsBetweenFlaps * Math.log(random.nextDouble())) {
      int host = random.nextBoolean() ? random.nextInt(20) * 500 : random.nextInt(10_000);
      take(
          10_000,
          List.of(
              symptom(host, Symptom.Kind.FLAP, (int) time, 60, swept ? "leaf" + host / 32 : null)));
    }

    assertThat(known).hasSizeGreaterThan(400).allMatch(symptom -> symptom.incident() == null);
  }

  @Test
  void aCableThatFlapsWithOneLeafAndThenAnotherIsExcusedOnce() {
    take(10_000, flaps(1000, IntStream.concat(IntStream.range(0, 32), IntStream.of(999))));

    assertThat(
            take(10_000, flaps(5000, IntStream.concat(IntStream.range(32, 64), IntStream.of(999)))))
        .hasSize(32)
        .noneMatch(symptom -> symptom.host().equals("n999"));
  }

  @Test
  void aHostOnAnotherSwitchIsNotDrawnIn() {
    List<Symptom> fresh =
        IntStream.range(0, 9)
            .mapToObj(host -> symptom(host, Symptom.Kind.FLAP, 1000, 60, "leaf" + host / 8))
            .toList();

    assertThat(take(200, fresh)).hasSize(8).noneMatch(symptom -> symptom.host().equals("n8"));
  }

  @ParameterizedTest
  @CsvSource({"8, 1", "29, 1", "40, 2"})
  void theSameHostsFailingAgainSoonAreTheSameIncident(int minutesLater, long count) {
    take(200, flaps(1000, IntStream.range(0, 8)));

    assertThat(take(200, flaps(1000 + 60 * minutesLater, IntStream.range(0, 8)))).hasSize(8);
    assertThat(incidents).hasValue(count);
  }

  private List<Symptom> take(int cluster, List<Symptom> fresh) {
    known.addAll(fresh);
    List<Symptom> explained =
        new Coincidence(known, List.of(), cluster, incidents::incrementAndGet).explain(fresh);
    for (Symptom symptom : explained) {
      known.replaceAll(one -> one.in(symptom.incident()).equals(symptom) ? symptom : one);
    }
    return explained;
  }

  private static List<Symptom> flaps(int second, IntStream hosts) {
    return hosts.mapToObj(host -> symptom(host, Symptom.Kind.FLAP, second, 60, null)).toList();
  }

  private static Symptom symptom(int host, Symptom.Kind kind, int second, int step, String leaf) {
    Instant seen = START.plusSeconds(second);
    return new Symptom(
        "n" + host,
        PORT,
        kind,
        seen.minusSeconds(step),
        seen,
        seen,
        kind == Symptom.Kind.FLAP ? 1 : 0,
        false,
        Duration.ZERO,
        leaf == null ? null : new Symptom.Switch(leaf, leaf),
        null);
  }
}
