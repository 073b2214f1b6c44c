package io.bhealth.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import io.bhealth.sim.SimLsf;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real commands and runner, against the stand-in. */
class LsfCommandsTest {
  private static final JobId JOB = new JobId(4711, 0);
  private static final Duration PATIENT = Duration.ofSeconds(30);

  @TempDir Path dir;
  private SimLsf sim;
  private LsfCommands lsf;

  private void start(Dialect dialect) {
    sim = new SimLsf(dir.resolve("a cluster"), dialect);
    List.of("n01", "n02", "n03").forEach(sim::addHost);
    lsf = connect(sim.binDir(), null, PATIENT, null);
  }

  private static LsfCommands connect(Path binDir, Path profile, Duration timeout, String lockId) {
    return new LsfCommands(
        new LsfConfig(binDir, profile, timeout, PATIENT, PATIENT, lockId), new ProcessRunner());
  }

  private HostDetail detail(String host) throws LsfException {
    return lsf.details(List.of(host)).get(host);
  }

  @ParameterizedTest
  @EnumSource
  void listsHostsAndIdentifiesOnce(Dialect dialect) throws Exception {
    start(dialect);
    sim.addGroup("rack1", true, List.of("n01", "n02"));
    sim.closeByAdministrator("n02", "");
    sim.closeByAdministrator("n03", "");
    sim.setStatus("n03", "unavail");
    assertThat(lsf.hosts())
        .containsExactly(
            new LsfHost("n01", "ok"),
            new LsfHost("n02", "closed_Adm"),
            new LsfHost("n03", "unavail"));
    assertThat(lsf.identify())
        .extracting(Cluster::name, Cluster::dialect)
        .containsExactly("sim", dialect);
    assertThat(sim.calls())
        .containsExactly("lsid", dialect == Dialect.IBM ? "bhosts -w -X" : "bhosts -w");
  }

  @ParameterizedTest
  @EnumSource
  void knowsItsOwnClosureAndOpening(Dialect dialect) throws Exception {
    start(dialect);
    String comment =
        "bhealth - mlx5_0/1 200 Gb/s expected 400 and_500_symbol_errors_in_15_min - job 4711";
    lsf.close("n01", comment);
    assertThat(sim.comment("n01")).isEqualTo(comment);
    assertThat(detail("n01"))
        .isEqualTo(new HostDetail(new LsfHost("n01", "closed_Adm"), comment, true, false));

    lsf.open("n01", "bhealth - verified");
    assertThat(sim.status("n01")).isEqualTo("ok");
    assertThat(detail("n01").ours()).isFalse();

    sim.closeByAdministrator("n01", "see bhealth - job 4711");
    assertThat(detail("n01"))
        .extracting(HostDetail::ours, HostDetail::comment)
        .containsExactly(false, "see bhealth - job 4711");
    assertThat(lsf.hostHistory("n01"))
        .extracting(HostEvent::closed, HostEvent::ours)
        .containsExactly(tuple(true, true), tuple(false, true), tuple(true, false));
    assertThat(lsf.hostHistory("n02")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void knowsItsOwnHistoryWhereverTheLineBreaks(Dialect dialect) throws Exception {
    start(dialect);
    for (int length = 1; length < 45; length++) {
      String host = "h".repeat(length);
      sim.addHost(host);
      sim.closeByAdministrator(host, "bhealth - x");
      sim.openByAdministrator(host);
      sim.closeByAdministrator(host, "bhealth-related");
      assertThat(lsf.hostHistory(host))
          .as(host)
          .extracting(HostEvent::administrator, HostEvent::ours)
          .containsExactly(
              tuple("lsfadmin", true), tuple("lsfadmin", false), tuple("lsfadmin", false));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGroupOrAHostThatLeftIsNoKey(Dialect dialect) throws Exception {
    start(dialect);
    sim.addGroup("rack1", false, List.of("n01", "n02"));
    assertThat(lsf.details(List.of("rack1"))).containsOnlyKeys("n01", "n02");
    assertThat(lsf.details(List.of("gone", "n03", "-s"))).containsOnlyKeys("n03");
    assertThat(lsf.details(List.of("gone"))).isEmpty();
    assertThat(lsf.details(List.of("all"))).isEmpty();
    assertThatThrownBy(() -> lsf.close("rack1", "x")).hasMessageContaining("does not list rack1");
    assertThatThrownBy(() -> lsf.open("rack1", "x")).hasMessageContaining("does not list rack1");
    assertThat(sim.calls()).noneMatch(call -> call.startsWith("badmin"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", " ", "all", "ALL", "-C", "n01 n02", "n0*", "n01\n", "~n01", "n[01-03]"})
  void actsOnOnePlainHostOnly(String name) {
    start(Dialect.IBM);
    assertThatThrownBy(() -> lsf.close(name, "x")).hasMessageContaining("not the name of one host");
    assertThatThrownBy(() -> lsf.open(name, "x")).hasMessageContaining("not the name of one host");
    assertThat(sim.calls()).noneMatch(call -> call.startsWith("badmin"));
  }

  @Test
  void aLockIdKeepsItsClosureApartFromAPersons() throws Exception {
    start(Dialect.IBM);
    lsf = connect(sim.binDir(), null, PATIENT, "bhealth");
    lsf.close("n01", "bad cable");
    assertThat(detail("n01"))
        .extracting(HostDetail::ours, HostDetail::alsoOthers)
        .containsExactly(true, false);
    sim.closeByAdministrator("n01", "new disk");
    assertThat(detail("n01"))
        .isEqualTo(
            new HostDetail(new LsfHost("n01", "closed_Adm"), "bhealth - bad cable", true, true));
    lsf.open("n01", "verified");
    assertThat(detail("n01"))
        .isEqualTo(new HostDetail(new LsfHost("n01", "closed_Adm"), "new disk", false, false));
  }

  @ParameterizedTest
  @EnumSource
  void tellsWhetherItAdministers(Dialect dialect) throws Exception {
    start(dialect);
    assertThat(lsf.isAdministrator()).contains(true);
    assertThat(lsf.isAdministrator("user1")).contains(false);
    assertThat(sim.calls()).noneMatch(call -> call.startsWith("badmin"));
    sim.denyAdministrator();
    assertThat(lsf.isAdministrator("root"))
        .isEqualTo(dialect == Dialect.LAVA ? Optional.of(true) : Optional.empty());
    assertThatThrownBy(() -> lsf.close("n01", "x"))
        .isInstanceOfSatisfying(
            LsfException.class, e -> assertThat(e.isPermissionDenied()).isTrue());
    assertThat(sim.status("n01")).isEqualTo("ok");
  }

  @ParameterizedTest
  @EnumSource
  void findsJobsAndThenTheirHistory(Dialect dialect) throws Exception {
    start(dialect);
    sim.run(JOB, "user1", "normal", "cfd run", List.of("n02", "n02", "n01"));
    sim.run(new JobId(4800, 1), "user2", "short", "sweep", List.of("n03"));
    sim.submit(new JobId(4800, 2), "user2", "short", "sweep");
    sim.run(new JobId(5000, 0), "user2", "short", "not asked for", List.of("n03"));
    assertThat(lsf.jobs(Set.of(4711L, 4800L, 9L)))
        .containsExactly(
            new LsfJob(JOB, "user1", "normal", "cfd run", "RUN", Map.of("n02", 2, "n01", 1)),
            new LsfJob(new JobId(4800, 1), "user2", "short", "sweep[1]", "RUN", Map.of("n03", 1)),
            new LsfJob(new JobId(4800, 2), "user2", "short", "sweep[2]", "PEND", Map.of()));
    assertThat(sim.calls()).hasSize(dialect == Dialect.IBM ? 2 : 3);

    sim.finish(JOB, 3);
    sim.forget(JOB);
    assertThat(lsf.jobs(Set.of(4711L))).isEmpty();
    assertThat(lsf.pastJobs(Set.of(4711L, 9L)))
        .containsExactly(
            new LsfJob(JOB, "user1", "normal", "cfd run", "EXIT", Map.of("n02", 2, "n01", 1)));
    assertThat(lsf.pastJobs(Set.of(4800L)))
        .extracting(job -> job.id().index())
        .containsExactly(1, 2);
    assertThat(lsf.pastJobs(Set.of(9L))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void manyJobsAndWideJobsTakeOneCall(Dialect dialect) throws Exception {
    start(dialect);
    Set<Long> ids = LongStream.rangeClosed(1, 5000).boxed().collect(Collectors.toSet());
    assertThat(lsf.jobs(ids)).isEmpty();
    List<String> hosts = IntStream.range(0, 4000).mapToObj(n -> "node" + n).toList();
    sim.run(JOB, "user1", "normal", "wide", hosts);
    sim.run(new JobId(6000, 0), "user1", "normal", "not asked for", List.of("n01"));
    assertThat(lsf.jobs(ids))
        .singleElement()
        .satisfies(job -> assertThat(job.hosts().keySet()).containsExactlyElementsOf(hosts));
    assertThat(sim.calls())
        .hasSize(dialect == Dialect.IBM ? 3 : 4)
        .element(2)
        .asString()
        .endsWith("-u all");
    assertThat(lsf.pastJobs(ids))
        .singleElement()
        .satisfies(job -> assertThat(job.hosts().keySet()).containsExactlyElementsOf(hosts));
  }

  @Test
  void impossibleIdsAreNotAskedAbout() throws Exception {
    start(Dialect.IBM);
    assertThat(lsf.jobs(Set.of(0L, 9_999_999_999L))).isEmpty();
    assertThat(lsf.pastJobs(Set.of())).isEmpty();
    assertThat(sim.calls()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aJobsNameStaysItsName(Dialect dialect) throws Exception {
    start(dialect);
    List<String> names =
        List.of(
            "echo x[3]",
            "x>, User <root>",
            "\",\"USER\":\"root\\",
            "a\tb \033[2J é $(id)",
            "x Jan  1 00:00",
            "x\n99 root RUN q h n03 y",
            "x\r99 root RUN q h n03 y");
    for (String name : names) {
      sim.run(JOB, "user1", "normal", name, List.of("n01"));
      LsfJob expected = new LsfJob(JOB, "user1", "normal", name, "RUN", Map.of("n01", 1));
      assertThat(lsf.jobs(Set.of(4711L, 99L))).containsExactly(expected);
      assertThat(lsf.pastJobs(Set.of(4711L, 99L))).containsExactly(expected);
    }
  }

  @Test
  void lavaIsAskedForARunningJobsFilesOnce() throws Exception {
    start(Dialect.LAVA);
    JobId element = new JobId(4800, 1);
    sim.run(element, "user1", "normal", "x>, User <root>, Project <y", List.of("n01"));
    sim.redirect(element, Path.of("/my run"), "%J.%I.out", "/tmp/e%J");
    sim.submit(new JobId(4800, 2), "user1", "normal", "x");
    sim.submit(JOB, "user1", "normal", "waits");
    JobFiles files = new JobFiles("/my run/4800.1.out", "/tmp/e4800");

    for (int turn = 0; turn < 2; turn++) {
      assertThat(lsf.jobs(Set.of(4800L, 4711L)))
          .extracting(LsfJob::files)
          .containsExactly(files, JobFiles.UNKNOWN, JobFiles.UNKNOWN);
    }
    assertThat(sim.calls())
        .filteredOn(call -> call.contains("-UF"))
        .containsExactly("bjobs -a -UF 4800");

    sim.finish(element);
    assertThat(lsf.jobs(Set.of(4800L)).get(0).files()).isEqualTo(files);
    sim.redirect(element, Path.of("/reused"), "o", "e");
    assertThat(lsf.jobs(Set.of(4800L)).get(0).files().stdout()).isEqualTo("/reused/o");
  }

  @Test
  void anEntryForAJobThatWasNotAskedAboutIsAnotherJobsText() throws Exception {
    start(Dialect.LAVA);
    sim.run(JOB, "user1", "normal", "cfd", List.of("n01"));
    sim.redirect(JOB, Path.of("/run"), "o", "e");
    List<String> replies = new ArrayList<>();
    Runner imitating =
        command -> {
          Outcome.Exited said = (Outcome.Exited) new ProcessRunner().run(command);
          if (!command.arguments().contains("-UF")) {
            return said;
          }
          replies.add(0, said.stdout());
          String text = String.join("-".repeat(78) + "\n", replies);
          return new Outcome.Exited(0, replies.size() > 1 ? text.replace("/run", "/x") : text, "");
        };
    lsf =
        new LsfCommands(
            new LsfConfig(sim.binDir(), null, PATIENT, PATIENT, PATIENT, null), imitating);
    lsf.jobs(Set.of(4711L));
    sim.run(new JobId(4712, 0), "user2", "normal", "other", List.of("n02"));

    assertThat(lsf.jobs(Set.of(4711L, 4712L)).get(0).files().stdout()).isEqualTo("/run/o");
    assertThat(replies).hasSize(2);
  }

  @Test
  void aRunningArraysEndedElementIsAskedAboutOnlyIfItRunsAgain() throws Exception {
    start(Dialect.LAVA);
    JobId first = new JobId(4800, 1);
    for (JobId element : List.of(first, new JobId(4800, 2))) {
      sim.run(element, "user1", "normal", "x", List.of("n01"));
      sim.redirect(element, Path.of("/run"), "o%I", "e");
    }
    sim.finish(first);
    for (int turn = 0; turn < 3; turn++) {
      assertThat(lsf.jobs(Set.of(4800L)))
          .extracting(job -> job.files().stdout())
          .containsExactly("/run/o1", "/run/o2");
    }
    assertThat(sim.calls()).filteredOn(call -> call.contains("-UF")).hasSize(1);

    sim.run(first, "user1", "normal", "x", List.of("n02"));
    sim.redirect(first, Path.of("/again"), "o%I", "e");
    assertThat(lsf.jobs(Set.of(4800L)))
        .extracting(job -> job.files().stdout())
        .containsExactlyInAnyOrder("/again/o1", "/run/o2");
  }

  @Test
  void lavaIsAskedAgainUntilItKnowsWhereTheJobRuns() throws Exception {
    start(Dialect.LAVA);
    sim.run(JOB, "user1", "normal", "cfd", List.of("n01"));
    sim.redirect(JOB, Path.of("/run"), "o", "e");
    Deque<UnaryOperator<String>> edits =
        new ArrayDeque<>(
            List.of(
                text -> "", text -> text.replaceFirst(", Execution Home.*", ";"), text -> text));
    Runner editing =
        command -> {
          Outcome.Exited said = (Outcome.Exited) new ProcessRunner().run(command);
          return command.arguments().contains("-UF")
              ? new Outcome.Exited(0, edits.remove().apply(said.stdout()), "")
              : said;
        };
    lsf =
        new LsfCommands(
            new LsfConfig(sim.binDir(), null, PATIENT, PATIENT, PATIENT, null), editing);

    for (String stdout : new String[] {null, null, "/run/o", "/run/o"}) {
      assertThat(lsf.jobs(Set.of(4711L)))
          .extracting(job -> job.files().stdout())
          .containsExactly(stdout);
    }
  }

  @Test
  void anArrayOfOneKeepsItsIndex() throws Exception {
    start(Dialect.LAVA);
    sim.run(new JobId(4800, 3), "user1", "normal", "x", List.of("n01"));
    assertThat(lsf.jobs(Set.of(4800L))).extracting(LsfJob::id).containsExactly(new JobId(4800, 3));
  }

  @Test
  void aRowForgedInANameIsNotBelieved() throws Exception {
    start(Dialect.LAVA);
    sim.run(JOB, "user1", "normal", "x Jan  1 00:00\n99 root RUN q h n03 y", List.of("n01"));
    assertThat(lsf.jobs(Set.of(4711L, 99L))).extracting(LsfJob::id).containsExactly(JOB);
    sim.run(new JobId(99, 0), "user2", "normal", "real", List.of("n02"));
    assertThat(lsf.jobs(Set.of(4711L, 99L))).extracting(LsfJob::id).containsExactly(JOB);
    assertThat(lsf.pastJobs(Set.of(99L))).extracting(LsfJob::user).containsExactly("user2");
  }

  @Test
  void anOldFixPackIsAskedInTheOldFormsFromThenOn() throws Exception {
    start(Dialect.IBM);
    sim.useOldFixPack();
    lsf = connect(sim.binDir(), null, PATIENT, "bhealth");
    sim.run(JOB, "user1", "normal", "cfd", List.of("n01"));
    for (String host : List.of("n01", "n02")) {
      assertThat(lsf.hosts()).hasSize(3);
      assertThat(lsf.jobs(Set.of(4711L))).extracting(LsfJob::user).containsExactly("user1");
      lsf.close(host, "x");
    }
    assertThat(sim.calls())
        .endsWith(
            "badmin hclose -C bhealth - x n01",
            "bhosts -w",
            "bjobs -a -w 4711",
            "bhosts -l n02",
            "badmin hclose -C bhealth - x n02");
  }

  @ParameterizedTest
  @EnumSource
  void anOutageOrSilenceIsNeverAnAnswer(Dialect dialect) throws Exception {
    start(dialect);
    sim.run(JOB, "user1", "normal", "cfd", List.of("n01"));
    sim.fail("lsid");
    assertThatThrownBy(lsf::hosts).hasMessageContaining("LIM is down");
    sim.restore("lsid");
    assertThat(detail("n01").host().isOpen()).isTrue();
    List<String> commands = List.of("bhosts", "bjobs", "bhist", "badmin");
    for (Consumer<String> fault : List.<Consumer<String>>of(sim::fail, sim::silence)) {
      commands.forEach(fault);
      assertThatThrownBy(lsf::hosts).isInstanceOf(LsfException.class);
      assertThatThrownBy(() -> detail("n01")).isInstanceOf(LsfException.class);
      assertThatThrownBy(() -> lsf.jobs(Set.of(4711L))).isInstanceOf(LsfException.class);
      assertThatThrownBy(() -> lsf.pastJobs(Set.of(4711L))).isInstanceOf(LsfException.class);
      assertThatThrownBy(() -> lsf.close("n01", "x")).isInstanceOf(LsfException.class);
    }
    commands.forEach(sim::restore);
    assertThat(lsf.jobs(Set.of(4711L))).hasSize(1);
    assertThat(sim.calls()).last().asString().contains(dialect == Dialect.IBM ? "-json" : "-UF");
  }

  @Test
  void aHungCommandMeetsTheDeadline() {
    start(Dialect.IBM);
    sim.hang("lsid");
    assertThatThrownBy(connect(sim.binDir(), null, Duration.ofMillis(200), null)::hosts)
        .hasMessage("lsid failed: no answer within 0.2 s");
  }

  @Test
  void aProfileIsSourcedOnceAndItsFormatsAreDropped() throws Exception {
    start(Dialect.IBM);
    Path profile = dir.resolve("it's $a profile");
    Files.writeString(
        profile,
        "echo welcome; echo x >>'%s/sourced'; export PATH='%s':$PATH LSB_BHOSTS_FORMAT=x LSF_ENVDIR=/conf"
            .formatted(dir, sim.binDir()));
    List<Command> commands = new ArrayList<>();
    Runner recording =
        command -> {
          commands.add(command);
          return new ProcessRunner().run(command);
        };
    lsf = new LsfCommands(new LsfConfig(null, profile, PATIENT, PATIENT, PATIENT, null), recording);
    assertThat(lsf.hosts()).hasSize(3);
    assertThat(dir.resolve("sourced")).hasContent("x");
    assertThat(commands.get(2).environment())
        .containsAllEntriesOf(Map.of("LSF_ENVDIR", "/conf", "LSB_NTRIES", "1", "LC_ALL", "C"))
        .doesNotContainKey("LSB_BHOSTS_FORMAT");
  }

  @Test
  void aMissingProfileOrDirectoryIsNamed() {
    Path absent = dir.resolve("absent");
    assertThatThrownBy(connect(null, absent, PATIENT, null)::hosts)
        .hasMessageContaining("cannot source lsf.profile " + absent);
    assertThatThrownBy(connect(absent, null, PATIENT, null)::hosts)
        .hasMessageContaining(absent + "/lsid");
  }
}
