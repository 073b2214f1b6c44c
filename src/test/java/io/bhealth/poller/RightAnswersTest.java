package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.judge.Dispatch;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.report.timeline.Timeline;
import io.bhealth.report.timeline.TimelineQuery;
import io.bhealth.testing.Integration;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** From sysfs to the first sentence, which is the same in the text, in JSON and on the page. */
@Integration
class RightAnswersTest extends OnSimulatedHosts {
  @Test
  void aHostWithoutHooksIsJudgedByItsOwnSamples() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(2, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(5, 0.4);
    port("n2", 0).raise("symbol_error", 5000);
    minutes(5, 0.4);
    assertThat(answer("7"))
        .startsWith(
            "Yes: so far job 7 met physical errors on n2 mlx5_0/1 (symbol_error 5000 in 60 s");

    end(7, 0, "n1");
    minutes(1, 0);
    assertThat(answer("7")).startsWith("Yes: job 7 met physical errors on n2 mlx5_0/1");
    assertThat(text("job 7"))
        .contains(
            "counted between the host's samples during the job",
            "bhealth closed n2",
            "Sampled n2: hooks did not record");
    Dispatch run = rig.job(7).get(0);
    Timeline chart = rig.store.read(tables -> TimelineQuery.of(tables, run));
    assertThat(
            chart.errors().values().stream()
                .flatMap(List::stream)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .sum())
        .isCloseTo(5000, Offset.offset(1.0));
    assertThat(rig.json("jobs --host n2").findValuesAsText("job_id")).containsExactly("7");
  }

  @Test
  void itsErrorsBeforeAndAfterTheJobAreNotTheJobsAndItsNextSampleIsAwaited() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    port("n2", 0).raise("symbol_error", 100);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(3, 0.4);
    end(7, 0, "n1");
    assertThat(answer("7"))
        .isEqualTo(
            "Not yet known: job 7 showed no fault, but no sample has come from n2 since it ended.");

    minutes(1, 0);
    assertThat(answer("7")).as("once its traffic has fallen").startsWith("No:");
    port("n2", 0).raise("symbol_error", 5000);
    minutes(1, 0);
    assertThat(answer("7"))
        .isEqualTo(
            "No: job 7 met no fault on 2 hosts in 3 min at up to 40% load. For n2 that rests on the host's own samples, not on hooks.");
  }

  @Test
  void errorsInAStepAcrossTheJobsEndArePossiblyItsOwn() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(3, 0.4);
    pass(Duration.ofSeconds(20), 0.4);
    end(7, 0, "n1");
    port("n2", 0).raise("symbol_error", 5000);
    minutes(1, 0);
    assertThat(answer("7")).startsWith("Possibly: job 7 met physical errors on n2");
    assertThat(text("job 7")).contains("not surely during the job");
  }

  @Test
  void aJobWithoutHooksSharesItsHost() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    start(8, "n2");
    minutes(2, 0.4);
    port("n2", 0).raise("symbol_error", 500);
    minutes(2, 0.4);
    end(8, 0, "n2");
    end(7, 0, "n1");
    minutes(1, 0);
    rig.poll();

    assertThat(rig.json("job 8").at("/findings/0/attribution").asText()).isEqualTo("shared");
    assertThat(rig.json("job 8").at("/hosts/0/shared_with").toString()).isEqualTo("[\"7\"]");
    assertThat(rig.json("job 7").at("/hosts/1/shared_with").toString()).isEqualTo("[\"8\"]");
    assertThat(answer("7")).startsWith("Yes:");
    assertThat(answer("8")).as("all of that traffic may have been job 7's").startsWith("Possibly:");
  }

  @Test
  void aLostPreExecIsMadeUpForBySamples() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(2, 0.4);
    port("n2", 0).raise("symbol_error", 500);
    minutes(2, 0.4);
    end(7, 0, "n1", "n2");
    assertThat(answer("7")).startsWith("Yes: job 7 met physical errors on n2");
    assertThat(rig.json("job 7").at("/hosts/1/state").asText()).isEqualTo("no-start");
  }

  @Test
  void aRunWhosePostExecWasLostEndsWhenLsfSaysAndSharesNothingAfterwards() throws Exception {
    cluster(Dialect.IBM, 1, 1);
    minutes(1, 0);
    start(7, "n1");
    minutes(4, 0.4);
    rig.lsf.finish(id(7));
    Lsf timed =
        Mockito.mock(
            Lsf.class,
            AdditionalAnswers.delegatesTo(new LsfCommands(rig.config.lsf(), new ProcessRunner())));
    Mockito.doReturn(
            List.of(
                new LsfJob(id(7), "alice", "normal", "mpi", "DONE", Map.of("n1", 1))
                    .withLength(Duration.ofMinutes(4))))
        .when(timed)
        .pastJobs(Set.of(7L));
    pass(Duration.ofMinutes(1), 0);
    take("n1", new Occasion.Report());
    rig.poll(timed);
    assertThat(answer("7")).startsWith("No: job 7 met no fault on 1 host in 4 min");

    pass(Duration.ofDays(3), 0);
    start(8, "n1");
    minutes(1, 0.4);
    port("n1", 0).raise("symbol_error", 500);
    minutes(1, 0.4);
    end(8, 0, "n1");
    assertThat(answer("7")).startsWith("No:");
    assertThat(rig.json("job 8").at("/findings/0/attribution").asText()).isEqualTo("exclusive");
    assertThat(rig.lsf.comment("n1")).endsWith("- job 8");
  }

  @Test
  void thereIsNoNoBeforeLsfHasNamedTheHosts() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    rig.lsf.fail("bjobs");
    preExec(7, "n1");
    pass(Duration.ofMinutes(1), 0.4);
    end(7, 0, "n1");
    assertThat(answer("7"))
        .isEqualTo(
            "Not yet known: job 7 showed no fault on the 1 host that reported, but LSF has not named its hosts yet.");

    rig.lsf.restore("bjobs");
    rig.poll();
    assertThat(answer("7"))
        .isEqualTo("Unknown: job 7 showed no fault, but was not fully measured on n2 (no record).");
  }

  @Test
  void aServiceAsksAboutANewJobWithinSecondsAndAboutNoOther() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    JobQuestions questions =
        new JobQuestions(
            new LsfCommands(rig.config.lsf(), new ProcessRunner()),
            rig.store,
            Duration.ofMinutes(1),
            rig.clock);
    start(7, "n1");
    questions.ask(true);
    pass(Duration.ofSeconds(5), 0);
    assertThat(questions.isDue()).isFalse();

    rig.lsf.run(id(8), "alice", "normal", "mpi", List.of("n2"));
    take("n2", new Occasion.JobStart(id(8), ROOT, null));
    rig.ingest(false);
    assertThat(questions.isDue()).isTrue();
    questions.ask(true);
    assertThat(rig.commands("bjobs")).last().asString().endsWith("-json 8");
    pass(Duration.ofSeconds(5), 0);
    assertThat(questions.isDue()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 180})
  void anEarlierRunsFaultIsTheJobsAnswerAndIsListed(int minutesPending) throws Exception {
    cluster(Dialect.LAVA, 3, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(2, 0.4);
    port("n2", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    take("n1", new Occasion.JobEnd(id(7), ROOT));
    rig.lsf.requeue(id(7));
    minutes(1, 0);
    pass(Duration.ofMinutes(minutesPending), 0);
    minutes(1, 0);
    rig.lsf.run(id(7), List.of("n1", "n3"));
    preExec(7, "n1");
    minutes(3, 0.4);
    end(7, 0, "n1");
    minutes(10, 0);

    assertThat(answer("7"))
        .startsWith("Yes, in an earlier run: job 7 met physical errors on n2 mlx5_0/1")
        .endsWith("`--run 2` shows that one; the latest ended with the verdict clean.");
    assertThat(answer("7 --run 2")).startsWith("Yes: job 7 met physical errors on n2");
    assertThat(rig.text("job 7 --run 3", 1)).contains("job 7 has only 2 runs");
    assertThat(text("jobs --verdict errors"))
        .contains("errors earlier run (--run 2): n2 mlx5_0/1 symbol_error 900");
    assertThat(rig.json("jobs --verdict clean")).isEmpty();
    assertThat(rig.json("job 7").at("/advice/0/text").asText())
        .contains("the cable of n2 mlx5_0/1");
  }

  @ParameterizedTest
  @CsvSource({"true, n3 n1", "false, n3 n1", "true, n3", "false, n3"})
  void aTryThatLostItsPostExecIsNotTakenForTheNext(boolean seenWaiting, String next)
      throws Exception {
    cluster(Dialect.LAVA, 3, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(2, 0.4);
    port("n2", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    rig.lsf.requeue(id(7));
    if (seenWaiting) {
      minutes(1, 0);
    }
    pass(Duration.ofMinutes(1), 0);
    rig.lsf.run(id(7), List.of(next.split(" ")));
    preExec(7, "n3");
    minutes(3, 0.4);
    end(7, 0, "n3");
    minutes(10, 0);

    assertThat(answer("7"))
        .startsWith("Yes, in an earlier run: job 7 met physical errors on n2 mlx5_0/1")
        .endsWith("the latest ended with the verdict clean.");
    assertThat(text("job 7")).contains("(3 min) on " + next.split(" ").length + " host");
  }

  @Test
  void aTryThatLostItsPostExecIsNotTakenForTheSecondOfThree() throws Exception {
    cluster(Dialect.LAVA, 4, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(2, 0.4);
    rig.lsf.requeue(id(7));
    minutes(1, 0);
    rig.lsf.run(id(7), List.of("n3", "n4"));
    preExec(7, "n3");
    minutes(1, 0.4);
    port("n4", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    take("n3", new Occasion.JobEnd(id(7), ROOT));
    rig.lsf.requeue(id(7));
    minutes(1, 0);
    rig.lsf.run(id(7), List.of("n2", "n3"));
    preExec(7, "n2");
    minutes(2, 0.4);
    end(7, 0, "n2");
    minutes(10, 0);

    assertThat(rig.json("job 7").get("earlier_runs")).hasSize(2);
    assertThat(answer("7 --run 2")).startsWith("Yes: job 7 met physical errors on n4");
  }

  @Test
  void aTryThatLostItsPostExecStaysApartThoughThePollersClockIsAhead() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    rig.clock.advance(Duration.ofMinutes(15));
    start(7, "n1", "n2");
    minutes(2, 0.4);
    take("n1", new Occasion.JobEnd(id(7), ROOT));
    rig.lsf.requeue(id(7));
    minutes(1, 0);
    rig.lsf.run(id(7), List.of("n1", "n3"));
    preExec(7, "n1", "n3");
    minutes(2, 0.4);
    port("n2", 0).raise("symbol_error", 900);
    minutes(1, 0.4);
    end(7, 0, "n1", "n3");

    assertThat(answer("7")).startsWith("No: job 7 met no fault on 2 hosts in 3 min");
  }

  @Test
  void aJobThatHadExitedAndRunsAgainFromTheSameFirstHostHasLeftItsOtherHosts() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    start(7, "n1", "n2");
    minutes(2, 0.4);
    end(7, 1, "n1");
    minutes(1, 0);
    rig.lsf.run(id(7), List.of("n1", "n3"));
    preExec(7, "n1", "n3");
    minutes(1, 0.4);
    port("n2", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    end(7, 0, "n1", "n3");

    assertThat(answer("7")).startsWith("No: job 7 met no fault on 2 hosts in 3 min");
  }

  @Test
  void twoJobsThatAreFirstJudgedTogetherShareTheirHostWithoutHooks() throws Exception {
    cluster(Dialect.LAVA, 3, 1);
    minutes(1, 0);
    rig.lsf.fail("bjobs");
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n3"));
    rig.lsf.run(id(8), "alice", "normal", "mpi", List.of("n2", "n3"));
    preExec(7, "n1");
    preExec(8, "n2");
    minutes(1, 0.4);
    port("n3", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    end(7, 0, "n1");
    end(8, 0, "n2");
    minutes(2, 0);
    rig.lsf.restore("bjobs");
    rig.poll();

    for (String job : List.of("job 7", "job 8")) {
      assertThat(rig.json(job).at("/findings/0/attribution").asText()).isEqualTo("shared");
    }
  }

  @ParameterizedTest
  @CsvSource({"n1 n2, 0, Possibly:", "n1 n2, 4, Yes:", "n1 n2 n3, 0, Yes:"})
  void aJobWhoseHostsAreAllSharedNeedsMoreThanOneOtherBusyHostOrRetries(
      String names, int retries, String word) throws Exception {
    String[] used = names.split(" ");
    cluster(Dialect.IBM, 3, 1);
    start(8, "n1", "n2", "n3");
    start(7, used);
    port("n1", 0).raise("symbol_error", 900);
    port("n2", 0).raise("req_transport_retries_exceeded", retries);
    minutes(2, 0.4);
    end(7, 1, used);

    assertThat(answer("7")).startsWith(word + " job 7 met physical errors on n1");
  }

  @ParameterizedTest
  @CsvSource({"bob, mpi", "alice, other"})
  void anIdThatAnotherOwnerOrNameTakesIsAnotherJob(String user, String name) throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1");
    port("n1", 0).raise("symbol_error", 900);
    minutes(2, 0.4);
    end(7, 0, "n1");
    minutes(5, 0);
    rig.lsf.run(id(7), user, "normal", name, List.of("n2"));
    preExec(7, "n2");
    minutes(2, 0.4);
    end(7, 0, "n2");

    assertThat(answer("7")).startsWith("No:");
    assertThat(rig.json("jobs"))
        .extracting(
            job ->
                job.get("user").asText()
                    + " "
                    + job.get("name").asText()
                    + " "
                    + job.get("outcome").asText())
        .containsExactly(user + " " + name + " clean", "alice mpi errors");
  }

  @Test
  void aRefusedJobIsListedAsRefused() throws Exception {
    cluster(Dialect.IBM, 1, 1);
    minutes(1, 0);
    port("n1", 0).link(200, 2);
    start(7, "n1");
    assertThat(answer("7")).startsWith("Refused: job 7 did not start, because of a fault on n1");
    assertThat(text("jobs --verdict refused"))
        .contains("refused n1 refused: mlx5_0/1 200 Gb/s expected 400");
    assertThat(rig.json("jobs --verdict incomplete")).isEmpty();
    assertThat(text("job 7")).doesNotContain("unmeasured");
  }

  @ParameterizedTest
  @CsvSource({"1, 4, Yes:", "0, 4, Possibly:", "1, 0, Possibly:"})
  void aDroppedLinkIsDecisiveIfTheJobFailedAsRetriesRanOut(int exit, int retries, String word)
      throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1", "n2");
    minutes(2, 0.4);
    port("n2", 0).raise("link_downed", 1);
    port("n1", 0).raise("req_transport_retries_exceeded", retries);
    minutes(1, 0.4);
    end(7, exit, "n1", "n2");
    assertThat(answer("7")).startsWith(word + " job 7 lost the link on n2 mlx5_0/1");
    assertThat(answer("7").endsWith("It also met timeouts or retries.")).isEqualTo(retries > 0);
    assertThat(rig.json("jobs").at("/0/worst_finding").asText())
        .startsWith("n2 mlx5_0/1 link_downed");
    assertThat(rig.json("job 7").at("/advice/0/text").asText())
        .endsWith("the cable of n2 mlx5_0/1.");
  }

  @Test
  void aFaultOnAPortThatTheJobDidNotUseIsTheHosts() throws Exception {
    cluster(Dialect.IBM, 3, 2);
    start(7, "n1");
    start(8, "n2", "n3");
    List.of("n1", "n2").forEach(host -> port(host, 1).raise("symbol_error", 500));
    carry(0.4, 0, "n2", "n3");
    end(7, 0, "n1");
    end(8, 0, "n2", "n3");

    String hosts =
        " It did not use %s mlx5_1/1, whose fault (symbol_error 500 in 10 min) is the host's.";
    assertThat(answer("7")).startsWith("No result:").endsWith(hosts.formatted("n1"));
    assertThat(answer("8")).startsWith("No:").endsWith(hosts.formatted("n2"));
    assertThat(rig.actions()).containsExactlyInAnyOrder("close n1", "close n2");
  }

  @Test
  void aDeadRailIsTheJobsIfItsOtherHostsUsedThatRail() throws Exception {
    cluster(Dialect.IBM, 2, 2);
    start(7, "n1", "n2");
    port("n2", 1).down();
    port("n1", 1).carry(Duration.ofMinutes(10), 0.3);
    carry(0.4, 0, "n1", "n2");
    end(7, 0, "n1", "n2");
    assertThat(answer("7")).startsWith("Yes: job 7 had a link down on n2 mlx5_1/1");
  }

  @ParameterizedTest
  @CsvSource({"false, No:", "true, Possibly:"})
  void aWaitRegisterHasToFillAgainAndAgain(boolean everyMinute, String word) throws Exception {
    cluster(Dialect.IBM, 1, 1);
    start(7, "n1");
    for (int minute = 0; minute < 19; minute++) {
      if (everyMinute || minute == 0) {
        port("n1", 0).raise("port_xmit_wait", 1L << 32);
      }
      minutes(1, 0.9);
      port("n1", 0).set("port_xmit_wait", 0);
      take("n1", new Occasion.Timer());
    }
    end(7, 0, "n1");
    assertThat(answer("7")).startsWith(word);
    assertThat(text("job 7").contains("stalled for at least 0.7 s in 19 min"))
        .isEqualTo(!everyMinute);
  }

  @Test
  void oneIdleRailAmongBusyPeersIsAnUnusedLink() throws Exception {
    cluster(Dialect.IBM, 3, 2);
    start(7, "n1", "n2", "n3");
    port("n1", 1).carry(Duration.ofMinutes(10), 0.2);
    port("n2", 1).carry(Duration.ofMinutes(10), 0.4);
    carry(0.3, 0, "n1", "n2", "n3");
    end(7, 0, "n1", "n2", "n3");
    assertThat(answer("7"))
        .isEqualTo("Possibly: job 7 left a link unused on n3 mlx5_1/1 (idle beside peers at 40%).");
    assertThat(rig.json("job 7").at("/findings/0/kind").asText()).isEqualTo("unused-link");
    assertThat(rig.actions()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, n1 n2 n3, 'Possibly: job 7 left a link unused on n1 (all compute rails idle, as after a fallback to TCP) and 2 other hosts.'",
    "0, n1, No:",
    "0.3, n1, No:",
    "0.3, n1 n2 n3, No:"
  })
  void storageAloneMovesWhenALibraryFallsBack(double oneRail, String onStorage, String start)
      throws Exception {
    cluster(Dialect.IBM, 3, 3);
    hosts.values().forEach(host -> host.port(2).link(100, 4));
    start(7, "n1", "n2", "n3");
    List.of(onStorage.split(" ")).forEach(host -> port(host, 2).carry(Duration.ofMinutes(10), 0.3));
    carry(oneRail, 0, "n1", "n2", "n3");
    end(7, 0, "n1", "n2", "n3");
    assertThat(answer("7")).startsWith(start);
    assertThat(text("job 7"))
        .contains(
            "Slowest none stands out: comparable links ran alike, at 400 Gb/s (4X) and 100 Gb/s (4X)");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void aRebootIsSaidWithItsTimeAndAccountsForItsPeersRetries(Dialect dialect) throws Exception {
    cluster(dialect, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, dialect == Dialect.IBM ? new String[] {"n1", "n2"} : new String[] {"n1"});
    minutes(5, 0.4);
    reboot("n2", "n1");
    port("n1", 0).raise("req_transport_retries_exceeded", 4);
    end(7, 1, "n1");
    minutes(3, 0);

    assertThat(answer("7"))
        .startsWith("Rebooted: n2 rebooted under job 7, and came up")
        .endsWith("No fault of the network was seen before that.");
    assertThat(rig.json("jobs").at("/0/worst_finding").asText()).isEqualTo("n2 rebooted");
    JsonNode cause = rig.json("job 7").at("/other_causes/0");
    assertThat(cause.get("kind").asText() + " " + cause.get("host").asText())
        .isEqualTo("reboot n2");
    assertThat(Instant.parse(cause.get("time").asText()))
        .isBetween(rig.clock.instant().minusSeconds(301), rig.clock.instant().minusSeconds(179));
    assertThat(text("job 7")).contains("Rebooted n2 came up again at").doesNotContain("doctor");
  }

  @ParameterizedTest
  @CsvSource({"false, Yes:", "true, Possibly:"})
  void aLinkThatDropsAtTheJobsEndIsNotDecisiveIfARebootAccountsForTheRetries(
      boolean rebooted, String word) throws Exception {
    cluster(Dialect.LAVA, 3, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2", "n3"));
    preExec(7, "n1");
    minutes(5, 0.4);
    if (rebooted) {
      reboot("n3", "n1", "n2");
    }
    port("n1", 0).raise("req_transport_retries_exceeded", 4);
    pass(Duration.ofSeconds(20), 0.4);
    end(7, 1, "n1");
    port("n2", 0).down();
    pass(Duration.ofSeconds(20), 0);
    take("n2", new Occasion.Timer());
    minutes(3, 0);

    assertThat(answer("7")).startsWith(word + " job 7 had a link down on n2");
  }

  @ParameterizedTest
  @CsvSource({"false, Yes:", "true, Possibly:"})
  void aDeadLinkThatNothingTriedIsNoSureCauseBesideAReboot(boolean rebooted, String word)
      throws Exception {
    cluster(Dialect.IBM, 3, 1);
    start(7, "n1", "n2", "n3");
    port("n2", 0).down();
    minutes(5, 0);
    if (rebooted) {
      reboot("n3", "n1", "n2");
      end(7, 1, "n1", "n2");
    } else {
      end(7, 1, "n1", "n2", "n3");
    }
    minutes(3, 0);

    assertThat(answer("7")).startsWith(word + " job 7 had a link down on n2");
  }

  @Test
  void lesserFaultsOfTheSameKindAreCountedApart() throws Exception {
    cluster(Dialect.IBM, 3, 1);
    start(7, "n1", "n2", "n3");
    port("n1", 0).raise("symbol_error", 5000);
    port("n2", 0).raise("symbol_error", 5000);
    port("n3", 0).raise("symbol_error", 12);
    minutes(2, 0.4);
    end(7, 0, "n1", "n2", "n3");

    assertThat(answer("7"))
        .startsWith("Yes:")
        .endsWith(" and 1 other port, and possibly on 1 more.");
  }

  @ParameterizedTest
  @CsvSource({"0, Unknown: job 7 showed no fault", "1, Unknown: n2 may have rebooted under job 7"})
  void aRebootAfterTheJobIsNoSureCause(int exit, String start) throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(3, 0.4);
    end(7, exit, "n1");
    pass(Duration.ofMinutes(1), 0);
    reboot("n2", "n1");
    minutes(3, 0);
    assertThat(answer("7")).startsWith(start);
    assertThat(rig.json("job 7").get("other_causes")).hasSize(exit);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequeueOntoTheSameHostsInAnotherOrderIsAnotherRun(boolean firstHostDied) throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(4, 0.4);
    if (firstHostDied) {
      reboot("n1", "n2");
    } else {
      take("n1", new Occasion.JobEnd(id(7), ROOT));
    }
    minutes(3, 0);
    rig.lsf.run(id(7), List.of("n2", "n1"));
    preExec(7, "n2");
    minutes(2, 0.4);
    port("n1", 0).raise("symbol_error", 5000);
    minutes(2, 0.4);
    end(7, 0, "n2");
    minutes(10, 0);
    assertThat(answer("7")).startsWith("Yes: job 7 met physical errors on n1");
    assertThat(answer("7 --run 2")).startsWith(firstHostDied ? "Rebooted:" : "No:");
    assertThat(rig.json("job 7").at("/earlier_runs/0/host_count").asInt()).isEqualTo(2);
  }

  @Test
  void aRunThatWasRequeuedBeforeLsfWasAskedIsNeverANo() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    take("n1", new Occasion.JobStart(id(7), ROOT, null));
    pass(Duration.ofMinutes(2), 0.4);
    take("n1", new Occasion.JobEnd(id(7), ROOT));
    rig.lsf.requeue(id(7));
    minutes(1, 0);
    assertThat(answer("7"))
        .startsWith(
            "Unknown: job 7 showed no fault on the 1 host that reported, but LSF had taken its hosts back");

    rig.lsf.run(id(7), List.of("n1", "n2"));
    preExec(7, "n1");
    minutes(3, 0.4);
    end(7, 0, "n1");
    minutes(10, 0);
    assertThat(answer("7")).startsWith("Unknown, in an earlier run:");
  }

  @ParameterizedTest
  @CsvSource({"false, Possibly:", "true, Yes:"})
  void aLinkThatWasSlowBeforeTheJobIsSurelyItsOwnOnlyIfASampleInTheJobShowsIt(
      boolean sampled, String word) throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    port("n2", 0).link(100, 1);
    minutes(1, 0);
    pass(Duration.ofMinutes(5), 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    pass(Duration.ofMinutes(2), 0.4);
    if (sampled) {
      take("n2", new Occasion.Report());
    }
    pass(Duration.ofMinutes(2), 0.4);
    end(7, 0, "n1");
    port("n2", 0).link(400, 4);
    minutes(3, 0);

    assertThat(answer("7")).startsWith(word + " job 7 had a slow link on n2");
  }

  @ParameterizedTest
  @CsvSource({"n1, Possibly:", "n1 n3, Yes:"})
  void halfOfItsOtherHostsMustShowThatAJobUsedARail(String busy, String word) throws Exception {
    cluster(Dialect.IBM, 4, 1);
    start(8, "n2");
    start(7, "n1", "n2", "n3", "n4");
    port("n2", 0).raise("symbol_error", 900);
    carry(0.4, 0, (busy + " n2").split(" "));
    end(7, 0, "n1", "n2", "n3", "n4");

    assertThat(answer("7")).startsWith(word + " job 7 met physical errors on n2");
  }

  @ParameterizedTest
  @CsvSource({"0, Possibly:", "1, Yes:"})
  void aJobThatEndedWellDidNotRunOutOfRetriesOnADeadRail(int exit, String word) throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(8, "n1");
    start(7, "n1", "n2");
    port("n2", 0).down();
    port("n1", 0).raise("req_transport_retries_exceeded", 4);
    minutes(2, 0);
    end(7, exit, "n1", "n2");

    assertThat(answer("7")).startsWith(word + " job 7 had a link down on n2");
  }

  @ParameterizedTest
  @CsvSource({"4, 0, Yes:", "0, 0.3, Possibly:", "0, 0, No:"})
  void aDeadRailIsNotCalledUnusedIfAnyOtherHostTriedIt(int retries, double load, String word)
      throws Exception {
    cluster(Dialect.IBM, 4, 2);
    start(7, "n1", "n2", "n3", "n4");
    port("n1", 1).down();
    port("n2", 1).raise("req_transport_retries_exceeded", retries);
    port("n2", 1).carry(Duration.ofMinutes(10), load);
    carry(0.4, 0, "n1", "n2", "n3", "n4");
    end(7, 0, "n1", "n2", "n3", "n4");

    assertThat(answer("7")).startsWith(word);
  }

  @Test
  void retriesThatRanOutLongBeforeADropDoNotMakeItDecisive() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1", "n2");
    port("n1", 0).raise("req_transport_retries_exceeded", 4);
    minutes(6, 0.4);
    port("n2", 0).raise("link_downed", 1);
    minutes(1, 0.4);
    end(7, 1, "n1", "n2");

    assertThat(answer("7")).startsWith("Possibly: job 7 lost the link on n2");
  }

  @Test
  void aLinkFirstSeenSlowJustAfterAShortJobIsPossiblyItsOwn() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    port("n2", 0).link(100, 1);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    pass(Duration.ofSeconds(45), 0.4);
    end(7, 0, "n1");
    minutes(1, 0);
    assertThat(answer("7")).startsWith("Possibly: job 7 had a slow link on n2");
  }

  @Test
  void aHostThatFallsSilentUnderAJobIsAwaitedNoMore() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(1, 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    pass(Duration.ofMinutes(3), 0.4);
    end(7, 1, "n1");
    rig.pass(40);
    rig.poll();
    assertThat(answer("7"))
        .isEqualTo("Unknown: job 7 showed no fault, but was not fully measured on n2 (silent).");
  }

  @Test
  void aRailThatDiedBeforeItCarriedAnythingIsTheJobsIfAPeerRetriedOnIt() throws Exception {
    cluster(Dialect.IBM, 2, 2);
    start(7, "n1", "n2");
    port("n2", 1).down();
    port("n1", 1).raise("req_transport_retries_exceeded", 4);
    carry(0.4, 0, "n1", "n2");
    end(7, 1, "n1", "n2");
    assertThat(answer("7")).startsWith("Yes: job 7 had a link down on n2 mlx5_1/1");
  }

  @Test
  void anArrayAnswersForItsElementsEarlierRuns() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    JobId element = new JobId(7, 1);
    rig.lsf.submit(element, "alice", "normal", "scan");
    for (String host : List.of("n1", "n2")) {
      rig.lsf.run(element, List.of(host));
      take(host, new Occasion.JobStart(element, ROOT, null));
      port(host, 0).raise("symbol_error", host.equals("n1") ? 900 : 0);
      minutes(2, 0.4);
      take(host, new Occasion.JobEnd(element, ROOT));
      minutes(1, 0);
    }
    rig.lsf.finish(element);
    rig.poll();
    assertThat(answer("7")).startsWith("Yes: 1 of 1 element of job 7 met physical errors on n1");
    assertThat(rig.json("job 7").get("verdict").asText()).isEqualTo("errors");
  }

  @ParameterizedTest
  @CsvSource({"1, Yes:", "0, Possibly:"})
  void aHostsOnlyRailBeingDownIsNeverANo(int exit, String word) throws Exception {
    cluster(Dialect.IBM, 2, 2);
    rig.configure("mode: observe");
    hosts.values().forEach(host -> host.port(1).link(100, 4));
    minutes(1, 0);
    port("n2", 0).down();
    start(7, "n1", "n2");
    carry(0.4, 1, "n1", "n2");
    end(7, exit, "n1", "n2");
    assertThat(answer("7")).startsWith(word + " job 7 had a link down on n2 mlx5_0/1");
  }

  @ParameterizedTest
  @CsvSource({"false, No", "true, Possibly:"})
  void aJobThatEndsWellOnceItsLinkIsBackMayHaveWaitedForIt(boolean back, String word)
      throws Exception {
    cluster(Dialect.IBM, 1, 1);
    rig.configure("mode: observe");
    minutes(1, 0);
    port("n1", 0).down();
    start(7, "n1");
    minutes(2, 0);
    if (back) {
      port("n1", 0).link(400, 4).raise("port_xmit_data", 500);
    }
    end(7, 0, "n1");
    assertThat(answer("7")).startsWith(word);
  }

  @Test
  void aBlipHoursBeforeAFailureIsNotDecisive() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1", "n2");
    port("n2", 0).raise("link_downed", 1);
    minutes(1, 0.4);
    pass(Duration.ofHours(5), 0.4);
    port("n1", 0).raise("req_transport_retries_exceeded", 4);
    end(7, 1, "n1", "n2");
    assertThat(answer("7")).startsWith("Possibly:");
  }

  @Test
  void thePreviousJobsTrafficIsNotTakenForThatOfAJobWithoutHooks() throws Exception {
    cluster(Dialect.LAVA, 2, 2);
    rig.lsf.run(id(6), "bob", "normal", "mpi", List.of("n1", "n2"));
    minutes(1, 0);
    preExec(6, "n1");
    minutes(3, 0.4);
    end(6, 0, "n1");
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    port("n2", 1).raise("symbol_error", 900);
    carry(0.4, 0, "n1", "n2");
    end(7, 0, "n1");
    minutes(1, 0);
    assertThat(answer("7"))
        .startsWith("Possibly: job 7 met physical errors")
        .doesNotContain("unused");
  }

  @Test
  void trafficThatComesAndGoesMakesAtMostTwelveRecordsAnHour() throws Exception {
    cluster(Dialect.LAVA, 1, 1);
    for (int minute = 0; minute < 120; minute++) {
      pass(Duration.ofMinutes(1), minute % 2 == 0 ? 0.8 : 0);
      take("n1", new Occasion.Timer());
    }
    assertThat(rig.spool.backlog()).isBetween(12, 24);
  }

  @Test
  void aFallThatComesTooSoonAfterAnotherIsSentLater() throws Exception {
    cluster(Dialect.LAVA, 1, 1);
    List<Long> records = new ArrayList<>();
    for (double load : new double[] {0, 0, 0.8, 0, 0.8, 0, 0, 0, 0, 0, 0}) {
      pass(Duration.ofMinutes(1), load);
      take("n1", new Occasion.Timer());
      records.add((long) rig.spool.backlog());
    }
    assertThat(records).containsExactly(1L, 1L, 1L, 2L, 2L, 2L, 2L, 2L, 2L, 3L, 3L);
  }

  @Test
  void aFewErrorsAtTheEdgeOfABurstAreNoNo() throws Exception {
    cluster(Dialect.IBM, 2, 1);
    start(7, "n1", "n2");
    minutes(5, 0.4);
    port("n1", 0).raise("symbol_error", 5);
    end(7, 0, "n1", "n2");
    assertThat(answer("7")).startsWith("No:");

    port("n1", 0).raise("symbol_error", 400);
    minutes(1, 0);

    assertThat(answer("7")).startsWith("Possibly: job 7 met physical errors on n1");
    assertThat(text("job 7")).contains("counted just before or after the job, which met 5 more");
  }

  @Test
  void aLinkWithoutHooksThatWasLastSeenDownJustBeforeTheJobIsNoNo() throws Exception {
    cluster(Dialect.LAVA, 2, 1);
    minutes(2, 0.4);
    port("n2", 0).down();
    pass(Duration.ofMinutes(1), 0.4);
    take("n2", new Occasion.Timer());
    pass(Duration.ofSeconds(10), 0);
    rig.lsf.run(id(7), "alice", "normal", "mpi", List.of("n1", "n2"));
    preExec(7, "n1");
    pass(Duration.ofSeconds(8), 0.4);
    end(7, 1, "n1");
    port("n2", 0).link(400, 4);
    pass(Duration.ofSeconds(42), 0.4);
    take("n2", new Occasion.Timer());
    rig.poll();

    assertThat(answer("7")).startsWith("Possibly: job 7 had a link down on n2");
  }
}
