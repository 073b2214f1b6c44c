package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Link;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class ClosingTest {
  @TempDir Path dir;
  private PollerRig rig;
  private ScriptedHost n1;

  private void cluster(Dialect dialect, String yaml) throws Exception {
    rig = new PollerRig(dir, dialect, 4, yaml);
    n1 = rig.host("n1");
    rig.poll(n1.sample());
    rig.pass(1);
  }

  private void cluster() throws Exception {
    cluster(Dialect.IBM, "closing: {max_share: 50%}");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void aSlowLinkClosesOnceWithItsEvidence(Dialect dialect) throws Exception {
    cluster(dialect, "");
    rig.poll(n1.link(HALF).start(4711));
    rig.poll();

    assertThat(rig.commands("badmin hclose"))
        .containsExactly("badmin hclose -C bhealth - mlx5_0/1 200 Gb/s expected 400 - job 4711 n1");
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void shortJobsCannotHideABadCable() throws Exception {
    cluster();
    for (int job = 1; job <= 3; job++) {
      assertThat(rig.lsf.status("n1")).isEqualTo("ok");
      Sample start = n1.start(job);
      rig.pass(10);
      rig.poll(start, n1.raise("symbol_error", 40).end(job));
    }
    assertThat(rig.lsf.comment("n1"))
        .isEqualTo("bhealth - mlx5_0/1 symbol_error 120 in 30 min - jobs 1 2 3");
  }

  @Test
  void oldEvidenceClosesNothing() throws Exception {
    cluster();
    Sample late = n1.raise("symbol_error", 500).sample();
    rig.pass(60);
    rig.poll(late);
    assertThat(rig.actions()).isEmpty();
  }

  @Test
  void theOdometerMakesUpForALostRecord() throws Exception {
    cluster();
    n1.raise("symbol_error", 500).sample();
    rig.pass(10);
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aLateRecordDoesNotOutrankTheNewestLinkState() throws Exception {
    cluster();
    Sample down = n1.link(DOWN).sample();
    rig.pass(1);
    rig.poll(n1.link(FULL).sample());
    rig.poll(down);
    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 180})
  void anOpeningSpendsEarlierRisesWhateverTheHostsClockSays(int minutesAhead) throws Exception {
    cluster();
    rig.poll(n1.clockAhead(Duration.ofMinutes(minutesAhead)).raise("symbol_error", 500).sample());
    rig.pass(1);
    Sample heldUp = n1.raise("symbol_error", 500).sample();
    rig.pass(1);
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.pass(2);
    rig.poll(heldUp, n1.raise("symbol_error", 119).sample());
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");

    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 1).sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1", "close n1");
  }

  @Test
  void aLinkFaultThatAPersonOpenedIsSpentForADay() throws Exception {
    cluster();
    rig.poll(n1.link(HALF).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.pass(24 * 60 - 1);
    rig.poll(n1.sample());
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
    assertThat(rig.closable()).containsExactlyInAnyOrder("n2", "n3", "n4");

    rig.pass(1);
    rig.poll(n1.sample());
    assertThat(rig.lsf.status("n1")).isEqualTo("closed_Adm");
  }

  @Test
  void aSpentLinkFaultCountsAgainWhenTheLinkChanges() throws Exception {
    cluster();
    rig.poll(n1.link(HALF).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    rig.pass(1);
    rig.poll(n1.link(Link.UNKNOWN).sample());
    rig.pass(1);
    rig.poll(n1.link(HALF).sample());
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");

    rig.pass(1);
    rig.poll(n1.link(DOWN).sample());
    assertThat(rig.lsf.status("n1")).isEqualTo("closed_Adm");
  }

  @Test
  void aHostReopensTenMinutesAfterItsLinksAreBack() throws Exception {
    cluster();
    rig.poll(n1.link(DOWN).raise("link_downed", 1).sample());
    rig.pass(3);
    rig.poll(n1.link(FULL).sample());
    rig.pass(9);
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("close n1");

    rig.pass(1);
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
  }

  @Test
  void aHostClosedForMoreThanADownLinkStaysClosed() throws Exception {
    cluster();
    rig.poll(n1.link(DOWN).sample());
    rig.pass(1);
    rig.poll(n1.link(FULL).raise("symbol_error", 500).sample());
    rig.pass(120);
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aClosureThatAPersonTookOverIsNeverOpened() throws Exception {
    cluster();
    rig.poll(n1.link(DOWN).sample());
    rig.lsf.closeByAdministrator("n1", "memory test");
    rig.poll(n1.link(FULL).sample());
    rig.pass(30);
    rig.poll(n1.sample());
    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(rig.lsf.status("n1")).isEqualTo("closed_Adm");
  }

  @Test
  void unavailHidesTheTruthAndChangesNothing() throws Exception {
    cluster();
    rig.lsf.setStatus("n1", "unavail");
    rig.poll(n1.link(HALF).sample());
    assertThat(rig.actions()).isEmpty();

    rig.lsf.setStatus("n1", "ok");
    rig.poll();
    rig.lsf.setStatus("n1", "unreach");
    rig.poll();
    rig.lsf.setStatus("n1", "ok");
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void theCapClosesTheWorstAndHoldsTheRestOnce() throws Exception {
    cluster();
    rig.poll(rig.host("n2").sample(), rig.host("n3").sample());
    rig.pass(1);
    rig.poll(
        n1.raise("symbol_error", 200).sample(),
        rig.host("n2").raise("symbol_error", 900).sample(),
        rig.host("n3").link(DOWN).sample());
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n3", "close n2", "hold n1");
    assertThat(rig.closable()).isEmpty();

    rig.lsf.openByAdministrator("n2");
    rig.poll();
    assertThat(rig.actions()).endsWith("open n2", "close n1");
  }

  @Test
  void aDisklessHostIsHeldToItsHistoryUntilTheChangeIsAccepted() throws Exception {
    cluster(Dialect.IBM, "mode: observe");
    rig.pass(10);
    rig.poll(n1.rebootDiskless().link(HALF).sample());
    rig.poll(n1.sample());
    assertThat(rig.actions()).containsExactly("would-close n1");

    rig.poll(n1.accept());
    List<Finding> findings =
        rig.store.read(
            tables ->
                Judges.ofHosts(rig.config)
                    .judge(
                        tables.hostEvidence(tables.hosts().find("n1").orElseThrow()),
                        rig.clock.instant())
                    .findings());
    assertThat(findings).isEmpty();
    assertThat(rig.commands("badmin")).isEmpty();
  }

  @Test
  void theEndOfAnExemptionSpendsItsRises() throws Exception {
    cluster();
    Instant now = rig.clock.instant();
    rig.store.update(
        tables ->
            tables
                .exemptions()
                .add(
                    new Exemption(
                        new HostGlob("N[12]"),
                        now,
                        now.plusSeconds(600),
                        "recabling",
                        "lsfadmin")));
    rig.poll(n1.raise("symbol_error", 500).sample());
    assertThat(rig.closable()).containsExactlyInAnyOrder("n3", "n4");

    rig.pass(10);
    rig.poll(n1.sample());
    assertThat(rig.actions()).isEmpty();
    assertThat(rig.closable()).contains("n1");
  }

  @Test
  void aGroupsNameIsNeverClosed() throws Exception {
    cluster();
    rig.lsf.addGroup("rack1", true, List.of("n2", "n3"));
    rig.lsf.useOldFixPack();
    rig.poll(rig.host("rack1").sample(), rig.host("all").sample());
    rig.pass(1);
    rig.poll(rig.host("rack1").link(DOWN).sample(), rig.host("all").link(DOWN).sample());
    assertThat(rig.commands("badmin")).isEmpty();
  }

  @Test
  void aHostIsClosedUnderLsfsNameForIt() throws Exception {
    cluster();
    ScriptedHost qualified = rig.host("N2.cluster.example");
    rig.poll(qualified.sample());
    rig.poll(qualified.link(DOWN).sample());
    assertThat(rig.lsf.status("n2")).isEqualTo("closed_Adm");
  }

  @Test
  void withoutPermissionNothingIsRecordedAndNoHostRefuses() throws Exception {
    cluster();
    rig.lsf.denyAdministrator();
    assertThat(rig.poll(n1.link(DOWN).sample())).isFalse();
    assertThat(rig.actions()).isEmpty();
    assertThat(rig.closable()).isEmpty();
  }

  @Test
  void aCloseThatFailedIsTriedAgain() throws Exception {
    cluster();
    rig.lsf.fail("badmin");
    assertThat(rig.poll(n1.link(DOWN).sample())).isFalse();
    assertThat(rig.actions()).isEmpty();
    assertThat(rig.closable()).containsExactlyInAnyOrder("n2", "n3", "n4");

    rig.lsf.restore("badmin");
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void aCloseWhoseAnswerWasLostIsNotRepeated() throws Exception {
    cluster();
    rig.poll(losingTheAnswer(), n1.link(DOWN).sample());
    rig.poll();
    assertThat(rig.commands("badmin hclose")).hasSize(1);
    assertThat(rig.actions()).containsExactly("close n1");
  }

  @Test
  void anOpeningOfAnUnconfirmedCloseIsRespected() throws Exception {
    cluster();
    rig.poll(losingTheAnswer(), n1.link(DOWN).sample());
    rig.lsf.openByAdministrator("n1");
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
  }

  private Lsf losingTheAnswer() throws LsfException {
    Lsf real = new LsfCommands(rig.config.lsf(), new ProcessRunner());
    Lsf lossy = mock(Lsf.class, delegatesTo(real));
    doAnswer(
            call -> {
              real.close(call.getArgument(0), call.getArgument(1));
              throw new LsfException("no answer in 30 s");
            })
        .when(lossy)
        .close(anyString(), anyString());
    return lossy;
  }
}
