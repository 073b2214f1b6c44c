package io.bhealth.lsf;

import static io.bhealth.lsf.Captures.ibm;
import static io.bhealth.lsf.Captures.lava;
import static io.bhealth.lsf.Captures.lavaCommands;
import static io.bhealth.lsf.Captures.said;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfJob;
import io.bhealth.testing.Corpus;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Captured output of bjobs and bhist. */
class JobCapturesTest {
  private static final String LONG_NAME = "gpu-node-with-a-long-name-03";
  private static final String EC2_HOST = "ip-11-21-111-198.ec2.internal";

  private static LsfJob writing(String file, LsfJob job) {
    return new LsfJob(
        job.id(),
        job.user(),
        job.queue(),
        job.name(),
        job.status(),
        job.hosts(),
        new JobFiles("/home/alice/" + file, null));
  }

  private static LsfJob job(
      String id,
      String user,
      String queue,
      String name,
      String status,
      Map<String, Integer> hosts) {
    return new LsfJob(JobId.parse(id).orElseThrow(), user, queue, name, status, hosts);
  }

  /** Asks an LSF that gives these replies in turn. */
  private static List<LsfJob> ask(Dialect dialect, long id, Reply... replies) throws LsfException {
    Iterator<Reply> next = List.of(replies).iterator();
    Runner runner =
        command -> {
          Reply reply = next.next();
          return new Outcome.Exited(reply.status(), reply.stdout(), reply.stderr());
        };
    Client client =
        new Client(
            new LsfConfig(null, null, Duration.ZERO, Duration.ZERO, Duration.ZERO, null), runner);
    return new Bjobs(client, dialect).ask(new TreeSet<>(Set.of(id)));
  }

  @Test
  void wideOnLava() throws Exception {
    List<LsfJob> all = Bjobs.parseWide(lava("bjobs-a-w"));
    LsfJob parallel =
        job(
            "17",
            "alice",
            "hooks",
            "long-parallel with spaces",
            "RUN",
            Map.of(LONG_NAME, 2, "node2", 1));
    assertThat(all)
        .hasSize(18)
        .contains(
            parallel,
            job("4[1]", "alice", "hooks", "arr[1]", "DONE", Map.of("node1", 1)),
            job("4[2]", "alice", "hooks", "arr[2]", "DONE", Map.of("node1", 1)),
            job("3", "alice", "cleanhooks", "env-cleanhooks", "DONE", Map.of("node1", 1)),
            job("12", "alice", "hooks", "prefail", "EXIT", Map.of()));
    assertThat(Bjobs.parseWide(lava("bjobs-w"))).isEqualTo(all.subList(0, 5));
    assertThat(Bjobs.parseWide(lava("bjobs-m"))).containsExactly(parallel);
    assertThat(Bjobs.parseWide(lava("bjobs-known-and-unknown"))).containsExactly(all.get(0));
    assertThat(Bjobs.parseWide(lava("bjobs-other-user"))).containsExactly(all.get(0));
    assertThat(Bjobs.parseWide(lava("bjobs-w-unknown-state")))
        .containsExactly(job("22", "alice", "normal", "long-x", "UNKWN", Map.of("node2", 1)));
    assertThat(Bjobs.parseWide(lava("bjobs-w-host-down")))
        .extracting(LsfJob::id, LsfJob::status)
        .containsExactly(tuple(new JobId(22, 0), "RUN"));
  }

  @Test
  void wideOnIbm() throws Exception {
    String hive = "tracking_homo_sapiens_funcgen_81_38_hive-Hive-";
    assertThat(Bjobs.parseWide(ibm("ensembl-hive/bjobs_w.txt")))
        .hasSize(38)
        .contains(
            job("2037301", "us3", "yesterday", "bash", "RUN", Map.of("bc-25-1-13", 1)),
            job(
                "2068349[2]",
                "us3",
                "normal",
                hive + "normal_30GB_2cpu-361[2]",
                "RUN",
                Map.of("bc-31-1-16", 2)),
            job("2068410", "us3", "normal", hive + "normal_30GB_2cpu-362", "PEND", Map.of()),
            job(
                "276335[13]",
                "tmpseq",
                "verylong",
                hive + "verylong_rc-1[13]",
                "RUN",
                Map.of("node1322", 1)));
  }

  @Test
  void theLongFormShowsWhichJobsAreNoArrays() {
    List<LsfJob> guessed = List.of(job("17[3]", "alice", "hooks", "x[3]", "RUN", Map.of()));
    for (String name : List.of("bjobs-UF", "bjobs-l-running")) {
      assertThat(BjobsWide.settleArrays(guessed, Set.of(17L), lava(name)))
          .extracting(LsfJob::id)
          .containsExactly(new JobId(17, 0));
    }
  }

  @Test
  void json() throws Exception {
    Reply extended = ibm("batcheuphoria/bjobs_json_extended.json");
    LsfJob expected = job("22005", "otptest", "short-dmg", "ls -l", "DONE", Map.of("exec-host", 2));
    assertThat(ask(Dialect.IBM, 22005, extended)).containsExactly(expected);
    assertThat(
            ask(
                Dialect.IBM,
                22005,
                said("Cannot connect to LSF. Please wait ...\n" + extended.stdout())))
        .containsExactly(expected);
    assertThat(ask(Dialect.IBM, 22005, ibm("batcheuphoria/bjobs_json_extended_one_slot.json")))
        .extracting(LsfJob::hosts)
        .containsExactly(Map.of("exec-host", 1));
  }

  @Test
  void whatIsNotTheJsonAskedForIsAskedAgainInTheWideForm() throws Exception {
    String repeatedKey =
        ibm("batcheuphoria/bjobs_json_extended.json")
            .stdout()
            .replace("\"ls -l\"", "\"x\",\"USER\":\"root\"");
    List<Reply> unusable =
        List.of(
            ibm("batcheuphoria/bjobs_json_id_only.json"),
            ibm("batcheuphoria/bjobs_json_states.json"),
            said("{\"RECORDS\":[{" + ibm("batcheuphoria/bjobs_json_record_fragment.txt").stdout()),
            said(repeatedKey),
            lava("bjobs-json"),
            lava("bjobs-o"),
            lava("bjobs-o-short"),
            lava("bjobs-o-jobindex"),
            lava("bjobs-json-without-o"));
    for (Reply reply : unusable) {
      assertThat(ask(Dialect.IBM, 13, reply, lava("bjobs-w")))
          .extracting(LsfJob::name)
          .containsExactly("long-kill");
    }
  }

  @Test
  void noSuchJobIsAnEmptyAnswer() throws Exception {
    for (Dialect dialect : Dialect.values()) {
      for (Reply reply :
          List.of(
              lava("bjobs-none"),
              lava("bjobs-a-none"),
              lava("bjobs-unknown"),
              ibm("datadog/bjobs_no_jobs.txt"))) {
        assertThat(ask(dialect, 9999, reply)).isEmpty();
      }
    }
    assertThat(ask(Dialect.IBM, 9999, lava("bjobs-json-unknown"))).isEmpty();
    assertThat(Bhist.parse(lava("bhist-unknown"))).isEmpty();
    assertThat(Bhist.parse(lava("bhist-none"))).isEmpty();
  }

  @Test
  void anOutageIsNot() {
    Map<String, Reply> outages = new HashMap<>(lavaCommands("bjobs.*"));
    outages.keySet().removeIf(name -> !name.matches(".*(mbd|all)-(down|frozen).*"));
    assertThat(outages).hasSize(9);
    outages.put("an empty list in place of an error for the id", lava("bjobs-json-none"));
    outages.put("silence", said(""));
    for (Dialect dialect : Dialect.values()) {
      outages.forEach(
          (name, reply) ->
              assertThatThrownBy(() -> ask(dialect, 13, reply), name)
                  .isInstanceOf(LsfException.class));
    }
    assertThatThrownBy(() -> Bhist.parse(lava("bhist-all-down")))
        .hasMessageContaining("LIM is down");
  }

  @ParameterizedTest
  @CsvSource({
    "bhist-l-requeued, 6, hooks, requeue42, DONE, node1",
    "bhist-l-brequeue, 14, hooks, long-requeue, EXIT, node1",
    "bhist-l-prefail, 12, hooks, prefail, PEND,",
    "bhist-l-preabort, 7, hooks, preabort, EXIT, node1",
    "bhist-l-postfail, 9, hooks, postfail, DONE, node1",
    "bhist-l-exit3, 5, hooks, exit3, EXIT, node1",
    "bhist-mbd-down, 5, hooks, exit3, EXIT, node1",
    "bhist-mbd-frozen, 5, hooks, exit3, EXIT, node1",
    "bhist-l-killed, 13, hooks, long-kill, EXIT, node1",
    "bhist-l-killed-in-preexec, 15, hooks, slowpre-kill, EXIT, node1",
    "bhist-l-done-nopost, 3, cleanhooks, env-cleanhooks, DONE, node1"
  })
  void historyOnLava(
      String capture, String id, String queue, String name, String status, String host)
      throws Exception {
    assertThat(untimed(lava(capture)))
        .containsExactly(
            writing(
                id.equals("3") ? "3.out" : id + ".0.out",
                job(id, "alice", queue, name, status, host == null ? Map.of() : Map.of(host, 1))));
  }

  @Test
  void historyOnIbm() throws Exception {
    assertThat(Bhist.parse(ibm("datadog/bhist_2211.txt")))
        .containsExactly(
            job("2211", "test", "normal", "CPU_run.sh_1769033579", "EXIT", Map.of(EC2_HOST, 1))
                .withLength(Duration.ofSeconds(121)));
    assertThat(untimed(ibm("datadog/bhist_2212.txt")))
        .containsExactly(job("2212", "test-user", "normal", "hii", "EXIT", Map.of(EC2_HOST, 1)));
  }

  @Test
  void historyOfArrays() throws Exception {
    assertThat(untimed(ibm("datadog/bhist_2226.txt")))
        .isEqualTo(
            Stream.of("[1]", "[2]", "[3]")
                .map(
                    index ->
                        job(
                            "2226" + index,
                            "test-user",
                            "normal",
                            "myArray" + index,
                            "DONE",
                            Map.of(EC2_HOST, 1)))
                .toList());
    assertThat(untimed(lava("bhist-l-array")))
        .containsExactly(
            writing("4.1.out", job("4[1]", "alice", "hooks", "arr[1]", "DONE", Map.of("node1", 1))),
            writing(
                "4.2.out", job("4[2]", "alice", "hooks", "arr[2]", "DONE", Map.of("node1", 1))));
  }

  @Test
  void historyWithYearsOrCarriageReturnsReadsTheSame() throws Exception {
    String plain = ibm("datadog/bhist_2226.txt").stdout();
    String years =
        plain
            .replaceAll("(:\\d\\d): ", "$1 2025: ")
            .replace("\n" + " ".repeat(21), "\n" + " ".repeat(26));
    assertThat(Bhist.parse(said(years))).isEqualTo(Bhist.parse(said(plain)));
    assertThat(Bhist.parse(said(plain.replace("\n", "\r\n")))).isEqualTo(Bhist.parse(said(plain)));
  }

  @Test
  void historyGivesTheLastDispatchOfTheNewestJob() throws Exception {
    String requeued =
        lava("bhist-l-requeued")
            .stdout()
            .replace("Job <6>", "Job <4>")
            .replace("19: Dispatched to <node1>", "19: Dispatched to <node2>");
    assertThat(Bhist.parse(said(lava("bhist-l-array").stdout() + "-".repeat(78) + "\n" + requeued)))
        .containsExactly(
            writing("4.0.out", job("4", "alice", "hooks", "requeue42", "DONE", Map.of("node2", 1)))
                .withLength(Duration.ofSeconds(1)));
  }

  @Test
  void aJobWithItsOwnPreExecHasItsHostsAndLength() throws Exception {
    assertThat(Bhist.parse(said(Corpus.text("lava/live/bhist-l-job-preexec.txt"))))
        .extracting(job -> job.id().id(), LsfJob::status, LsfJob::hosts, LsfJob::length)
        .containsExactly(
            tuple(38L, "DONE", Map.of("n01", 1), Duration.ofSeconds(3)),
            tuple(39L, "EXIT", Map.of("n01", 1), null));
    assertThat(
            Bhist.parse(said(Corpus.text("lava/live/bhist-l-two-hosts-refused.txt")))
                .get(0)
                .length())
        .isEqualTo(Duration.ofSeconds(101));
  }

  @ParameterizedTest
  @CsvSource({
    "Thu Dec 31 23:50:00, Fri Jan  1 00:10:00, PT20M",
    "Mon Feb 28 12:00:00, Wed Mar  1 12:00:00, PT48H",
    "Mon Feb 28 12:00:00, Tue Mar  1 12:00:00, PT24H",
    "Tue Dec 29 03:14:47 2026, Tue Dec 29 03:16:28 2026, PT1M41S",
    "Tue Dec 29 03:14:47, Tue Dec 29 03:14:47,",
    "Dec 29 03:14, Dec 29 03:20,"
  })
  void aLengthNeedsNoYear(String start, String end, Duration length) {
    assertThat(EventTimes.between(start, end).orElse(null)).isEqualTo(length);
  }

  private static List<LsfJob> untimed(Reply reply) throws LsfException {
    return Bhist.parse(reply).stream().map(job -> job.withLength(null)).toList();
  }

  @Test
  void aJobWhoseOwnerIsInDoubtIsLeftOut() throws Exception {
    String forged =
        lava("bhist-l-exit3")
            .stdout()
            .replace("<exit3>", "<x>, User <root>, Project <p>, Command <y>");
    assertThat(Bhist.parse(said(forged))).isEmpty();
  }
}
