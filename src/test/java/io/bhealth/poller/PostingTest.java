package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class PostingTest {
  private static final String ERRORS =
      "bpost -i 100 -d bhealth - network verdict errors - n1 mlx5_0/1 symbol_error 50 in 10 min ";

  @TempDir Path dir;
  private PollerRig rig;

  @AfterEach
  void close() {
    rig.close();
  }

  /** Ten minutes on n1. Each poll of the rig is a new poller. */
  private void runToItsEnd(JobId job, long errors) {
    rig.lsf.run(job, "user1", "normal", "solver", List.of("n1"));
    rig.poll(rig.host("n1").start(job));
    rig.pass(10);
    rig.lsf.finish(job);
    rig.poll(
        (errors == 0 ? rig.host("n1") : rig.host("n1").raise("symbol_error", errors)).end(job));
  }

  private void cluster(String lsfKeys) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 2, "").withLsfKeys(lsfKeys);
  }

  @Test
  void aJobThatIsNotCleanIsToldOnceAndNoOtherIs() throws Exception {
    cluster("bpost: true");
    runToItsEnd(new JobId(1, 0), 0);
    runToItsEnd(new JobId(2, 7), 50);
    rig.host("n1").load(0);
    runToItsEnd(new JobId(3, 0), 0);
    rig.pass(15);
    rig.poll();
    assertThat(rig.commands("bpost"))
        .containsExactly(ERRORS + "2[7]", "bpost -i 100 -d bhealth - network verdict idle 3");
  }

  @Test
  void nothingIsPostedByDefaultAndOldJobsAreNotCaughtUpOn() throws Exception {
    cluster("bpost: false");
    runToItsEnd(new JobId(1, 0), 50);
    rig.pass(61);
    rig.withLsfKeys("bpost: true").poll();
    assertThat(rig.commands("bpost")).isEmpty();
  }

  @Test
  void theSiteChoosesVerdictsAndSlot() throws Exception {
    cluster("bpost: true, bpost_verdicts: [Idle], bpost_index: 5");
    runToItsEnd(new JobId(1, 0), 50);
    rig.host("n1").load(0);
    runToItsEnd(new JobId(2, 0), 0);
    assertThat(rig.commands("bpost"))
        .containsExactly("bpost -i 5 -d bhealth - network verdict idle 2");
  }

  @Test
  void aCleanJobIsToldOnlyIfTheSiteAsks() throws Exception {
    cluster("bpost: true");
    runToItsEnd(new JobId(1, 0), 0);
    assertThat(rig.commands("bpost")).isEmpty();

    rig.withLsfKeys("bpost: true, bpost_verdicts: [clean]").poll();
    rig.poll();
    assertThat(rig.commands("bpost"))
        .containsExactly("bpost -i 100 -d bhealth - network verdict clean 1");
  }

  @Test
  void aRunningJobIsToldOfItsFaultOnceAndAgainAtItsEnd() throws Exception {
    cluster("bpost: true");
    JobId job = new JobId(1, 0);
    rig.lsf.run(job, "user1", "normal", "solver", List.of("n1"));
    rig.poll(rig.host("n1").start(job));
    rig.pass(10);
    rig.poll(rig.host("n1").raise("symbol_error", 50).sample());
    rig.poll();
    assertThat(rig.commands("bpost"))
        .containsExactly(ERRORS.replace("verdict", "verdict so far") + "1");

    rig.lsf.finish(job);
    rig.poll(rig.host("n1").end(job));
    assertThat(rig.commands("bpost")).hasSize(2).last().isEqualTo(ERRORS + "1");
  }

  @Test
  void aLateRecordIsWaitedForAndALostOneIsGivenUp() throws Exception {
    cluster("bpost: true");
    for (long id : List.of(1L, 2L)) {
      JobId job = new JobId(id, 0);
      rig.lsf.run(job, "user1", "normal", "solver", List.of("n1", "n2"));
      rig.poll(rig.host("n1").start(job), rig.host("n2").start(job));
      rig.pass(10);
      rig.lsf.finish(job);
      Sample late = rig.host("n2").end(job);
      rig.poll(rig.host("n1").end(job));
      rig.pass(9);
      rig.poll(id == 1 ? new Sample[] {late} : new Sample[0]);
      assertThat(rig.commands("bpost")).isEmpty();
      rig.pass(2);
      rig.poll();
    }
    assertThat(rig.commands("bpost"))
        .singleElement()
        .asString()
        .contains("verdict incomplete - n2")
        .endsWith(" 2");
  }

  @Test
  void onlyARefusalIsTriedAgain() throws Exception {
    cluster("bpost: true, timeout: 3s");
    rig.lsf.fail("bpost");
    runToItsEnd(new JobId(1, 0), 50);
    rig.lsf.hang("bpost");
    assertThat(rig.poll()).isFalse();
    rig.lsf.restore("bpost");
    assertThat(rig.poll()).isTrue();
    assertThat(rig.commands("bpost")).containsExactly(ERRORS + "1", ERRORS + "1");
  }

  @Test
  void aJobThatLsfHasForgottenIsLeft() throws Exception {
    cluster("bpost: false");
    runToItsEnd(new JobId(1, 0), 50);
    rig.lsf.forget(new JobId(1, 0));
    assertThat(rig.withLsfKeys("bpost: true").poll()).isTrue();
    rig.poll();
    assertThat(rig.commands("bpost")).hasSize(1);
  }

  @Test
  void aVerdictWaitsForABpostThatCannotBeStarted() throws Exception {
    cluster("bpost: true");
    Path bpost = rig.lsf.binDir().resolve("bpost");
    Path away = Files.move(bpost, dir.resolve("away"));
    runToItsEnd(new JobId(1, 0), 50);
    Files.move(away, bpost);
    assertThat(rig.poll()).isTrue();
    assertThat(rig.commands("bpost")).containsExactly(ERRORS + "1");
  }
}
