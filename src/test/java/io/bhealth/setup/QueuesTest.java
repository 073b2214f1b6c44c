package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Dialect;
import io.bhealth.sim.SimLsf;
import io.bhealth.testing.LiveVolclava;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The lines that init prints for the queues, and the doctor's checks of LSF. */
class QueuesTest {
  private static final Path HOME = Path.of("").toAbsolutePath();

  @TempDir Path dir;
  private SimLsf sim;

  private void start(Dialect dialect) {
    sim = new SimLsf(dir.resolve("lsf"), dialect);
    sim.addHost("n01");
  }

  private Path configFile() {
    return dir.resolve("site/bhealth.yaml");
  }

  private String pre() {
    return "/site/prolog && " + HOME + "/lsf-hooks/pre-exec --config " + configFile();
  }

  private String post() {
    return HOME + "/lsf-hooks/post-exec --config " + configFile();
  }

  private void hook(String queue, String prefix) {
    sim.setQueueHook(queue, prefix + "PRE_EXEC", pre());
    sim.setQueueHook(queue, prefix + "POST_EXEC", post());
  }

  private static Machine machine(Map<String, String> environment) {
    return new Machine(HOME, "poller", environment);
  }

  private LsfChecks checks(Runner runner) throws Exception {
    return checks(runner, HOME, configFile());
  }

  private LsfChecks checks(Runner runner, Path home, Path configFile) throws Exception {
    Path file = Files.writeString(dir.resolve("c.yaml"), "{store: db, lsf: {bin_dir: lsf/bin}}");
    LsfChecks checks =
        new LsfChecks(
            new Site(
                ConfigFile.read(file),
                configFile,
                new Machine(home, "poller", Map.of()),
                Set.of(Role.MANAGEMENT),
                "poller",
                "nobody",
                runner,
                Clock.systemUTC()));
    checks.reachable();
    return checks;
  }

  private String queues() throws Exception {
    Result result = checks(new ProcessRunner()).queues();
    return result.status() + ": " + result.message();
  }

  private String init(Map<String, String> environment) throws Exception {
    Machine machine = machine(environment);
    Layout layout =
        Layout.plan(new Layout.Wishes(dir.resolve("site"), null, null, null, null), machine);
    Ways ways = Ways.plan(layout, true, List.of("mgmt01"), 9733);
    return new Init(layout, machine, ways).run();
  }

  @ParameterizedTest
  @CsvSource({"IBM, HOST_", "LAVA, ''"})
  void whatInitPrintsSatisfiesTheDoctor(Dialect dialect, String prefix) throws Exception {
    start(dialect);
    String printed = init(Map.of("PATH", sim.binDir().toString()));

    List<String> lines = printed.lines().filter(line -> line.contains("_EXEC")).toList();
    assertThat(lines)
        .extracting(line -> line.split(" = ", 2)[0])
        .containsExactly(prefix + "PRE_EXEC", prefix + "POST_EXEC");
    assertThat(Files.readAllLines(dir.resolve("site/lsb.queues"))).containsAll(lines);
    lines.forEach(
        line -> sim.setQueueHook("normal", line.split(" = ", 2)[0], line.split(" = ", 2)[1]));
    assertThat(queues()).isEqualTo("OK: every queue runs both hooks: normal");
  }

  @Test
  void volclavasProfileIsFoundAndTellsTheKeysWhileItIsDown() throws Exception {
    start(Dialect.LAVA);
    sim.fail("lsid");
    Path profile =
        Files.writeString(dir.resolve("lsf/etc/volclava.sh"), "PATH=" + sim.binDir() + ":$PATH\n");

    assertThat(init(Map.of("LSF_ENVDIR", profile.getParent().toString())))
        .contains("\nPRE_EXEC = ")
        .doesNotContain("HOST_PRE_EXEC");
    assertThat(ConfigFile.read(dir.resolve("site/bhealth.yaml")).lsf().profile())
        .isEqualTo(profile);
  }

  @Test
  void withoutAnLsfInitSaysWhoseKeysItPrints() throws Exception {
    assertThat(init(Map.of())).contains("\nHOST_PRE_EXEC = ", "there, write PRE_EXEC");
  }

  @Test
  void theLiveQueueRunsBothHooks() throws Exception {
    assertThat(
            checks(
                    new LiveVolclava().answer("bqueues -l", "bqueues-l-hooks"),
                    Path.of("/shared/apps/bhealth"),
                    Path.of("/etc/bhealth/bhealth.yaml"))
                .queues())
        .isEqualTo(Result.ok("every queue runs both hooks: normal"));
  }

  @Test
  void onLavaHostKeysAreNoHooksAndAPollerThatIsNotNamedFails() throws Exception {
    start(Dialect.LAVA);
    hook("normal", "HOST_");
    hook("good", "");
    sim.setQueueHook("plain", "", "");
    sim.setQueueHook("half", "PRE_EXEC", pre());

    assertThat(queues())
        .isEqualTo("WARN: no hook in 2 queues: normal, plain\nno post-exec hook in 1 queue: half");
    assertThat(checks(new ProcessRunner()).administrator().status()).isEqualTo(Result.Status.FAIL);
  }

  @ParameterizedTest
  @EnumSource
  void aSitesOwnScriptMayRunTheHooks(Dialect dialect) throws Exception {
    start(dialect);
    sim.setQueueHook("normal", Hook.PRE.key(dialect), "/site/prolog");
    sim.setQueueHook("normal", Hook.POST.key(dialect), post());
    assertThat(queues()).startsWith("UNKNOWN: another command").endsWith("1 queue: normal");
  }

  @Test
  void onIbmAQueueSurelyLacksThemOnlyIfNothingElseCouldGiveThem() throws Exception {
    start(Dialect.IBM);
    assertThat(queues())
        .startsWith("UNKNOWN: no hook in 1 queue: normal")
        .contains("whole cluster");

    hook("good", "HOST_");
    hook("old", "");
    String lacking = "no hook in 1 queue: normal\nhooks on a job's first host only in 1 queue: old";
    assertThat(queues()).isEqualTo("WARN: " + lacking);
    sim.setApplicationHook("plain", "", "");
    assertThat(queues()).isEqualTo("WARN: " + lacking);

    sim.setApplicationHook("mpi", "HOST_PRE_EXEC", pre());
    assertThat(queues()).startsWith("UNKNOWN: " + lacking).endsWith("default one: mpi");
    sim.fail("bapp");
    assertThat(queues()).startsWith("UNKNOWN: " + lacking).contains("bapp failed");
  }

  @Test
  void anOutageOrSilenceIsUnknown() throws Exception {
    start(Dialect.LAVA);
    sim.silence("bqueues");
    assertThat(queues()).startsWith("UNKNOWN: bqueues gave no queue");
    sim.fail("bqueues");
    assertThat(queues()).startsWith("UNKNOWN: bqueues failed");
    sim.fail("lsid");
    assertThat(queues()).startsWith("UNKNOWN: needs an answer");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          /gone/lsf-hooks/pre-exec --config FILE # WARN # /gone/lsf-hooks/pre-exec
          test ! -x /typo/lsf-hooks/pre-exec || HOME/lsf-hooks/pre-exec --config FILE # WARN # /typo/lsf-hooks/pre-exec
          HOME/lsf-hooks/pre-exec --config '/no such.yaml' # WARN # /no such.yaml
          HOME/lsf-hooks/pre-exec --config HOME/config/bhealth.yaml # UNKNOWN # HOME/config/bhealth.yaml
          $TOP/lsf-hooks/pre-exec --config FILE # UNKNOWN # $TOP/lsf-hooks/pre-exec
          """)
  void aHookAtAnotherPathIsNamed(String command, String status, String path) throws Exception {
    start(Dialect.LAVA);
    hook("normal", "");
    sim.setQueueHook(
        "normal",
        "PRE_EXEC",
        command.replace("FILE", configFile().toString()).replace("HOME", HOME.toString()));

    assertThat(queues())
        .startsWith(status + ": " + path.replace("HOME", HOME.toString()) + ", ")
        .endsWith("1 queue: normal");
  }

  @Test
  void aLinkToThisTreeAndAnotherCommandsOptionAreNoFault() throws Exception {
    start(Dialect.LAVA);
    hook("normal", "");
    Path link = Files.createSymbolicLink(dir.resolve("current"), HOME);
    sim.setQueueHook(
        "normal",
        "PRE_EXEC",
        "/site/prolog --config /its.conf && { %s/lsf-hooks/pre-exec --config %s; }"
            .formatted(link, configFile()));

    assertThat(queues()).isEqualTo("OK: every queue runs both hooks: normal");
  }

  @Test
  void aQueueWithOnlyItsOwnPrologIsToldWhatEachEndLacks() throws Exception {
    start(Dialect.LAVA);
    sim.setQueueHook("normal", "PRE_EXEC", "/site/prolog");

    assertThat(queues())
        .isEqualTo(
            "WARN: no post-exec hook in 1 queue: normal\n"
                + "another command, which may or may not run the pre-exec hook, in 1 queue: normal");
  }
}
