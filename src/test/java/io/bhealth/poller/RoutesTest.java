package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Judges;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.report.SwitchJobs;
import io.bhealth.report.text.JobText;
import io.bhealth.report.text.Style;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Job 1 is within leaf1; job 2 crosses by spine1 alone; job 3 crosses by spine2 alone. */
@Integration
class RoutesTest {
  private static final Map<Long, List<String>> JOBS =
      Map.of(1L, List.of("n1", "n2"), 2L, List.of("n3", "n5"), 3L, List.of("n4", "n6"));

  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;

  @BeforeEach
  void startJobs() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 8, "closing: {max_share: 100%}");
    rig.sweep(fabric);
    rig.pass(1);
    rig.poll(each((host, job) -> host.start(job)));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private Sample[] each(BiFunction<ScriptedHost, Long, Sample> hook) {
    return JOBS.entrySet().stream()
        .flatMap(
            job ->
                job.getValue().stream()
                    .map(host -> hook.apply(rig.host(host).guid(fabric.guid(host)), job.getKey())))
        .toArray(Sample[]::new);
  }

  private void endJobsThenSweep() {
    rig.pass(10);
    rig.poll(each((host, job) -> host.end(job)));
    rig.pass(1);
    rig.sweep(fabric);
    rig.poll();
  }

  /** As stored for lists, which has to follow the sweep. */
  private List<Verdict> verdicts() {
    return rig
        .store
        .read(tables -> tables.jobSummaries().list(new JobFilter(null, null, null, Set.of(), 9, 0)))
        .stream()
        .sorted(Comparator.comparing(JobSummary::id))
        .map(JobSummary::verdict)
        .toList();
  }

  private String report(long job) {
    JobAnswer answer =
        rig.store.read(
            tables ->
                new JobQuery(tables, Judges.ofJobs(rig.config), rig.clock.instant())
                    .find(new JobId(job, 0)));
    return JobText.of((JobAnswer.Single) answer, new Style(ZoneOffset.UTC, false), false)
        .replaceAll("\\s+", " ");
  }

  @Test
  void aBadUplinkShowsOnlyInTheJobsThatCrossIt() {
    fabric.set("leaf1", 7, "symbol_error", 500);
    endJobsThenSweep();

    assertThat(verdicts()).containsExactly(Verdict.CLEAN, Verdict.ERRORS, Verdict.CLEAN);
    assertThat(report(2))
        .contains(
            "leaf1 port 7 to spine1 port 1",
            "on the job's routes, symbol_error rose by 500 in 12 min",
            "Adaptive routing");
    assertThat(report(1)).contains("no link between switches", "Both ends of each cable");
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void congestionAndSlownessOnTheRoutesGiveTheirVerdicts() {
    fabric.set("spine1", 2, "port_xmit_discards", 900).link("leaf2", 8, HALF);
    endJobsThenSweep();
    assertThat(verdicts()).containsExactly(Verdict.CLEAN, Verdict.CONGESTED, Verdict.DEGRADED);
  }

  @Test
  void theSwitchEndOfAHostsCableIsMarkedWithTheSweepsTiming() {
    fabric.set("leaf1", 2, "symbol_error", 500);
    endJobsThenSweep();

    assertThat(verdicts()).containsExactly(Verdict.ERRORS, Verdict.CLEAN, Verdict.CLEAN);
    assertThat(report(1))
        .contains(
            "n2 mlx5_0/1 at leaf1 port 2",
            "counted between sweeps, so not surely during the job",
            "bhealth closed n2");
  }

  @Test
  void aRebootAfterTheJobIsNotItsFault() {
    fabric
        .set("leaf1", 2, "link_downed", 2)
        .set("leaf1", 2, "symbol_error", 500)
        .link("leaf1", 1, DOWN);
    endJobsThenSweep();
    assertThat(verdicts()).containsOnly(Verdict.CLEAN);
  }

  @ParameterizedTest
  @CsvSource({
    "LEAF1, 1 2 3",
    "leaf2, 2 3",
    "spine2, 3",
    "leaf1/7, 2",
    "spine1/1, 2",
    "leaf1/2, 1",
    "leaf2/4, ''"
  })
  void aSwitchOrLinkListsTheJobsThatItTouched(String place, String jobs) {
    endJobsThenSweep();
    List<JobSummary> touched =
        rig.store.read(
            tables -> {
              SwitchJobs query = new SwitchJobs(tables, Judges.ofJobs(rig.config));
              return query.touching(
                  query.ports(place), new JobFilter(null, null, null, Set.of(), 9, 0));
            });
    assertThat(
            touched.stream()
                .map(job -> job.id().toString())
                .sorted()
                .collect(Collectors.joining(" ")))
        .isEqualTo(jobs);
  }

  @ParameterizedTest
  @CsvSource({"'rack 2  ', rack 2", "'rack 2  ', rack 2/1", "'rack\t2', rack?2"})
  void aSwitchIsFoundByItsNameAsPrinted(String description, String place) {
    fabric.describe("leaf2", description);
    endJobsThenSweep();
    Set<FabricEnd> ports =
        rig.store.read(tables -> new SwitchJobs(tables, Judges.ofJobs(rig.config)).ports(place));
    assertThat(ports).contains(fabric.end("leaf2", 1));
  }
}
