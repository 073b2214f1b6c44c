package io.bhealth.poller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bhealth.config.Judges;
import io.bhealth.judge.Coverage;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.suspects.HostJob;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.model.json.Json;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.report.json.JobJson;
import io.bhealth.report.replay.Comparison;
import io.bhealth.report.replay.Replay;
import io.bhealth.report.text.ExpiredJobText;
import io.bhealth.report.text.Style;
import io.bhealth.store.Backup;
import io.bhealth.store.Expiry;
import io.bhealth.store.HostMerge;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class RetentionTest {
  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(2);
  private PollerRig rig;
  private ScriptedHost n1;
  private ScriptedHost n5;

  @BeforeEach
  void cluster() throws Exception {
    rig =
        new PollerRig(
            dir,
            Dialect.IBM,
            8,
            "mode: observe\nclosing: {max_share: 100%}\nretention: {detail: 3d, jobs: 6d, findings: 12d}");
    n1 = rig.host("n1").guid(fabric.guid("n1"));
    n5 = rig.host("n5").guid(fabric.guid("n5"));
    rig.poll(n1.sample(), n5.sample());
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void everyTableOfHostsFollowsAMerge() {
    assumeTrue(isSqlite());
    assertThat(
            column(
                "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'host'"))
        .containsExactlyInAnyOrderElementsOf(HostMerge.TABLES);
  }

  @Test
  void everyTableHasARule() {
    assumeTrue(isSqlite());
    List<String> ruled =
        Stream.of(Expiry.TRIMMED, Expiry.PRESENT, Expiry.PERMANENT).flatMap(Set::stream).toList();
    assertThat(
            column(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'flyway%'"))
        .as("a new table needs a rule in store.Expiry, and a line in docs/retention.md")
        .containsExactlyInAnyOrderElementsOf(ruled);
  }

  @Test
  void theCountOfRejectedFilesOutlivesTheirRows() {
    rig.store.update(tables -> tables.rejections().add(rig.clock.instant(), "a.rec", "empty"));
    for (int day = 0; day < 8; day++) {
      rig.pass(24 * 60);
      rig.poll();
    }
    assertThat(number("SELECT COUNT(*) FROM rejection")).isZero();
    assertThat(rig.store.<Long>read(tables -> tables.rejections().total())).isEqualTo(1);
  }

  @Test
  void theStoreStopsGrowing() {
    Map<Integer, Map<String, Long>> rows = new HashMap<>();
    Map<Integer, Long> pages = new HashMap<>();
    for (int day = 1; day <= 22; day++) {
      run(day * 100L, () -> {});
      long errors = day % 2 * 500L;
      run(day * 100L + 1, () -> n1.raise("symbol_error", errors));
      rig.poll(rig.host("n2").rebootDiskless().sample());
      rig.clock.advance(Duration.ofDays(1).minusMinutes(40));
      rows.put(day, rowCounts());
      pages.put(day, isSqlite() ? number("PRAGMA page_count") : 0);
    }
    assertThat(rows.get(22)).isEqualTo(rows.get(18));
    assertThat(pages.get(22)).isLessThanOrEqualTo(pages.get(18) * 21 / 20);
    assertThat(number("SELECT COUNT(*) FROM decision")).isPositive();
  }

  @Test
  void aJobWithAFindingKeepsItsWholeReport() {
    run(1, () -> {});
    run(2, () -> n1.raise("symbol_error", 500));
    rig.poll();
    run(3, () -> fabric.set("leaf2", 1, "symbol_error", 500));
    run(4, () -> {});
    rig.lsf.run(new JobId(5, 0), "user1", "normal", "lost-end", List.of("n1"));
    rig.poll(n1.start(5));
    rig.pass(10);
    rig.poll(n1.raise("symbol_error", 20).sample());
    rig.pass(10);
    rig.poll(n1.sample());
    rig.pass(10);
    n1.end(5);
    rig.lsf.finish(new JobId(5, 0));
    rig.poll(n1.sample());
    idle(1);
    rig.poll();
    List<String> before = Stream.of(2, 3, 5).map(id -> report(rig.store, id)).toList();
    List<String> actions = rig.actions();
    long samples = number("SELECT COUNT(*) FROM sample");
    long sweeps = number("SELECT COUNT(*) FROM sweep");
    assertThat(before)
        .allSatisfy(report -> assertThat(report).contains("symbol_error", "\"errors\""));

    idle(9);

    assertThat(Stream.of(2, 3, 5).map(id -> report(rig.store, id)))
        .containsExactlyElementsOf(before);
    assertThat(rig.actions()).isNotEmpty().isEqualTo(actions);
    assertThat(answer(1)).isInstanceOf(JobAnswer.None.class);
    assertThat(number("SELECT COUNT(*) FROM sample")).isLessThan(samples + 9 * 4);
    assertThat(number("SELECT COUNT(*) FROM sweep")).isLessThan(sweeps + 9 * 2);

    idle(5);
    rig.poll();
    assertThat(answer(2)).isInstanceOf(JobAnswer.None.class);
    assertThat(number("SELECT COUNT(*) FROM rise") + number("SELECT COUNT(*) FROM decision"))
        .isZero();
    assertThat(
            rig.store.<Long>read(tables -> tables.decisions().count(Decision.Action.WOULD_CLOSE)))
        .isEqualTo(actions.size());
  }

  @Test
  void aCleanJobKeepsItsVerdictAndIsNeverJudgedAgain() {
    run(1, () -> {});
    List<HostJob> ran = rig.store.read(tables -> tables.jobEndings().on("n1", Instant.EPOCH));
    idle(4);
    rig.store.update(tables -> tables.jobs().markStaleSince(Instant.EPOCH, Set.of("n1"), true));
    rig.poll();

    JobAnswer.Expired expired = (JobAnswer.Expired) answer(1);
    assertThat(ExpiredJobText.of(expired, new Style(ZoneOffset.UTC, false)))
        .contains("Job 1: clean, detail expired", "on 2 hosts");
    assertThat(JobJson.write(expired))
        .containsEntry("verdict", "clean")
        .containsEntry("detail_expired", true);
    assertThat(number("SELECT COUNT(*) FROM run WHERE body IS NOT NULL")).isZero();
    assertThat(rig.store.<List<HostJob>>read(tables -> tables.jobEndings().on("n1", Instant.EPOCH)))
        .hasSize(1)
        .isEqualTo(ran);
    assertThat(
            rig.store.<SortedSet<LocalDate>>read(
                tables -> tables.recurrences().sampledDays("n1", Instant.EPOCH)))
        .hasSize(5);
  }

  @Test
  void anArrayWithAFindingKeepsItsCleanElements() {
    for (int index = 1; index <= 3; index++) {
      file(n1.start(new JobId(9, index)));
      rig.pass(10);
      file(n1.raise("symbol_error", index == 3 ? 500 : 0).end(new JobId(9, index)));
    }
    idle(9);
    assertThat(((JobAnswer.Array) answer(9)).counts())
        .isEqualTo(Map.of(Verdict.ERRORS, 1, Verdict.CLEAN, 2));
  }

  @Test
  void anOldRecordDeliveredAgainCountsOnce() {
    List<Sample> old = new ArrayList<>();
    old.add(n1.start(1));
    for (int i = 0; i < 4; i++) {
      rig.pass(5);
      old.add(n1.raise("symbol_error", i == 1 ? 7 : 0).sample());
    }
    old.add(n1.end(1));
    for (int i = 0; i < 3; i++) {
      rig.pass(5);
      old.addAll(List.of(n1.start(2 + i), n1.end(2 + i)));
    }
    file(old.toArray(Sample[]::new));
    idle(8);
    Map<String, Long> rows = rowCounts();

    file(old.toArray(Sample[]::new));

    assertThat(rowCounts()).isEqualTo(rows);
    assertThat(number("SELECT SUM(amount) FROM rise")).isEqualTo(7);
  }

  @Test
  void keepsARunningJobASilentHostAndTheSweepsThatMatter() {
    rig.sweep(fabric);
    rig.store.update(
        tables ->
            tables
                .sweeps()
                .add(
                    tables.sweeps().load(tables.sweeps().latest(1).get(0)),
                    fabric.forwarding(),
                    "baseline",
                    null));
    file(rig.host("n3").sample());
    idle(1);
    file(n1.start(1));
    idle(15);

    Dispatch running = rig.job(1).get(0);
    assertThat(running.isRunning()).isTrue();
    assertThat(running.runs().get(0).length()).isEqualTo(Duration.ofDays(15));
    assertThat(((JobAnswer.Single) answer(1)).latest().seen().coverage())
        .isEqualTo(Coverage.SO_FAR);
    assertThat(column("SELECT name FROM sweep WHERE name IS NOT NULL")).containsExactly("baseline");
    assertThat(number("SELECT COUNT(*) FROM sample WHERE host = 'n3'")).isOne();

    file(n1.end(1));
    idle(5);
    assertThat(number("SELECT COUNT(*) FROM sample WHERE host = 'n1'"))
        .isEqualTo(number("SELECT COUNT(*) FROM sample WHERE host = 'n5'"));
    assertThat(number("SELECT COUNT(*) FROM sweep")).isEqualTo(11);
  }

  @ParameterizedTest
  @ValueSource(ints = {3650, -3650})
  void aSteppedClockWipesNothingAndStopsNothing(int days) {
    run(1, () -> {});
    rig.poll();
    Instant began = rig.clock.instant();
    String before = report(rig.store, 1);

    rig.clock.advance(Duration.ofDays(days));
    for (int i = 0; i < 3; i++) {
      rig.pass(10);
      rig.poll();
    }
    assertThat(report(rig.store, 1)).isEqualTo(before);
    rig.clock.advance(Duration.ofDays(-days));
    rig.poll();
    assertThat(report(rig.store, 1)).isEqualTo(before);

    idle(5);
    assertThat(answer(1)).isInstanceOf(JobAnswer.Expired.class);
    assertThat(
            number(
                "SELECT COUNT(*) FROM closing_round WHERE time BETWEEN 0 AND "
                    + began.toEpochMilli()))
        .isZero();
  }

  @Test
  void replayCoversOnlyWhatItCanReproduce() {
    for (int step = 0; step < 14; step++) {
      rig.clock.advance(Duration.ofHours(11));
      // Two flaps in a day fail, so each decision rests on a record of the step before.
      rig.poll(
          n1.raise("link_downed", step % 4 < 2 ? 1 : 0).sample(),
          n5.raise("symbol_error", step % 3 == 0 ? 500 : 0).sample());
    }
    Comparison replayed =
        rig.store.read(tables -> new Replay(tables, rig.config).since(Instant.EPOCH)).orElseThrow();
    assertThat(replayed.from()).isAfter(rig.clock.instant().minus(Duration.ofDays(3)));
    assertThat(replayed.pairs())
        .hasSize(2)
        .allMatch(pair -> pair.change() == Comparison.Change.SAME);

    idle(4);
    assertThat(
            rig.store.<Optional<Comparison>>read(
                tables -> new Replay(tables, rig.config).since(Instant.EPOCH)))
        .isEmpty();
  }

  @Test
  void aBackupUnderLoadAnswersAsTheOriginalDoes() throws Exception {
    assumeTrue(isSqlite());
    run(1, () -> n1.raise("symbol_error", 500));
    run(2, () -> {});
    rig.poll();
    ScriptedHost busy = rig.host("n3");
    AtomicBoolean stop = new AtomicBoolean();
    AtomicInteger jobs = new AtomicInteger();
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get() || jobs.get() == 0) {
                long id = 100L + jobs.get();
                file(busy.start(id), busy.end(id));
                jobs.incrementAndGet();
              }
            });
    for (int i = 0; i < 5; i++) {
      Backup.write(Path.of(rig.config.store()), dir.resolve("copy" + i), false);
    }
    stop.set(true);
    load.get();

    for (int i = 0; i < 5; i++) {
      try (Store copy = Store.open(dir.resolve("copy" + i).toString())) {
        assertThat(report(copy, 1)).isEqualTo(report(rig.store, 1));
        assertThat(report(copy, 2)).isEqualTo(report(rig.store, 2));
      }
      // A job's two records went in together, and with its row.
      assertThat(
              Jdbc.column(
                  "jdbc:sqlite:" + dir.resolve("copy" + i),
                  "SELECT COUNT(*) - 2 * (SELECT COUNT(*) FROM job WHERE job_id >= 100) FROM sample WHERE host = 'n3'"))
          .containsExactly("0");
    }
  }

  /** Twenty minutes on two hosts under different leaves, with a sweep on either side. */
  private void run(long id, Runnable meanwhile) {
    rig.sweep(fabric);
    rig.pass(1);
    file(n1.start(id), n5.start(id));
    rig.pass(9);
    file(n1.sample(), n5.sample());
    meanwhile.run();
    rig.pass(9);
    file(n1.end(id), n5.end(id));
    rig.pass(1);
    rig.sweep(fabric);
    judge();
  }

  /** Days of heartbeats, sweeps and retention, without the cost of asking LSF. */
  private void idle(int days) {
    for (int i = 0; i < 2 * days; i++) {
      rig.clock.advance(Duration.ofHours(12));
      file(n1.sample(), n5.sample());
      rig.sweep(fabric);
      judge();
      new Retention(rig.config.retention(), rig.store, rig.clock).trim();
    }
  }

  private void judge() {
    new SweepExaminer(rig.config, rig.store).examineNew();
    rig.store.update(tables -> tables.jobs().unasked().forEach(tables.jobs()::noAnswer));
    new Verdicts(rig.store, Judges.ofJobs(rig.config)).refresh();
  }

  private void file(Sample... samples) {
    SampleFiler filer = new SampleFiler(rig.config.links());
    rig.store.update(
        tables ->
            Stream.of(samples).forEach(sample -> filer.file(tables, sample, rig.clock.instant())));
  }

  private JobAnswer answer(long id) {
    return rig.store.read(tables -> find(tables, id));
  }

  private JobAnswer find(Tables tables, long id) {
    return new JobQuery(tables, Judges.ofJobs(rig.config), rig.clock.instant())
        .find(new JobId(id, 0));
  }

  private String report(Store store, long id) {
    return new String(
        Json.write(JobJson.write((JobAnswer.Single) store.read(tables -> find(tables, id)))),
        UTF_8);
  }

  private Map<String, Long> rowCounts() {
    Map<String, Long> counts = new TreeMap<>();
    Expiry.TRIMMED.forEach(table -> counts.put(table, number("SELECT COUNT(*) FROM " + table)));
    return counts;
  }

  private boolean isSqlite() {
    return !rig.config.store().startsWith("jdbc:");
  }

  private long number(String sql) {
    return Long.parseLong(column(sql).get(0));
  }

  private List<String> column(String sql) {
    return Jdbc.column((isSqlite() ? "jdbc:sqlite:" : "") + rig.config.store(), sql);
  }
}
