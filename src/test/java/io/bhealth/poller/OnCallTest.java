package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.config.Judges;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobQuery;
import io.bhealth.report.Viewer;
import io.bhealth.report.json.JobJson;
import io.bhealth.store.OpenRequests;
import io.bhealth.testing.Integration;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an administrator sees and does once a host is closed: status, note and open. */
@Integration
class OnCallTest {
  private static final List<String> ALL = List.of("n1", "n2", "n3", "n4", "n5", "n6");
  private static final String ME =
      System.getenv().containsKey("SUDO_USER") ? "" : System.getProperty("user.name");

  @TempDir Path dir;
  private PollerRig rig;

  @BeforeEach
  void cluster() throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 7, "closing: {max_share: 100%}");
    after(0);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aClosedHostSaysWhatToDoDaysLater() throws Exception {
    rig.lsf.run(new JobId(7, 0), "alice", "normal", "mpi", List.of("n1"));
    rig.poll(rig.host("n1").start(7));
    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    after(3 * 24 * 60);

    JsonNode host = rig.json("host n1");
    assertThat(host.get("findings")).isEmpty();
    assertThat(host.get("closed_since").asText()).isEqualTo("2026-01-05T08:01:00Z");
    assertThat(host.get("reopens").asText()).isEqualTo("verify");
    assertThat(host.at("/closure/cause/0/kind").asText()).isEqualTo("physical-errors");
    assertThat(rig.text("host n1", 0))
        .contains(
            "Running    7 (alice)",
            "reseat, clean or replace the cable of n1 mlx5_0/1",
            " verify --port mlx5_0/1 -- ib_write_bw -d mlx5_0 -i 1 -b -D 360 PEER\n");
  }

  @Test
  void theWayBackFollowsTheCauseAndThePollersPolicy() throws Exception {
    rig.host("n1").link(DOWN);
    after(1);
    assertThat(rig.json("host n1").get("reopens").asText()).isEqualTo("by-itself");

    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    assertThat(rig.json("host n1").get("reopens").asText()).isEqualTo("verify");

    rig.configure("mode: observe");
    after(1);
    assertThat(rig.json("host n1").get("reopens").asText()).isEqualTo("by-hand");
  }

  @Test
  void openIsAPersonsOpeningAndOnRecord() throws Exception {
    rig.host("n1").link(HALF);
    after(1);
    rig.text("open n1 --reason known,slow", 1);
    after(1);
    after(60);

    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
    assertThat(rig.json("actions").at("/1/reason").asText())
        .startsWith("opened by " + ME)
        .endsWith(": known,slow");
  }

  @Test
  void aJobsOwnerIsNotToldWhoOpenedItsHostOrWhy() throws Exception {
    rig.lsf.run(new JobId(7, 0), "alice", "normal", "mpi", List.of("n1"));
    rig.poll(rig.host("n1").start(7));
    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    rig.whilePolling("open", "n1", "--reason", "bob's deadline");

    JobAnswer.Single job =
        (JobAnswer.Single)
            rig.store.read(
                tables ->
                    new JobQuery(tables, Judges.ofJobs(rig.config), rig.clock.instant())
                        .find(new JobId(7, 0), Viewer.user("alice")));
    assertThat(JobJson.write(job).toString())
        .contains("opened by an administrator")
        .doesNotContain("bob");
    assertThat(rig.text("job 7", 0)).contains("bob's deadline");
  }

  @Test
  void openWorksWhereOnlyAPersonMayOpen() throws Exception {
    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    rig.configure("mode: observe");
    rig.text("open n1 --reason done", 1);
    after(1);

    assertThat(rig.lsf.status("n1")).isEqualTo("ok");
  }

  @Test
  void openLeavesOtherPeoplesClosuresAlone() throws Exception {
    rig.host("n1").link(HALF);
    rig.lsf.closeByAdministrator("n2", "new DIMM");
    after(1);
    assertThat(rig.text("open n2 n3 --reason x", 1))
        .contains(
            "n2: not opened: someone else has it closed (\"new DIMM\")",
            "n3: bhealth does not have it closed");

    rig.text("open n1 --reason x", 1);
    rig.lsf.closeByAdministrator("n1", "mine now");
    after(1);

    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(rig.store.read(tables -> new OpenRequests(tables).answers(List.of("n1"))).get("n1"))
        .isNotEmpty();
  }

  @Test
  void aRequestOutlivesNeitherItsTimeNorItsClosure() throws Exception {
    ALL.subList(0, 2).forEach(host -> rig.host(host).link(HALF));
    after(1);
    rig.text("open n1 --reason x", 1);
    after(16);
    rig.text("open n2 --reason x", 1);
    rig.lsf.openByAdministrator("n2");
    after(1);
    rig.host("n2").link(DOWN);
    after(1);
    after(1);

    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(List.of(rig.lsf.status("n1"), rig.lsf.status("n2"))).containsOnly("closed_Adm");
  }

  @Test
  void othersClosuresAndUnavailableHostsAreNotOk() throws Exception {
    rig.lsf.closeByAdministrator("n2", "new DIMM");
    rig.lsf.closeByAdministrator("n7", "no adapter");
    rig.lsf.setStatus("n3", "unavail");
    after(1);
    rig.lsf.closeByAdministrator("n2", "new board");
    after(10);

    JsonNode closed = rig.json("hosts --closed");
    assertThat(closed.findValuesAsText("lsf_comment")).containsExactly("no adapter", "new board");
    assertThat(closed.at("/1/closed_since").asText()).isEqualTo("2026-01-05T08:01:00Z");
    assertThat(rig.text("status", 0)).contains("7: 2 closed by others, 1 unavailable, 4 ok");

    rig.lsf.openByAdministrator("n7");
    rig.lsf.openByAdministrator("n2");
    after(1);
    assertThat(rig.json("hosts --closed")).isEmpty();
  }

  @Test
  void aNoteShowsWithItsHostAsTextUntilItIsCleared() throws Exception {
    rig.host("n1").link(HALF);
    after(1);
    rig.text("note n[1-2] =INC4411,\033[2J cable ordered", 0);
    after(120);

    for (String line : List.of("hosts n1 n3", "host n1", "status", "hosts --csv")) {
      assertThat(rig.text(line, 0)).as(line).contains("\"=INC4411,?[2J cable ordered\"", ME);
    }
    assertThat(rig.json("host n2").at("/remarks/0/time").asText())
        .isEqualTo("2026-01-05T08:01:00Z");
    assertThat(rig.text("note n1 n2 swapped", 2)).contains("'n2' is a host");
    assertThat(rig.text("note n1,n99 swapped", 1)).contains("n99");

    rig.text("note n1 --clear", 0);
    assertThat(rig.text("host n1", 0)).doesNotContain("INC4411");
    assertThat(rig.text("note n1", 0)).contains("INC4411").doesNotContain("swapped");
  }

  @Test
  void statusSaysWhatWaitsForAPerson() throws Exception {
    rig.host("n6").raise("symbol_error", 5000);
    after(1);
    ALL.subList(0, 4).forEach(host -> rig.host(host).raise("link_downed", 1).link(DOWN));
    after(1);

    JsonNode status = rig.json("status");
    assertThat(status.get("poller").asText()).isEqualTo("stopped");
    assertThat(status.get("incidents")).hasSize(1);
    assertThat(
            status
                .get("waiting_for_a_person")
                .valueStream()
                .map(one -> one.get("hosts") + " " + one.get("what").asText())
                .skip(1))
        .containsExactly(
            "[\"n1\",\"n2\",\"n3\",\"n4\"] find the one cause of incident 1, such as a switch",
            "[\"n6\"] repair, then `bhealth verify`");
    assertThat(rig.text("status", 0).lines()).hasSizeLessThanOrEqualTo(24);

    assertThat(rig.text("host n1", 0))
        .contains("part of incident 1", "leave its cables alone")
        .doesNotContain("check the cable");

    ALL.forEach(host -> rig.host(host).link(FULL));
    after(1);
    assertThat(rig.json("status").get("incidents")).isEmpty();
  }

  @Test
  void aClosureThatMissedItsIncidentJoinsIt() throws Exception {
    ALL.subList(0, 4).forEach(host -> rig.host(host).raise("link_downed", 1).link(DOWN));
    after(1);
    rig.store.update(tables -> tables.decisions().takeOutOfIncidents(ALL));
    after(1);

    assertThat(rig.json("incidents").at("/0/closed"))
        .map(JsonNode::asText)
        .isEqualTo(ALL.subList(0, 4));
  }

  @Test
  void aClosureThatOnlyLsfRemembersHasAWayBack() throws Exception {
    rig.lsf.closeByAdministrator("n1", "bhealth - mlx5_0/1 symbol_error 500 in 15 min");
    after(1);

    assertThat(rig.text("host n1", 0))
        .contains("a cause that this store does not have", "verify --port mlx5_0/1");
    assertThat(rig.whilePolling("open", "n1", "--reason", "x")).isEqualTo("n1: opened.\n");
  }

  @Test
  void openIsRefusedAtOnceIfLsfDeniesThePoller() throws Exception {
    rig.host("n1").link(HALF);
    after(1);
    rig.lsf.denyAdministrator();
    rig.text("open n1 --reason x", 1);
    after(1);

    assertThat(rig.store.read(tables -> new OpenRequests(tables).answers(ALL)).get("n1"))
        .startsWith("badmin hopen failed");
    assertThat(rig.text("status", 0)).contains("find out why badmin fails");
  }

  private void after(int minutes) {
    rig.pass(minutes);
    rig.poll(ALL.stream().map(host -> rig.host(host).sample()).toArray(Sample[]::new));
  }
}
