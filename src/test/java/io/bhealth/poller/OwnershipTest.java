package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.closing.ClosureNote;
import io.bhealth.lsf.Dialect;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whose closure a host is under, and what is said of it. */
@Integration
class OwnershipTest {
  @TempDir Path dir;
  private PollerRig rig;

  private void cluster(Dialect dialect, String yaml) throws Exception {
    rig = new PollerRig(dir, dialect, 4, "closing: {max_share: 100%}\n" + yaml);
  }

  @AfterEach
  void closeStore() {
    rig.close();
  }

  @Test
  void aClosureIsOursWhileOnlyTheLogHasLostItsComment() throws Exception {
    closeN1();
    rig.lsf.switchEventLog();
    mendN1();
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void aLaterClosureFromOurOwnAccountIsNotOurs() throws Exception {
    closeN1();
    rig.lsf.openByAdministrator("n1");
    rig.lsf.closeAs(
        System.getProperty("user.name"),
        "n1",
        LocalDateTime.now(ZoneId.systemDefault()).plusSeconds(2));
    loseComments();
    mendN1();
    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(notes("n1"))
        .contains("closed by someone else", "closed it after bhealth had closed it");

    rig.lsf.openByAdministrator("n1");
    rig.poll();
    assertThat(notes("n1")).isEqualTo("[]");
  }

  @Test
  void aClosureWhoseEventWasNeverReadGoesByTheDecisionsTime() throws Exception {
    closeN1();
    rig.store.update(tables -> tables.closureNotes().put("n1", ClosureNote.NONE));
    rig.lsf.closeAs(
        System.getProperty("user.name"),
        "n1",
        LocalDateTime.ofInstant(rig.clock.instant().plusSeconds(1), ZoneId.systemDefault()));
    loseComments();
    mendN1();
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void withoutItsHistoryAClosureIsNeitherOpenedNorGivenUp() throws Exception {
    closeN1();
    loseComments();
    rig.lsf.fail("badmin");
    mendN1();
    assertThat(rig.commands("badmin hopen")).isEmpty();
    assertThat(notes("n1")).contains("closed by bhealth", "no comment and no history");

    rig.lsf.restore("badmin");
    rig.poll();
    assertThat(rig.actions()).containsExactly("close n1", "open n1");
  }

  @Test
  void hostsSaysWhatStandsInTheWay() throws Exception {
    closeN1();
    ScriptedHost n2 = rig.host("n2");
    ScriptedHost n3 = rig.host("n3");
    rig.poll(n2.sample(), n3.sample());
    rig.pass(1);
    rig.lsf.setStatus("n1", "unreach");
    rig.lsf.setStatus("n3", "unavail");
    rig.poll(n2.raise("symbol_error", 500).sample(), n3.link(HALF).sample());
    rig.pass(120);
    mendN1();
    assertThat(notes("n1")).contains("stays closed: LSF shows it unreach");
    assertThat(notes("n2")).contains("stays closed: no verification has proved a repair");
    assertThat(notes("n3")).contains("cannot be closed while LSF shows it unavail");

    rig.configure("closing: {reopen: never}");
    rig.poll();
    assertThat(notes("n1")).contains("closing.reopen leaves that to a person");
  }

  @Test
  void oldErrorsBehindSomeoneElsesClosureAreToldOnceAndWarnUntilAVerification() throws Exception {
    Path told = dir.resolve("told");
    cluster(Dialect.IBM, "notify: {command: [tee, -a, " + told + "]}");
    ScriptedHost n1 = rig.host("n1");
    ScriptedHost n2 = rig.host("n2");
    Stream.of("n1", "n2").forEach(host -> rig.lsf.closeByAdministrator(host, "new DIMM"));
    rig.poll(n1.sample(), n2.sample());
    rig.pass(1);
    rig.poll(n1.raise("symbol_error", 5000).sample());
    rig.pass(300);
    rig.poll(n1.sample(), n2.sample());
    Stream.of("n1", "n2").forEach(rig.lsf::openByAdministrator);
    rig.poll();
    rig.pass(300);
    rig.poll(n1.sample(), n2.sample());

    assertThat(Files.readAllLines(told))
        .singleElement()
        .asString()
        .contains("\"n1\"", "symbol_error 5000");
    assertThat(rig.commands("badmin hclose")).isEmpty();
    assertThat(rig.json("host n1").path("health").asText()).isEqualTo("warn");
    assertThat(notes("n1")).contains("opened despite symbol_error 5000");
    assertThat(notes("n2")).isEqualTo("[]");

    rig.poll(n1.beginVerification());
    rig.pass(6);
    rig.poll(n1.endVerification());
    assertThat(notes("n1")).isEqualTo("[]");
  }

  private void closeN1() throws Exception {
    cluster(Dialect.LAVA, "");
    rig.poll(rig.host("n1").sample());
    rig.pass(1);
    rig.poll(rig.host("n1").link(DOWN).sample());
    assertThat(rig.actions()).containsExactly("close n1");
  }

  private void loseComments() {
    rig.lsf.switchEventLog();
    rig.lsf.reconfigure();
  }

  private void mendN1() {
    rig.pass(1);
    rig.poll(rig.host("n1").link(FULL).sample());
    rig.pass(11);
    rig.poll(rig.host("n1").sample());
  }

  private String notes(String host) throws Exception {
    return rig.json("host " + host).path("notes").toString();
  }
}
