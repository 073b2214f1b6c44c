package io.bhealth.host;

import static io.bhealth.host.TestHost.delta;
import static io.bhealth.host.TestHost.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.exec.Outcome;
import io.bhealth.model.Caller;
import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.JobId;
import io.bhealth.model.Link;
import io.bhealth.model.Moment;
import io.bhealth.model.PortSample;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
  private TestHost host;
  private SimPort port;

  @BeforeEach
  void createHost(@TempDir Path directory) throws IOException {
    host = new TestHost(directory, 2);
    port = host.sim.port(0);
  }

  @Test
  void aJobGetsItsOwnRiseWithWindowAndLoad() throws IOException {
    port.raise("symbol_error", 40_000);
    assertThat(host.start(4711).sample().rises()).isEmpty();
    host.sim.advance(Duration.ofMinutes(15), 0.5);
    port.raise("symbol_error", 500).raise("port_xmit_wait", 99);
    host.end(4711);

    Sample end = host.records().get(1);
    assertThat(delta(end, 0, "symbol_error")).isEqualTo(Delta.of(500, false));
    assertThat(delta(end, 1, "symbol_error")).isEqualTo(Delta.of(0, false));
    assertThat(window(end).length()).hasMinutes(15);
    assertThat(window(end).ports().get(0).traffic().xmitBytes().amount())
        .isEqualTo(4 * port.read("port_xmit_data"));
    assertThat(end.rises())
        .extracting(Rise::counter, Rise::amount, Rise::load, Rise::runs)
        .containsExactly(tuple("symbol_error", 500L, 0.5, List.of(end.event().run())));
    assertThat(host.resets)
        .containsExactly(List.of("-R", "-C", "mlx5_0", "-P", "1", "16", "1", "0x10fff"));
    assertThat(host.warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "job-start, symbol_error, 1, 0, 1",
    "job-start, port_xmit_wait, 1000, 0, 0",
    "job-start, port_xmit_wait, 2147483648, 1, 1",
    "near-limit, symbol_error, 32767, 0, 0",
    "near-limit, symbol_error, 32768, 1, 1",
    "near-limit, local_link_integrity_errors, 8, 1, 1",
    "never, symbol_error, 65535, 0, 0"
  })
  void resetsOnlyWhatThePolicyAsks(
      String policy, String counter, long value, int byTimer, int byStart) throws IOException {
    host.configure("deadline: 50s, reset: " + policy, "");
    port.raise(counter, value);
    host.tick();
    assertThat(host.resets).hasSize(byTimer);
    host.start(1);
    assertThat(host.resets).hasSize(byStart);
  }

  @Test
  void aFullWaitCounterIsClearedAloneAndLeavesEveryRiseExact() throws IOException {
    host.configure("deadline: 50s, reset: near-limit", "");
    port.raise("symbol_error", 100);
    host.start(1);
    port.raise("symbol_error", 7).raise("port_xmit_wait", 3_000_000_000L);
    host.tick();
    port.raise("symbol_error", 2).raise("port_xmit_wait", 5);

    Sample end = host.end(1).sample();

    assertThat(host.resets).singleElement().satisfies(call -> assertThat(call).endsWith("0x10000"));
    assertThat(port.read("symbol_error")).isEqualTo(109);
    assertThat(delta(end, 0, "symbol_error")).isEqualTo(Delta.of(9, false));
    assertThat(delta(end, 0, "port_xmit_wait")).isEqualTo(Delta.of(3_000_000_005L, false));
  }

  @Test
  void aPinnedCounterIsMeasuredOnceResetAndUnknownOtherwise() throws IOException {
    port.raise("symbol_error", 65_535);
    host.sim.port(1).raise("symbol_error", 65_535);
    Files.writeString(host.sim.port(1).directory().resolve("link_layer"), "Ethernet\n");
    host.start(1);
    port.raise("symbol_error", 7);

    Sample end = host.end(1).sample();

    assertThat(delta(end, 0, "symbol_error")).isEqualTo(Delta.of(7, false));
    assertThat(delta(end, 1, "symbol_error")).isEqualTo(Delta.UNKNOWN);
  }

  @Test
  void aFailedResetLeavesPlainDeltas() throws IOException {
    host.perfquery = command -> new Outcome.Exited(255, "", "iberror: failed");
    port.raise("symbol_error", 100);
    host.start(1);
    port.raise("symbol_error", 7);

    assertThat(delta(host.end(1).sample(), 0, "symbol_error")).isEqualTo(Delta.of(7, false));
    assertThat(host.warnings)
        .containsExactly("mlx5_0/1 was not reset: perfquery: exit 255: iberror: failed");
  }

  @Test
  void errorsDuringTheResetAreNotTheStartingJobs() throws IOException {
    host.start(1);
    port.raise("symbol_error", 100);
    host.perfquery =
        command -> {
          Outcome outcome = host.reset(command);
          port.raise("symbol_error", 2);
          return outcome;
        };
    host.start(2);
    port.raise("symbol_error", 5);

    assertThat(delta(host.end(2).sample(), 0, "symbol_error")).isEqualTo(Delta.of(5, false));
    Sample first = host.end(1).sample();
    assertThat(delta(first, 0, "symbol_error")).isEqualTo(Delta.of(107, false));
    assertThat(window(first).ports().get(0).sharedErrors()).isEqualTo(Map.of("symbol_error", 5L));
    assertThat(window(first).sharedWith()).map(run -> run.job().id()).containsExactly(2L);
  }

  @Test
  void theSampleAfterAKilledResetIsDelivered() throws IOException {
    host.tick();
    port.raise("symbol_error", 200);
    host.perfquery =
        command -> {
          host.reset(command);
          throw new IllegalStateException("killed");
        };
    assertThatThrownBy(() -> host.start(1)).hasRootCauseMessage("killed");

    assertThat(host.tick().recorded()).isTrue();

    assertThat(host.records().get(1).ports().get(0).odometer())
        .containsEntry("symbol_error", new Count(200, 1, Count.Status.LIVE));
  }

  @Test
  void theTimerDeliversOnlyNewsAndHeartbeats() throws IOException {
    assertThat(host.tick().recorded()).isTrue();
    for (int minute = 1; minute < 10; minute++) {
      port.raise("port_xmit_data", 1000).raise("port_xmit_wait", 5);
      assertThat(host.tick().recorded()).isFalse();
    }
    assertThat(host.tick().recorded()).isTrue();
    port.raise("symbol_error", 1);
    assertThat(host.tick().recorded()).isTrue();
    port.link(200, 2);
    assertThat(host.tick().recorded()).isTrue();
    assertThat(host.tick().recorded()).isFalse();
    assertThat(host.take(new Occasion.Report()).recorded()).isTrue();

    assertThat(host.records()).map(Sample::sequence).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void aRebootStartsAnEpochAndKeepsSequenceAndBestLinks() throws IOException {
    Sample before = host.start(1).sample();
    host.sim.reboot();
    port.link(200, 2).raise("symbol_error", 3000);

    Sample after = host.tick().sample();

    assertThat(after.epoch().stateId()).isEqualTo(before.epoch().stateId());
    assertThat(after.epoch().number()).isEqualTo(2);
    assertThat(after.sequence()).isEqualTo(2);
    assertThat(after.rises()).isEmpty();
    assertThat(after.statuses().get(0).expected().rateGbps()).isEqualTo(400);
    assertThat(window(host.end(1).sample())).isNull();
  }

  @Test
  void acceptForgetsTheBestLinksAndMissingPorts() throws IOException {
    host.tick();
    port.link(200, 2);
    host.sim.port(1).remove();
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.FAIL);

    Sample accepted = host.take(new Occasion.Accept()).sample();

    assertThat(accepted.acceptedAt()).isEqualTo(host.sim.now());
    assertThat(accepted.statuses())
        .map(status -> status.expected().rateGbps())
        .containsExactly(200.0);
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.OK);
  }

  @Test
  void aMissingPortKeepsItsTotalsAndItsNextRiseSpansTheGap() throws IOException {
    host.start(1);
    port.raise("symbol_error", 5);
    Moment lastRead = host.tick().sample().at();
    port.remove();
    PortSample missing = host.tick().sample().ports().get(0);
    host.start(2);
    port.raise("symbol_error", 3).plugIn();

    Rise rise = host.tick().sample().rises().get(0);

    assertThat(missing.status().link()).isEqualTo(Link.MISSING);
    assertThat(missing.odometer())
        .containsEntry("symbol_error", new Count(5, 0, Count.Status.UNREADABLE));
    assertThat(rise.amount()).isEqualTo(3);
    assertThat(rise.from()).isEqualTo(lastRead);
    assertThat(rise.runs()).map(run -> run.job().id()).containsExactly(1L);
    assertThat(delta(host.end(2).sample(), 0, "symbol_error")).isEqualTo(Delta.UNKNOWN);
  }

  @Test
  void anAdapterThatDoesNotListItsPortsIsUnknownAndNotMissing() throws IOException {
    host.tick();
    Path ports = port.directory().getParent();
    Files.move(ports, ports.resolveSibling("hidden"));

    assertThat(host.tick().sample().statuses().get(0).link()).isEqualTo(Link.UNKNOWN);
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.UNKNOWN);
  }

  @Test
  void runsAreMatchedByCallerSupersededCappedAndExpired() throws IOException {
    host.configure("deadline: 50s, max_runs_per_user: 2, run_expiry: 1h", "");
    Caller user = new Caller("user1", false);
    host.start(1);
    assertThat(window(host.take(new Occasion.JobEnd(new JobId(1, 0), user)).sample())).isNull();
    assertThat(host.start(1).sample().openRuns()).map(RunRef::sequence).containsExactly(3L);
    for (int index = 1; index <= 3; index++) {
      host.take(new Occasion.JobStart(new JobId(9, index), user));
    }
    assertThat(host.tick().sample().openRuns())
        .map(run -> run.job().toString())
        .containsExactly("1", "9[2]", "9[3]");
    host.sim.advance(Duration.ofHours(1));
    assertThat(host.tick().sample().openRuns()).isEmpty();
  }

  @Test
  void recordsWaitInABoundedOutbox() throws IOException {
    host.configure("deadline: 50s, max_outbox: 2", "");
    host.unmountSpool();
    for (int job = 1; job <= 3; job++) {
      assertThat(host.start(job).delivered()).isFalse();
    }
    host.mountSpool();

    assertThat(host.tick().delivered()).isTrue();

    assertThat(host.records()).map(Sample::sequence).containsExactly(2L, 3L);
    assertThat(host.warnings).contains("the outbox is full: dropped the oldest 1 record");
    assertThat(host.file("state/outbox")).isEmptyDirectory();
  }

  @Test
  void aRecordThatTheSpoolWillNotTakeHoldsUpNoOther() throws IOException {
    String prefix = "spool/n01_" + host.tick().sample().epoch().stateId() + "_00000000000";
    Files.createDirectory(host.file(prefix + "2.rec"));
    host.start(1);

    assertThat(host.end(1).delivered()).isFalse();

    assertThat(host.file(prefix + "3.rec")).isRegularFile();
    Files.delete(host.file(prefix + "2.rec"));
    assertThat(host.tick().delivered()).isTrue();
    assertThat(host.records()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"format\": 1", "{\"format\": 1}", "{\"format\": 2}"})
  void anUnusableStateIsKeptAndANewOneBegun(String content) throws IOException {
    String oldId = host.tick().sample().epoch().stateId();
    Files.writeString(host.file("state/state.json"), content);
    port.raise("symbol_error", 900);

    Sampled next = host.tick();

    assertThat(next.recorded()).isTrue();
    assertThat(next.sample().epoch().stateId()).isNotEqualTo(oldId);
    assertThat(next.sample().rises()).isEmpty();
    assertThat(host.file("state/state.json.unusable")).hasContent(content);
  }

  @Test
  void aStateClonedFromAnotherHostIsNotUsed() throws IOException {
    String oldId = host.tick().sample().epoch().stateId();
    Files.writeString(host.file("proc/sys/kernel/hostname"), "n02\n");
    host.sim.port(1).remove();

    Sample clone = host.tick().sample();

    assertThat(clone.epoch().stateId()).isNotEqualTo(oldId);
    assertThat(clone.ports()).hasSize(1);
  }

  @Test
  void checkJudgesNoTotalsAndWritesNothing() throws IOException {
    port.raise("symbol_error", 60_000);
    host.sim.port(1).down();
    assertThat(Check.of(host.config()).result()).isEqualTo(Check.Result.OK);

    port.raise("symbol_error", 60_000);
    assertThat(Check.of(host.config()).findings())
        .map(Finding::kind)
        .containsExactly(FindingKind.UNMEASURED);
    assertThat(host.file("state")).doesNotExist();
  }
}
