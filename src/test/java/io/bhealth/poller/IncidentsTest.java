package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static io.bhealth.testing.ScriptedHost.FULL;
import static io.bhealth.testing.ScriptedHost.HALF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.Sample;
import io.bhealth.model.json.Json;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sixteen hosts on four leaves, with a cap of six. */
@Integration
class IncidentsTest {
  private static final Link INIT = new Link(LinkState.INIT, 400.0, 4);
  private static final List<String> LEAF = List.of("n1", "n2", "n3", "n4");
  private static final List<String> ALL =
      IntStream.rangeClosed(1, 16).mapToObj(i -> "n" + i).toList();

  @TempDir Path dir;
  private final ScriptedFabric fabric = new ScriptedFabric(4);
  private PollerRig rig;

  @BeforeEach
  void cluster() throws Exception {
    rig =
        new PollerRig(
            dir,
            Dialect.IBM,
            ALL.size(),
            "closing: {max_hosts: 6, max_share: 100%}\nnotify: {command: [tee, -a, "
                + Files.createFile(dir.resolve("told"))
                + "]}");
    ALL.forEach(host -> rig.host(host).guid(fabric.guid(host)));
    after(0);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void aLineLoggedTogetherTakesInAHostOnAnotherSwitch() throws IOException {
    rig.sweep(fabric);
    after(1);
    rig.pass(1);
    rig.poll(
        Stream.of("n1", "n2", "n3", "n4", "n5")
            .map(host -> rig.host(host).sample())
            .map(
                sample ->
                    sample.withObservations(
                        List.of(
                            Observation.event(
                                Catalogue.COMMAND_TIMEOUT,
                                ScriptedHost.PORT,
                                "timeout",
                                sample.at()))))
            .toArray(Sample[]::new));

    assertThat(closed()).isEmpty();
    assertThat(rig.json("incidents").at("/0/host_count").asInt()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLeafThatRestartsTwiceIsOneIncidentAndCountsAgainstNoCable(boolean swept)
      throws IOException {
    if (swept) {
      rig.sweep(fabric);
    }
    for (int restart = 0; restart < 2; restart++) {
      drop(LEAF);
      after(1);
      assertThat(closed()).containsExactly("n1", "n2", "n3");

      set(LEAF, FULL);
      after(3);
      assertThat(closed()).isEmpty();
    }
    after(20);

    assertThat(closed()).isEmpty();
    JsonNode incidents = rig.json("incidents");
    assertThat(incidents).hasSize(1);
    assertThat(incidents.get(0).get("what").asText()).isEqualTo("links down 2 times");
    assertThat(incidents.get(0).get("hosts")).extracting(JsonNode::asText).isEqualTo(LEAF);
    assertThat(incidents.get(0).get("switches"))
        .extracting(JsonNode::asText)
        .isEqualTo(swept ? List.of("leaf1") : List.of());
    assertThat(told())
        .hasSize(2)
        .last()
        .asString()
        .matches(
            "resolved: End of incident 1 \\(4 hosts( behind switch leaf1)?: links down 2 times\\)");
  }

  @Test
  void aCableThatFlapsByItselfIsClosedThoughItsLeafRestartedToo() {
    flap(LEAF);
    after(1);
    flap(List.of("n1"));
    after(5);
    assertThat(closed()).isEmpty();

    flap(List.of("n1"));
    after(5);
    assertThat(closed()).containsExactly("n1");
  }

  @Test
  void anUnrelatedFaultFindsRoomWhileAnIncidentWouldFillTheCap() {
    drop(ALL.subList(0, 12));
    after(1);
    rig.host("n16").raise("symbol_error", 60_000);
    after(1);
    assertThat(closed()).containsExactly("n1", "n2", "n3", "n16");

    set(ALL, FULL);
    after(1);
    assertThat(closed()).containsExactly("n16");
  }

  @Test
  void hostsClosedBeforeTheIncidentShowedAreOpenedWithTheRest() {
    flap(LEAF);
    after(1);
    rig.pass(5);
    flap(LEAF);
    LEAF.forEach(host -> rig.poll(rig.host(host).sample()));
    after(1);

    assertThat(closed()).isEmpty();
  }

  /** n1 was closed in the incident, and n4 was held. */
  @ParameterizedTest
  @ValueSource(strings = {"n1", "n4"})
  void aLinkThatStaysDownWhenTheOthersAreBackIsItsOwnFault(String dead) throws IOException {
    drop(LEAF);
    after(1);
    set(LEAF, FULL);
    rig.host(dead).link(DOWN);
    after(1);
    after(3);

    assertThat(closed()).containsExactly(dead);
    assertThat(rig.json("incidents").get(0).get("still_out"))
        .extracting(JsonNode::asText)
        .containsExactly(dead);
    assertThat(told())
        .hasSize(3)
        .endsWith("resolved: End of incident 1 (4 hosts: links down); still closed: " + dead);
    assertThat(told().get(1)).startsWith("close: mlx5_0/1 link DOWN");
  }

  @Test
  void aLinkThatComesBackSlowIsItsOwnFault() {
    drop(LEAF);
    after(1);
    set(LEAF, FULL);
    rig.host("n2").link(HALF);
    after(1);
    after(3);

    assertThat(closed()).containsExactly("n2");
  }

  @Test
  void errorsThatCameWithTheDropAreExcusedAndLaterOnesAreNot() {
    flap(LEAF);
    LEAF.forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(1);
    assertThat(closed()).isEmpty();

    rig.host("n3").raise("symbol_error", 5000);
    after(1);
    assertThat(closed()).containsExactly("n3");
  }

  @Test
  void errorsOnManyLinksAtOnceCloseNoneButOnAFewCloseEach() throws IOException {
    ALL.subList(0, 10).forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(1);
    assertThat(closed()).isEmpty();
    assertThat(rig.json("incidents").get(0).get("what").asText()).isEqualTo("physical errors");

    after(10);
    ALL.subList(12, 15).forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(1);
    assertThat(closed()).containsExactly("n13", "n14", "n15");
  }

  @Test
  void aPortInInitHasFiveMinutes() {
    set(List.of("n1", "n2"), INIT);
    after(1);
    after(4);
    assertThat(closed()).isEmpty();

    rig.host("n2").link(FULL);
    after(1);
    assertThat(closed()).containsExactly("n1");
  }

  @Test
  void aLongOutageOfTheSubnetManagerIsAnIncident() throws IOException {
    set(ALL, INIT);
    after(1);
    after(5);
    assertThat(closed()).hasSize(3);

    set(ALL, FULL);
    after(1);
    assertThat(closed()).isEmpty();
    assertThat(told()).hasSize(1);
  }

  @Test
  void linksThatSlowTogetherLeaveRoomAndReopenHoweverLongItTakes() {
    for (String host : ALL.subList(0, 8)) {
      rig.clock.advance(Duration.ofSeconds(7));
      rig.poll(rig.host(host).link(HALF).sample());
    }
    rig.host("n16").raise("symbol_error", 60_000);
    after(1);
    after(600);
    assertThat(closed()).containsExactly("n1", "n2", "n3", "n16");

    set(ALL, FULL);
    after(1);
    assertThat(closed()).containsExactly("n16");
  }

  @Test
  void aBacklogReadNewestFirstInventsNoIncident() throws IOException {
    for (int minute = 0; minute < 90; minute++) {
      if (minute == 40 || minute == 45) {
        flap(LEAF);
      }
      if (minute % 9 == 1 && minute < 75) {
        rig.host("n" + (8 + minute / 9)).raise("symbol_error", 5000);
      }
      rig.pass(1);
      rig.deliver(samples());
    }
    boolean more = true;
    while (more) {
      more = rig.ingest(true).more();
    }
    after(1);

    assertThat(closed()).containsExactly("n12", "n13", "n14", "n15", "n16");
    assertThat(rig.json("incidents").findValuesAsText("what"))
        .containsExactly("links down 2 times");
  }

  @Test
  void aHostWhoseRecordsOfTheIncidentWereLostIsExcusedToo() {
    for (int restart = 0; restart < 2; restart++) {
      flap(ALL.subList(0, 8));
      rig.pass(1);
      rig.poll(ALL.stream().skip(1).map(host -> rig.host(host).sample()).toArray(Sample[]::new));
    }
    after(1);

    assertThat(closed()).isEmpty();
  }

  @Test
  void aWrongClockIsAllowedForInABacklog() throws IOException {
    rig.host("n5").clockAhead(Duration.ofMinutes(-10));
    after(15);
    after(2);
    for (int minute = 0; minute < 8; minute++) {
      flap(ALL.subList(0, minute % 4 == 1 ? 8 : 0));
      rig.pass(1);
      rig.deliver(samples());
    }
    after(0);
    after(2);

    assertThat(closed()).isEmpty();
  }

  @Test
  void aPortThatFlapsFarMoreThanItsFellowsIsNotExcused() {
    flap(LEAF);
    rig.host("n16").raise("link_downed", 25);
    after(1);

    assertThat(closed()).containsExactly("n16");
  }

  @Test
  void anIncidentThatGoesOnExcusesNoNewcomerAndItsHostsRefuseNoJob() {
    for (int minute = 0; minute < 5; minute++) {
      ALL.subList(0, 8).forEach(host -> rig.host(host).raise("symbol_error", 5000));
      rig.host("n16").raise("symbol_error", minute < 3 ? 0 : 60_000);
      after(1);
    }

    assertThat(closed()).containsExactly("n16");
    assertThat(rig.closable()).containsExactlyInAnyOrderElementsOf(ALL.subList(8, 16));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aHostThatAPersonOpenedBetweenRestartsIsNoNewcomerAtTheThird(int openedAfter) {
    rig.lsf.closeByAdministrator("n1", "new disk");
    for (int restart = 0; restart < 2; restart++) {
      flap(ALL.subList(0, 8));
      after(1);
      if (restart == openedAfter) {
        rig.lsf.openByAdministrator("n1");
      }
      after(5);
      after(5);
    }
    restartBesideABadCable();

    assertThat(closed()).containsExactly("n16");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 300})
  void hostsWhoseNeighboursAPersonOpenedAreInTheSameCompanyNextTime(int minutes) {
    List<String> opened = ALL.subList(0, 6);
    opened.forEach(host -> rig.lsf.closeByAdministrator(host, "new disks"));
    flap(ALL.subList(0, 8));
    after(1);
    opened.forEach(rig.lsf::openByAdministrator);
    after(5);
    after(minutes);
    after(1);
    flap(ALL.subList(0, 8));
    ALL.subList(0, 8).forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(1);
    after(3);

    assertThat(closed()).isEmpty();
  }

  @Test
  void aPartInAnotherIncidentMakesNoHostAPartOfOneThatGoesOn() {
    ALL.subList(8, 16).forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(1);
    after(10);
    after(1);
    for (int minute = 0; minute < 5; minute++) {
      ALL.subList(0, 8).forEach(host -> rig.host(host).raise("symbol_error", 5000));
      rig.host("n16").raise("symbol_error", minute < 3 ? 0 : 60_000);
      after(1);
    }

    assertThat(closed()).containsExactly("n16");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 700})
  void behindAPersonsClosureOnlyAHostsOwnErrorsAreAWarning(int own) throws IOException {
    rig.lsf.closeByAdministrator("n1", "new disk");
    rig.pass(1);
    flap(ALL.subList(0, 8));
    rig.poll(rig.host("n1").raise("symbol_error", 5000).sample());
    after(0);
    after(10);
    rig.host("n1").raise("symbol_error", own);
    after(1);
    rig.lsf.openByAdministrator("n1");
    after(1);

    String told = rig.text("actions", 0).replaceAll("\\s+", " ");
    assertThat(told).doesNotContain("symbol_error 5");
    assertThat(told.contains("despite mlx5_0/1 symbol_error 700")).isEqualTo(own > 0);
  }

  @Test
  void hostsAreToldOfTheErrorsThatTheyCountedWhileWaitingForTheManager() {
    set(ALL, INIT);
    after(1);
    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    set(ALL, FULL);
    after(1);

    Map<String, Moment> excused = rig.spool.readNotice().orElseThrow().spent();
    assertThat(excused).containsOnlyKeys("n1");
    assertThat(excused.get("n1").time()).isEqualTo(rig.clock.instant());
  }

  @Test
  void aHostThatMetOnlyTheSecondRestartIsNoNewcomerAtTheThird() {
    flap(ALL.subList(1, 8));
    after(1);
    after(5);
    flap(ALL.subList(0, 8));
    after(1);
    after(5);
    restartBesideABadCable();

    assertThat(closed()).containsExactly("n16");
  }

  @Test
  void anOldIncidentThatGoesOnSwallowsNoNewOne() throws IOException {
    set(LEAF, HALF);
    after(1);
    after(2880);
    drop(ALL);
    after(1);

    assertThat(rig.json("incidents").findValuesAsText("what"))
        .containsExactly("slow links", "links down");
    assertThat(told()).hasSize(2);
  }

  @Test
  void rebootsAreNoIncidentAndDoNotHideOne() throws IOException {
    LEAF.forEach(host -> rig.host(host).rebootDiskless().link(INIT));
    after(0);
    set(LEAF, FULL);
    after(180);
    assertThat(rig.json("incidents")).isEmpty();

    restartTwice(LEAF);
    assertThat(closed()).isEmpty();
  }

  @Test
  void oneFlapInOtherCompanyCostsOneFlap() {
    flap(List.of("n1", "n2", "n3", "n4", "n9"));
    after(1);
    after(120);
    restartTwice(ALL.subList(8, 16));

    assertThat(closed()).isEmpty();
  }

  /** On RoCE a sample sees a link down before ethtool has counted it. */
  @Test
  void linksThatWentDownWithoutCountingAreCompanyToo() throws IOException {
    List<String> fellows = ALL.subList(1, 8);
    set(fellows, DOWN);
    flap(List.of("n1"));
    after(1);
    set(fellows, FULL);
    after(3);
    after(120);
    rig.host("n1").raise("symbol_error", 5000);
    flap(ALL.subList(0, 8));
    after(1);

    assertThat(closed()).isEmpty();
    assertThat(rig.json("incidents").at("/1/host_count").asInt()).isEqualTo(8);
  }

  @Test
  void hostsClosedForTheirOwnFaultsTakeNoneOfTheIncidentsHalf() {
    ALL.subList(13, 16).forEach(host -> rig.host(host).raise("symbol_error", 60_000));
    after(1);
    after(5);
    flap(ALL);
    after(1);
    after(120);
    drop(LEAF);
    after(1);

    assertThat(closed()).containsExactly("n1", "n2", "n3", "n14", "n15", "n16");
  }

  @Test
  void anIncidentsExcuseEndsThoughThePortWasUnreadForASample() {
    drop(LEAF);
    after(1);
    rig.host("n1").link(Link.UNKNOWN);
    after(1);
    set(LEAF, FULL);
    after(1);
    rig.host("n1").raise("symbol_error", 60_000);
    after(15);
    assertThat(closed()).containsExactly("n1");
  }

  @Test
  void errorsThatAddUpOnManyLinksAreAnIncidentButForOneFarBeyondTheRest() throws IOException {
    for (int errors : List.of(60, 60, 5000, 60, 60, 70)) {
      ALL.subList(0, 12).forEach(host -> rig.host(host).raise("symbol_error", errors));
      rig.host("n16").raise("symbol_error", errors == 70 ? 60_000 : 0);
      after(1);
    }
    assertThat(closed()).containsExactly("n16");
    assertThat(rig.json("incidents")).hasSize(1);
  }

  @Test
  void aBadCableAmongStrayErrorsIsClosed() {
    ALL.forEach(host -> rig.host(host).raise("symbol_error", 3));
    rig.host("n5").raise("symbol_error", 1000);
    after(1);
    assertThat(closed()).containsExactly("n5");
  }

  @Test
  void hostsThatComeToWaitForTheManagerOneByOneAreAnIncident() throws IOException {
    for (String host : ALL.subList(0, 6)) {
      rig.host(host).link(INIT);
      after(2);
    }
    after(5);
    assertThat(closed()).hasSize(3);
    assertThat(rig.json("incidents")).hasSize(1);

    set(ALL, FULL);
    after(1);
    assertThat(closed()).isEmpty();
  }

  @Test
  void aClosureThatWasAnnouncedAloneGivesWayToItsIncident() throws IOException {
    drop(LEAF);
    rig.pass(1);
    rig.poll(rig.host("n1").sample());
    after(0);
    set(LEAF, FULL);
    after(1);
    assertThat(told())
        .hasSize(3)
        .last()
        .isEqualTo("resolved: n1: not over, but now part of incident 1");
  }

  @Test
  void threeHostsThatFlapTogetherTwiceAreAnIncidentAndTwoAreNot() {
    restartTwice(List.of("n1", "n2", "n3"));
    assertThat(closed()).isEmpty();
    restartTwice(List.of("n15", "n16"));
    assertThat(closed()).containsExactly("n15", "n16");
  }

  @Test
  void aSmallLeafWithOneEarlierFlapRestartsTwice() {
    flap(List.of("n1"));
    after(1);
    after(20);
    after(1);
    restartTwice(LEAF);
    assertThat(closed()).isEmpty();
  }

  @Test
  void errorsJustBeforeALeafRestartsArePartOfItButNotABadCablesOlderOnes() {
    List<String> leaf = ALL.subList(0, 5);
    rig.host("n5").raise("symbol_error", 800);
    after(1);
    after(10);
    leaf.forEach(host -> rig.host(host).raise("symbol_error", 800));
    after(1);
    drop(leaf);
    after(1);
    set(leaf, FULL);
    after(2);
    assertThat(closed()).containsExactly("n5");
  }

  @Test
  void recordsThatCameEquallyLateAreNoSlowClock() throws Exception {
    for (int i = 0; i < 3; i++) {
      rig.pass(7);
      Sample late = rig.host("n1").sample();
      rig.pass(3);
      rig.poll(late);
    }
    rig.pass(5);
    Sample before = rig.host("n1").sample();
    List<Sample> others = ALL.subList(1, 6).stream().map(host -> rig.host(host).sample()).toList();
    rig.pass(1);
    rig.deliver(others);
    rig.deliver(List.of(before));
    flap(ALL.subList(0, 6));
    ALL.subList(0, 6).forEach(host -> rig.host(host).raise("symbol_error", 5000));
    after(0);
    assertThat(closed()).isEmpty();
  }

  @Test
  void errorsThatASecondRestartTurnsOutToExplainKeepNoHostClosedAfterALongOutage() {
    List<String> leaf = ALL.subList(0, 6);
    drop(leaf);
    after(1);
    after(90);
    rig.lsf.fail("badmin");
    set(leaf, FULL);
    after(1);
    rig.pass(2);
    flap(leaf);
    rig.poll(rig.host("n1").raise("symbol_error", 5000).sample());
    rig.lsf.restore("badmin");
    after(0);
    after(1);
    assertThat(closed()).isEmpty();
  }

  @Test
  void aHostThatCameBackSlowStaysClosedThoughItsLinkRecovers() {
    drop(LEAF);
    after(1);
    set(LEAF, FULL);
    rig.host("n2").link(HALF);
    after(1);
    after(3);
    rig.host("n2").link(FULL);
    after(1);
    after(15);
    assertThat(closed()).containsExactly("n2");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 120})
  void aRepairThatMetAnIncidentIsNotHeldAgainstTheNextOne(int minutes) {
    rig.lsf.closeByAdministrator("n1", "new cable");
    flap(List.of("n1"));
    flap(ALL.subList(8, 16));
    after(1);
    rig.lsf.openByAdministrator("n1");
    after(10);
    after(minutes);
    after(1);
    flap(ALL.subList(0, 6));
    rig.host("n1").raise("symbol_error", 5000);
    after(1);
    assertThat(closed()).isEmpty();
  }

  private void restartTwice(List<String> hosts) {
    for (int restart = 0; restart < 2; restart++) {
      flap(hosts);
      after(1);
      after(5);
    }
  }

  private void restartBesideABadCable() {
    flap(ALL.subList(0, 8));
    flap(List.of("n16"));
    List.of("n1", "n16").forEach(host -> rig.host(host).raise("symbol_error", 80_000));
    after(1);
    after(3);
  }

  private List<Sample> samples() {
    return ALL.stream().map(host -> rig.host(host).sample()).toList();
  }

  private void set(List<String> hosts, Link link) {
    hosts.forEach(host -> rig.host(host).link(link));
  }

  private void flap(List<String> hosts) {
    hosts.forEach(host -> rig.host(host).raise("link_downed", 1));
  }

  private void drop(List<String> hosts) {
    flap(hosts);
    set(hosts, DOWN);
  }

  private void after(int minutes) {
    rig.pass(minutes);
    rig.poll(samples().toArray(Sample[]::new));
  }

  private List<String> closed() {
    return ALL.stream().filter(host -> rig.lsf.status(host).equals("closed_Adm")).toList();
  }

  private List<String> told() throws IOException {
    return Files.readAllLines(dir.resolve("told")).stream()
        .map(line -> Json.read(line.getBytes(UTF_8)))
        .map(json -> json.text("action") + ": " + json.text("reason"))
        .toList();
  }
}
