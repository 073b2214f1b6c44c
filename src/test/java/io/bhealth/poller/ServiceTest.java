package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;

import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.judge.JobJudge;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Sample;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.Spool;
import io.bhealth.store.JobFilter;
import io.bhealth.store.JobSummary;
import io.bhealth.store.PackedSample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The poller's duties, run in the awkward orders that its threads allow. */
@Integration
class ServiceTest {
  @TempDir Path dir;
  private PollerRig rig;
  private ScriptedHost n1;
  private Runnable ingest;
  private Runnable checkHosts;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 4, "");
    n1 = rig.host("n1");
    rig.poll(n1.sample());
    rig.pass(1);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aRecordThatCannotBeFiledIsSetAsideAndTheRestGoOn() throws Exception {
    Sample poison = rig.host("n2").sample();
    deliver(poison);
    deliver(n1.link(ScriptedHost.DOWN).sample());
    SampleFiler filer = spy(new SampleFiler(rig.config.links()));
    doThrow(new ArithmeticException("long overflow"))
        .when(filer)
        .file(
            any(), argThat((PackedSample record) -> record.sample().equals(poison)), any(), any());

    Ingest.Result result =
        new Ingest(
                rig.spool.reader(),
                rig.store,
                filer,
                new Evaluator(rig.config, rig.store, rig.clock),
                rig.clock)
            .nextBatch(false);

    assertThat(result).isEqualTo(new Ingest.Result(1, 1, Set.of("n1"), false));
    assertThat(rig.spool.backlog()).isZero();
  }

  @Test
  void aFaultWhoseEndWaitsInTheSpoolClosesNothing() throws Exception {
    storeADownLink();
    deliver(n1.link(ScriptedHost.FULL).sample());
    start();
    checkHosts.run();
    ingest.run();
    checkHosts.run();
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void aSpoolThatIsNeverDrainedOnlyDelaysClosing() {
    storeADownLink();
    start();
    rig.pass(1);
    checkHosts.run();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void anExemptionThatEndsWhileLsfIsDownSpendsNoLaterRise() throws Exception {
    Instant now = rig.clock.instant();
    rig.store.update(
        tables ->
            tables
                .exemptions()
                .add(
                    new Exemption(
                        new HostGlob("n1"), now, now.plusSeconds(60), "recabling", "lsfadmin")));
    start();
    rig.lsf.fail("bhosts");
    rig.pass(1);
    ingest.run();
    checkHosts.run();
    rig.pass(10);
    deliver(n1.raise("symbol_error", 500).sample());
    ingest.run();
    rig.lsf.restore("bhosts");
    checkHosts.run();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aJobThatCannotBeJudgedHoldsUpNoOther() throws Exception {
    deliver(n1.start(1));
    deliver(n1.start(2));
    new Ingest(
            rig.spool.reader(),
            rig.store,
            new SampleFiler(rig.config.links()),
            new Evaluator(rig.config, rig.store, rig.clock),
            rig.clock)
        .nextBatch(false);
    JobJudge judge = spy(Judges.ofJobs(rig.config));
    doThrow(new ArithmeticException("long overflow")).doCallRealMethod().when(judge).judge(any());

    new Verdicts(rig.store, judge).refresh();

    JobFilter all = new JobFilter(null, null, null, Set.of(), 10, 0);
    List<JobSummary> listed = rig.store.read(tables -> tables.jobSummaries().list(all));
    assertThat(listed)
        .extracting(job -> job.id().id(), JobSummary::headline)
        .containsExactlyInAnyOrder(
            tuple(1L, "n1 cannot be judged"), tuple(2L, "LSF has not named its hosts yet"));
  }

  private void storeADownLink() {
    Sample down = n1.link(ScriptedHost.DOWN).sample();
    rig.store.update(
        tables -> new SampleFiler(rig.config.links()).file(tables, down, rig.clock.instant()));
    rig.pass(1);
  }

  private void deliver(Sample sample) throws IOException {
    rig.spool.deliver(Spool.fileName(sample), rig.spool.seal(sample));
  }

  private void start() {
    List<Runnable> duties = new ArrayList<>();
    ScheduledExecutorService threads = mock(ScheduledExecutorService.class);
    doAnswer(
            call -> {
              duties.add(call.getArgument(0));
              return null;
            })
        .when(threads)
        .scheduleWithFixedDelay(any(), anyLong(), anyLong(), any());
    ProcessRunner runner = new ProcessRunner();
    var unused =
        new Poller(
                rig.config,
                rig.store,
                rig.spool,
                new LsfCommands(rig.config.lsf(), runner),
                new Notifier(rig.config.notifications(), runner),
                rig.clock)
            .start(threads);
    ingest = duties.get(1);
    checkHosts = duties.get(2);
  }
}
