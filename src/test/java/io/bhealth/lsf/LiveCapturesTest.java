package io.bhealth.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.bhealth.config.ConfigFile;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import io.bhealth.testing.Corpus;
import io.bhealth.testing.LiveVolclava;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the poller and the doctor read of a live Volclava. The tests of metrics and of logs have the
 * rest. bhealth never reads {@code badmin ckconfig}, {@code lsload -l} or {@code lsb.events}.
 */
class LiveCapturesTest {
  private static final Set<Long> ANY_JOB =
      LongStream.rangeClosed(1, 700).boxed().collect(Collectors.toSet());

  private final LiveVolclava live = new LiveVolclava();
  private final LsfCommands lsf = new LsfCommands(ConfigFile.defaults().lsf(), live);

  private List<LsfJob> jobs(String capture) throws LsfException {
    live.answer("bjobs -a -w", capture);
    return lsf.jobs(ANY_JOB);
  }

  private List<LsfJob> history(String capture) throws LsfException {
    live.answer("bhist", capture);
    return lsf.pastJobs(ANY_JOB);
  }

  private HostDetail detail(String host, String capture) throws LsfException {
    live.answer("bhosts -l", capture);
    return lsf.details(List.of(host)).get(host);
  }

  /** Id, owner, queue, status, hosts, seconds of its last run, output, errors and name. */
  private static String table(List<LsfJob> jobs) {
    return jobs.stream()
        .map(
            job ->
                Stream.<Object>of(
                        job.id(),
                        job.user(),
                        job.queue(),
                        job.status(),
                        job.hosts().isEmpty() ? null : String.join(":", job.hosts().keySet()),
                        job.length() == null ? null : job.length().toSeconds(),
                        job.files().stdout(),
                        job.files().stderr(),
                        job.name() == null ? null : "<" + job.name() + ">")
                    .map(cell -> Objects.toString(cell, "-"))
                    .collect(Collectors.joining(" ", "", "\n")))
        .collect(Collectors.joining());
  }

  @Test
  void lsid() throws Exception {
    assertThat(lsf.identify())
        .isEqualTo(new Cluster("lava", "mgmt", "volclava project 2.2, Dec 29 2026", Dialect.LAVA));
  }

  @Test
  void bhostsWithAHostDown() throws Exception {
    live.answer("bhosts -w", "bhosts-w-host-down");
    assertThat(lsf.hosts())
        .containsExactly(
            new LsfHost("mgmt", "closed_Full"),
            new LsfHost("n01", "ok"),
            new LsfHost("n02", "unavail"),
            new LsfHost("n03", "closed_Adm"));
    assertThat(lsf.busyHosts()).containsExactly(new LsfHost("n02", "unavail"));
  }

  @Test
  void bhostsWithMbatchdDown() {
    live.answer("bhosts -w", "bhosts-w-mbd-down");
    assertThatThrownBy(lsf::hosts).hasMessageContaining("Connection refused by server");
  }

  @ParameterizedTest
  @CsvSource({
    "closed-by-bhealth, n01, closed_Adm, true, bhealth - mlx5_0/1 symbol_error 500 in 11 s - jobs 26 27",
    "opened-by-bhealth, n02, ok, false, bhealth opened - verified under load for 12 s",
    "comment-lost-after-log-switch, n03, closed_Adm, false,"
  })
  void bhostsLong(String capture, String host, String status, boolean ours, String comment)
      throws Exception {
    assertThat(detail(host, "bhosts-l-" + capture))
        .isEqualTo(new HostDetail(new LsfHost(host, status), comment, ours, false));
  }

  @Test
  void hhist() throws Exception {
    live.answer("badmin hhist", "badmin-hhist");
    assertThat(lsf.hostHistory("n01"))
        .extracting(HostEvent::time, HostEvent::closed, HostEvent::ours, HostEvent::comment)
        .containsExactly(
            tuple(
                "Dec 29 03:11:38",
                true,
                true,
                "bhealth - mlx5_0/1 symbol_error 500 in 11 s - jobs 26 27"),
            tuple("Dec 29 03:12:18", false, false, ""),
            tuple(
                "Dec 29 03:13:59", true, true, "bhealth - mlx5_1/1 200 Gb/s expected 400 - job 29"),
            tuple("Dec 29 03:14:38", false, false, ""),
            tuple(
                "Dec 29 03:18:40",
                true,
                true,
                "bhealth - mlx5_0/1 port_rcv_errors 900 in 11 s - job 35"),
            tuple("Dec 29 03:19:20", false, false, "looked at it"),
            tuple(
                "Dec 29 03:20:06", true, true, "bhealth - mlx5_1/1 100 Gb/s expected 400 - job 37"),
            tuple("Dec 29 03:20:53", false, false, ""));
    assertThat(lsf.hostHistory("n02"))
        .extracting(HostEvent::ours)
        .containsExactly(true, true, true, false, true);
    assertThat(lsf.hostHistory("n03"))
        .extracting(HostEvent::administrator, HostEvent::ours, HostEvent::comment)
        .containsExactly(
            tuple("lavaadm", false, "dimm swap, ticket 12"),
            tuple("lavaadm", false, ""),
            tuple("lavaadm", true, "bhealth - mlx5_0/1 link DOWN"),
            tuple("lavaadm", true, "bhealth opened - links as expected for 10 min"));
  }

  @Test
  void hhistAfterASwitchOfTheLog() throws Exception {
    live.answer("badmin hhist", "badmin-hhist-after-log-switch");
    assertThat(lsf.hostHistory("n03"))
        .containsExactly(new HostEvent(true, "lavaadm", "", false, "Dec 29 03:35:41"));
  }

  @Test
  void hhistWithNoEvent() throws Exception {
    live.answer("badmin hhist", "badmin-hhist-empty");
    assertThat(lsf.hostHistory("n02")).isEmpty();
  }

  @Test
  void hcloseByAnOrdinaryAccount() {
    live.answer("bhosts -l", "bhosts-l-comment-lost-after-log-switch");
    live.answer("badmin hclose", "badmin-hclose-denied");
    assertThatThrownBy(() -> lsf.close("n03", "test"))
        .isInstanceOfSatisfying(
            LsfException.class, e -> assertThat(e.isPermissionDenied()).isTrue());
  }

  @Test
  void bpostIsMissingWhichSaysNothingOfTheJob() throws Exception {
    Bpost.Refusal refusal =
        new Bpost(ConfigFile.defaults().lsf(), live).post(new JobId(1, 0), 100, "x").orElseThrow();
    assertThat(refusal.reason()).contains("command not found");
    assertThat(refusal.jobIsGone()).isFalse();
  }

  @Test
  void bqueuesLong() throws Exception {
    live.answer("bqueues -l", "bqueues-l-hooks");
    String line =
        "test ! -x /shared/apps/bhealth/lsf-hooks/%1$s || /shared/apps/bhealth/lsf-hooks/%1$s"
            + " --config /etc/bhealth/bhealth.yaml";
    assertThat(lsf.queueHooks())
        .containsExactly(
            new Hooks(
                "normal",
                Map.of(
                    "PRE_EXEC", line.formatted("pre-exec"),
                    "POST_EXEC", line.formatted("post-exec"))));
  }

  @Test
  void bjobsWithOddNames() throws Exception {
    // Only bjobs -UF could tell job 15 from an array, and there is no capture of that for it.
    live.answer("bjobs -a -UF", "bjobs-UF-output-files");
    assertThat(
            table(jobs("bjobs-w-odd-names").stream().filter(job -> job.id().id() != 15).toList()))
        .isEqualTo(
            """
            23 alice normal RUN n02 - - - <tty; sleep 2>
            1 alice plain DONE n03 - - - <hostname>
            4[3] alice normal DONE n01 - - - <arr[3]>
            4[2] alice normal DONE n01 - - - <arr[2]>
            4[1] alice normal DONE n03 - - - <arr[1]>
            2 alice normal DONE n01 - - - <clean>
            3 alice normal DONE n03:n02 - - - <two>
            5 alice normal DONE n03 - - - <requeue>
            6 alice normal EXIT n03 - - - <killme>
            7 bob normal DONE n03 - - - <two words  and   blanks>
            18 bob normal DONE n01 - - - <latin1 \uFFFD\uFFFD>
            14 bob normal DONE n02 - - - <tab\there \033[31mred>
            8 bob normal DONE n03 - - - <it's "quoted">
            19 bob normal DONE n01 - - - <lead and trail>
            13 bob normal DONE n02 - - - <<script>alert(1)</script>>
            10 bob normal DONE n03 - - - <größe 测试 🚀>
            9 bob normal DONE n03 - - - <a<b>, User <alice>, Project <x>
            11 bob normal DONE n02 - - - <name Dec 29 03:08>
            12 bob normal DONE n02 - - - <line1line2>
            17 bob normal DONE n01 - - - <#!/bin/sh;#BSUB -o %J.out;echo first;sleep 2>
            16[7] bob normal DONE n03 - - - <one[7]>
            20[1] bob normal DONE n03 - - - <my arr[1]>
            20[2] bob normal DONE n03 - - - <my arr[2]>
            21 averyverylongusername normal DONE n03 - - - <longuser>
            22 alice normal DONE n02 - - - <hostname; sleep 2>
            """);
  }

  @Test
  void bjobsWithAHostDown() throws Exception {
    assertThat(table(jobs("bjobs-w-host-down")))
        .isEqualTo(
            """
            36 alice normal UNKWN n02 - - - <hostdies>
            32 alice normal PSUSP - - - - <held>
            """);
  }

  @Test
  void bjobsThatHasForgottenSome() throws Exception {
    assertThat(table(jobs("bjobs-w-forgotten")))
        .isEqualTo("32 alice normal PSUSP - - - - <held>\n");
  }

  @Test
  void bjobsUnformattedNamesTheOutputFiles() {
    assertThat(JobBlock.allIn(Captures.said(Corpus.text("lava/live/bjobs-UF-output-files.txt"))))
        .extracting(JobBlock::id, JobBlock::files)
        .containsExactly(
            tuple(new JobId(26, 0), new JobFiles("/home/alice/26.out", "/home/alice/26.err")));
    assertThat(JobBlock.allIn(Captures.lava("bjobs-UF")))
        .extracting(block -> block.files().stdout())
        .containsExactly("/home/alice/17.0.out", "/home/alice/5.0.out");
  }

  /** Job 9's name imitates the owner's field, so it is left out. */
  @Test
  void bhistOfAllKinds() throws Exception {
    assertThat(table(history("bhist-l-all")))
        .isEqualTo(
            """
            1 alice plain DONE n03 - /home/alice/1.out - -
            2 alice normal DONE n01 11 /home/alice/2.out /home/alice/2.err <clean>
            3 alice normal DONE n03:n02 12 /home/alice/3.out - <two>
            4[1] alice normal DONE n03 9 /home/alice/4.1.out - <arr[1]>
            4[2] alice normal DONE n01 8 /home/alice/4.2.out - <arr[2]>
            4[3] alice normal DONE n01 7 /home/alice/4.3.out - <arr[3]>
            5 alice normal DONE n03 4 /home/alice/5.out - <requeue>
            6 alice normal EXIT n03 24 /home/alice/6.out - <killme>
            7 bob normal DONE n03 6 /home/bob/7.out - <two words  and   blanks>
            8 bob normal DONE n03 7 /home/bob/8.out - <it's "quoted">
            10 bob normal DONE n03 7 /home/bob/10.out - <größe 测试 🚀>
            11 bob normal DONE n02 7 /home/bob/11.out - <name Dec 29 03:08>
            12 bob normal DONE n02 7 /home/bob/12.out - <line1line2>
            13 bob normal DONE n02 7 /home/bob/13.out - <<script>alert(1)</script>>
            14 bob normal DONE n02 6 /home/bob/14.out - <tab here \033[31mred>
            15 bob normal DONE n01 5 /home/bob/15.out - -
            16[7] bob normal DONE n03 5 /home/bob/16.out - <one[7]>
            17 bob normal DONE n01 7 /home/bob/17.out - -
            18 bob normal DONE n01 6 /home/bob/18.out - <latin1 \uFFFD\uFFFD>
            19 bob normal DONE n01 7 /home/bob/19.out - <  lead and trail  >
            20[1] bob normal DONE n03 6 /home/bob/20.out - <my arr[1]>
            20[2] bob normal DONE n03 3 /home/bob/20.out - <my arr[2]>
            21 averyverylongusername normal DONE n03 6 /home/averyverylongusername/21.out - <longuser>
            22 alice normal DONE n02 8 - - -
            23 alice normal DONE n02 8 - - -
            24 bob normal DONE n03 4 /home/bob/24.out - <LONG>
            25 bob normal DONE n03 3 /home/bob/25.out - -
            26 alice normal EXIT n01 17 /home/alice/26.out /home/alice/26.err <cfd>
            27 bob normal DONE n01 17 /home/bob/27.out - <neighbour>
            28 alice normal DONE n02 3 /home/alice/28.out - <capped>
            """
                .replace("LONG", "long_".repeat(48)));
  }

  /** Job 651 is left out as job 9 is. */
  @Test
  void bhistOfForgottenJobs() throws Exception {
    assertThat(table(history("bhist-l-forgotten")))
        .isEqualTo(
            """
            645 alice normal EXIT n01 15 /home/alice/645.out /home/alice/645.err <ucx>
            646 alice normal DONE n02:n03 4 /home/alice/646.out - <two>
            647 alice normal DONE n02:n03 4 /home/alice/647.out - <twopre>
            648[1] alice normal EXIT n01 19 /home/alice/648.1.out /home/alice/648.1.err <arr[1]>
            648[2] alice normal EXIT n01 15 /home/alice/648.2.out /home/alice/648.2.err <arr[2]>
            649 alice normal EXIT n03 19 /home/alice/outdir - <dir>
            650 alice normal EXIT n03 1 /home/alice/dir with space/o - -
            652 alice normal DONE n02 2 /home/alice/652.out - <größe 测试 🚀 [x>
            653 alice normal EXIT n02 15 /home/alice/653.out /home/alice/653.err -
            """);
  }

  @Test
  void bhistOfReusedIds() throws Exception {
    assertThat(table(history("bhist-l-reused-id")))
        .isEqualTo(
            """
            3 bob normal DONE n01 3 /home/bob/3.out - <wrap6>
            4 bob normal DONE n01 4 /home/bob/4.out - <wrap7>
            """);
  }

  @Test
  void bhistOfJobsWithTheirOwnPreExec() throws Exception {
    assertThat(table(history("bhist-l-job-preexec")))
        .isEqualTo(
            """
            38 bob normal DONE n01 3 /home/bob/38.out - <userpre>
            39 bob normal EXIT n01 - - - <preabort>
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "gate-refusal, 29 alice normal DONE n02 4 /home/alice/29.out - <gated>",
    "two-hosts-refused, 30 alice normal DONE n01:n02 101 /home/alice/30.out - <mpi2>"
  })
  void bhistOfARefusedJob(String capture, String job) throws Exception {
    assertThat(table(history("bhist-l-" + capture))).isEqualTo(job + "\n");
  }
}
