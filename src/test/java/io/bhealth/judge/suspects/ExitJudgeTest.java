package io.bhealth.judge.suspects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExitJudgeTest {
  private static List<HostJob> failures(int count, int days, IntFunction<String> owner) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              Instant start = Instant.EPOCH.plus(Duration.ofDays(i % days));
              return new HostJob(i, owner.apply(i), 0, HostJob.Outcome.EXIT, start, start, 1);
            })
        .toList();
  }

  private static ExitJudge.Candidate on(String host, List<HostJob> jobs, double elsewhere) {
    return new ExitJudge.Candidate(
        host,
        jobs,
        jobs.stream()
            .map(HostJob::sort)
            .distinct()
            .collect(Collectors.toMap(sort -> sort, sort -> elsewhere)));
  }

  private static List<Sign> judge(int hosts, ExitJudge.Candidate... candidates) {
    return ExitJudge.signs(Stream.of(candidates), hosts);
  }

  @Test
  void theBoundIsExactWhenEveryTrialFailsAndAboveTheBinomialTailOtherwise() {
    List<Double> coins = Collections.nCopies(10, 0.5);
    assertThat(Chance.ofAtLeast(10, coins)).isCloseTo(1.0 / 1024, within(1e-9));
    assertThat(Chance.ofAtLeast(8, coins)).isBetween(56.0 / 1024, 0.15);
    assertThat(Chance.ofAtLeast(4, coins)).isEqualTo(1);
  }

  @Test
  void moreHostsNeedMoreEvidence() {
    ExitJudge.Candidate host = on("n1", failures(4, 4, i -> "user" + i), 0.1);
    assertThat(judge(16, host)).hasSize(1);
    assertThat(judge(10_000, host)).isEmpty();
  }

  @Test
  void usersWhoFailEverywhereProveNothing() {
    assertThat(judge(16, on("n1", failures(90, 30, i -> "user" + i % 7), 0.99))).isEmpty();
  }

  @Test
  void anArrayIsOneTrial() {
    assertThat(judge(1_000, on("n1", failures(3_000, 3, i -> "user" + i % 3), 0.1))).isEmpty();
  }

  @Test
  void oneUserCannotMakeASuspect() {
    assertThat(judge(16, on("n1", failures(30, 30, i -> "ann"), 0.01))).isEmpty();
  }

  @Test
  void theNeighbourOfABadHostIsNotBlamedForTheJobsTheyShared() {
    List<HostJob> jobs = failures(30, 30, i -> "user" + i % 5);
    assertThat(judge(16, on("n1", jobs.subList(0, 20), 0.1), on("n2", jobs, 0.1)))
        .extracting(sign -> sign.subject().name())
        .containsExactly("n2");
    assertThat(judge(16, on("n1", jobs, 0.1), on("n2", jobs, 0.1)))
        .singleElement()
        .extracting(Sign::words)
        .asString()
        .contains("also ran on n2");
  }
}
