package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Delta;
import io.bhealth.model.JobId;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.model.json.RunWindowJson;
import io.bhealth.spool.Spool;
import io.bhealth.window.OpenRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many runs on one host, and hooks that arrive together. */
class CrowdedHostTest {
  @TempDir Path directory;
  private TestHost host;

  @BeforeEach
  void createHost() throws IOException {
    host = new TestHost(directory, 2);
  }

  @Test
  void hooksTogetherShareOneReadingAndEachHasItsRecord() throws IOException {
    host.start(1);
    host.sim.advance(Duration.ofMinutes(1));
    host.sim.port(0).raise("symbol_error", 7);

    together(start(2), end(1), start(3));
    host.sim.advance(Duration.ofMinutes(1));
    host.sim.port(0).raise("symbol_error", 20);
    Sample second = host.end(2).sample();

    List<Sample> records = host.records();
    assertThat(records).map(Sample::sequence).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(records)
        .map(record -> record.event().run().job().id())
        .containsExactly(1L, 1L, 2L, 3L, 2L);
    assertThat(records).flatMap(Sample::rises).map(Rise::amount).containsExactly(7L, 20L);
    assertThat(host.resets).hasSize(1);
    assertThat(TestHost.delta(records.get(1), 0, "symbol_error")).isEqualTo(Delta.of(7, false));
    assertThat(TestHost.window(records.get(1)).sharedWith()).isEmpty();
    assertThat(TestHost.delta(second, 0, "symbol_error")).isEqualTo(Delta.of(20, false));
    assertThat(TestHost.window(second).sharedWith()).map(run -> run.job().id()).containsExactly(3L);
  }

  @Test
  void theStateGrowsInStepWithTheOpenRuns() throws IOException {
    List<Long> sizes = new ArrayList<>();
    for (int round = 0; round < 4; round++) {
      together(
          LongStream.rangeClosed(round * 64 + 1, round * 64 + 64)
              .mapToObj(CrowdedHostTest::start)
              .toArray(Occasion.Hook[]::new));
      host.sim.port(0).raise("packet_seq_err", 1);
      host.tick();
      sizes.add(Files.size(host.file("state/state.json")));
    }
    assertThat(sizes.get(3)).isLessThan(sizes.get(0) * 42 / 10);
  }

  @Test
  void jobsRefusedTogetherAllRunIfThePollerCannotHearOfIt() throws IOException {
    host.tick();
    host.sim.port(0).down();
    host.allowRefusals();
    assertThat(together(start(1), start(2))).allMatch(sampled -> sampled.refusal().isPresent());

    Sample like = host.records().get(0);
    for (int sequence = 4; sequence <= 5; sequence++) {
      Files.createDirectories(
          host.file("spool")
              .resolve(Spool.fileName(like).replace("01.rec", "0" + sequence + ".rec"))
              .resolve("taken"));
    }
    List<Sampled> answers = together(start(3), start(4));
    assertThat(answers).allMatch(sampled -> sampled.refusal().isEmpty());
    assertThat(answers.get(1).sample().openRuns())
        .map(run -> run.job().id())
        .containsExactly(3L, 4L);
  }

  /** Against a model in which every run takes in every sample. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aRunsWindowIsAsIfItHadFollowedEverySample(long seed) throws IOException {
    Random random = new Random(seed);
    SimAdapter adapter = new SimAdapter(host.sim.port(0));
    Map<Long, OpenRun> model = new TreeMap<>();
    int ended = 0;
    for (long step = 1; step <= 80; step++) {
      host.sim.advance(Duration.ofSeconds(30), 0.3);
      adapter.temperature(40 + random.nextInt(20));
      host.sim.port(random.nextInt(2)).raise("symbol_error", random.nextInt(3));
      int width = random.nextInt(8) == 0 ? 1 + random.nextInt(2) : 4;
      host.sim.port(random.nextInt(2)).link(100 * width, width);
      long ending =
          model.isEmpty() || random.nextInt(5) < 3
              ? 0
              : List.copyOf(model.keySet()).get(random.nextInt(model.size()));
      Sample sample = (ending == 0 ? host.start(step) : host.end(ending)).sample();

      List<RunRef> open = model.values().stream().map(OpenRun::ref).toList();
      model.replaceAll(
          (job, run) ->
              run.observe(sample.statuses(), sample.rises(), open).observe(sample.observations()));
      if (ending == 0) {
        model.put(
            step,
            OpenRun.start(sample.event().run(), sample.at(), sample.ports())
                .observe(sample.observations()));
      } else {
        assertThat(RunWindowJson.write(TestHost.window(sample)))
            .isEqualTo(
                RunWindowJson.write(model.remove(ending).windowTo(sample.at(), sample.ports())));
        ended++;
      }
    }
    assertThat(ended).isGreaterThan(15);
  }

  @Test
  void aRunWithDamagedReadingsEndsUnmeasuredAndCostsNoOther() throws IOException {
    host.start(1);
    host.sim.advance(Duration.ofMinutes(1));
    host.start(2);
    Path state = host.file("state/state.json");
    Files.writeString(
        state, Files.readString(state).replaceFirst("\"readings\":\"....", "\"readings\":\""));

    assertThat(TestHost.window(host.end(1).sample())).isNull();
    assertThat(TestHost.window(host.end(2).sample())).isNotNull();
  }

  private List<Sampled> together(Occasion.Hook... hooks) throws IOException {
    Sampler sampler = new Sampler(host.config(), host.perfquery, host.warnings::add);
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    return sampler.deliver(sampler.record(List.of(hooks), deadline), deadline);
  }

  private static Occasion.Hook start(long job) {
    return new Occasion.JobStart(new JobId(job, 0), TestHost.ROOT);
  }

  private static Occasion.Hook end(long job) {
    return new Occasion.JobEnd(new JobId(job, 0), TestHost.ROOT);
  }
}
