package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Policy;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.model.Sample;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.Spool;
import io.bhealth.store.HostRow;
import io.bhealth.testing.Integration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing while commands fail on some hosts, people step in, and the policy changes. */
@Integration
class EnforcingTest {
  @TempDir Path dir;
  private final Set<String> refusing = new HashSet<>();
  private final List<String> tried = new ArrayList<>();
  private Duration refusalTakes = Duration.ZERO;
  private Runnable onDetails = () -> {};
  private PollerRig rig;
  private Lsf lsf;
  private Poller poller;

  private void cluster(String yaml) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 6, yaml);
    ProcessRunner runner = new ProcessRunner();
    Lsf real = new LsfCommands(rig.config.lsf(), runner);
    lsf = mock(Lsf.class, delegatesTo(real));
    doAnswer(
            call -> {
              String host = call.getArgument(0);
              tried.add(host);
              if (refusing.contains(host)) {
                rig.clock.advance(refusalTakes);
                throw new LsfException("badmin hclose failed");
              }
              real.close(host, call.getArgument(1));
              return null;
            })
        .when(lsf)
        .close(anyString(), anyString());
    doAnswer(
            call -> {
              onDetails.run();
              return real.details(call.getArgument(0));
            })
        .when(lsf)
        .details(any());
    poller =
        new Poller(
            () -> rig.config,
            rig.store,
            rig.spool,
            null,
            lsf,
            config -> new Notifier(config.notifications(), runner),
            runner,
            rig.clock);
    rig.poll(
        IntStream.rangeClosed(1, 6)
            .mapToObj(i -> rig.host("n" + i).sample())
            .toArray(Sample[]::new));
    rig.pass(1);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"enforce", "observe"})
  void aHostThatAnAdministratorClosesIsNoLongerHeld(String mode) throws Exception {
    cluster("mode: " + mode);
    breakLinks("n1", "n2");
    poller.takeTurn();
    assertThat(metric("bhealth_held_hosts")).isEqualTo(1);

    rig.lsf.closeByAdministrator("n2", "recabling");
    poller.takeTurn();
    assertThat(metric("bhealth_held_hosts")).isZero();

    rig.lsf.closeByAdministrator("n1", "recabling");
    poller.takeTurn();
    assertThat(metric("bhealth_would_close_hosts")).isZero();
    assertThat(rig.store.<List<HostRow>>read(tables -> tables.hosts().all()))
        .allMatch(host -> host.standing().episode() == null);
  }

  @Test
  void hostsThatCannotBeClosedCostOnlyThemselvesTheNotice() throws Exception {
    cluster("closing: {max_hosts: 1}");
    refusing.addAll(List.of("n1", "n2", "n3", "n4"));
    countErrors("n1", "n2", "n3", "n4");

    assertThat(poller.takeTurn()).isFalse();
    assertThat(rig.closable()).containsExactly("n5", "n6");
    assertThat(rig.actions()).isEmpty();

    poller.takeTurn();
    poller.takeTurn();
    assertThat(tried.subList(4, 10)).containsExactly("n1", "n2", "n3", "n4", "n1", "n2");
    assertThat(rig.closable()).containsExactly("n5", "n6");
  }

  @Test
  void evenASingleTurnGetsPastThemWithACapOfOne() throws Exception {
    cluster("closing: {max_hosts: 1}");
    refusing.addAll(List.of("n1", "n2", "n3", "n4"));
    countErrors("n1", "n2", "n3", "n4", "n5", "n6");

    rig.poll(lsf);

    assertThat(rig.actions()).containsExactly("close n5", "hold n6");
  }

  @Test
  void aCommandThatTimedOutKeepsItsRoomForOneRoundOnly() throws Exception {
    cluster("closing: {max_hosts: 1}");
    refusing.add("n1");
    refusalTakes = rig.config.lsf().timeout();
    breakLinks("n1", "n2");

    poller.takeTurn();
    assertThat(tried).containsExactly("n1");
    assertThat(rig.closable()).containsExactly("n2", "n3", "n4", "n5", "n6");

    poller.takeTurn();
    assertThat(rig.actions()).containsExactly("close n2", "hold n1");
  }

  @Test
  void hungCommandsCostARoundTwoTimeoutsAndStarveNobody() throws Exception {
    cluster("closing: {max_share: 100%}");
    refusing.addAll(List.of("n1", "n2", "n3"));
    refusalTakes = rig.config.lsf().timeout();
    breakLinks("n1", "n2", "n3", "n4");

    poller.takeTurn();
    assertThat(tried).containsExactly("n1", "n2");

    poller.takeTurn();
    assertThat(rig.actions()).containsExactly("close n4");
  }

  @Test
  void aSwitchToObserveStopsARoundBeforeItsNextCommand() throws Exception {
    cluster("closing: {max_share: 100%}");
    Config observing = changed("mode: observe\nlimits: {symbol_error: {fail: 500}}");
    onDetails = () -> rig.config = tried.isEmpty() ? rig.config : observing;
    breakLinks("n1", "n2", "n3");

    poller.takeTurn();
    assertThat(tried).containsExactly("n1");
    assertThat(rig.closable()).isEmpty();
    assertThat(rig.spool.readNotice().orElseThrow().policy())
        .isEqualTo(Policy.gateHashOf(observing));

    poller.takeTurn();
    assertThat(rig.actions()).containsExactly("close n1", "would-close n2", "would-close n3");
  }

  @Test
  void newLimitsApplyToStoredEvidenceAndThePollerForgetsNothing() throws Exception {
    cluster("closing: {max_share: 100%}");
    refusing.add("n1");
    breakLinks("n1");
    deliver(rig.host("n2").raise("symbol_error", 50).sample());
    poller.takeTurn();

    rig.config = changed("limits: {symbol_error: {fail: 40}}");
    poller.takeTurn();

    assertThat(tried).containsExactly("n1", "n2", "n1");
    assertThat(rig.actions()).containsExactly("close n2");
  }

  private Config changed(String yaml) throws Exception {
    Path file = dir.resolve("bhealth.yaml");
    return ConfigFile.read(Files.writeString(file, Files.readString(file) + "\n" + yaml));
  }

  private void breakLinks(String... hosts) throws IOException {
    for (String host : hosts) {
      deliver(rig.host(host).link(DOWN).sample());
    }
  }

  /** So many dead links at once would be an incident. */
  private void countErrors(String... hosts) throws IOException {
    for (String host : hosts) {
      deliver(rig.host(host).raise("symbol_error", 500).sample());
    }
  }

  private void deliver(Sample sample) throws IOException {
    rig.spool.deliver(Spool.fileName(sample), rig.spool.seal(sample));
  }

  private double metric(String name) {
    CommandTimes commands = new CommandTimes(new ProcessRunner(), rig.clock);
    return new OwnMetrics(rig.config, rig.store, rig.spool, commands, rig.clock)
        .collect().stream()
            .filter(point -> point.metric().prometheus().equals(name))
            .findAny()
            .orElseThrow()
            .value();
  }
}
