package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.judge.ExpectedLinks;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Limit;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkRule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixedConfigTest {
  @TempDir Path dir;

  private Config read(String yaml) throws Exception {
    return ConfigFile.read(Files.writeString(dir.resolve("bhealth.yaml"), yaml));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          links: [{hosts: "g*", ports: a/1}, {hosts: "G*", ports: b/1}, {hosts: "*", rate: 1}] |
          links: [{hosts: "g*", rate: 4}, {hosts: "g*", ports: b/1, rate: 1}]                  |
          links: [{hosts: ["g*", g1], rate: 4}]                                                |
          links: [{hosts: "n[1-4]", rate: 4}, {hosts: "n[3-6]", rate: 1}]                      |
          links: [{hosts: "*", rate: 4}, {hosts: "g*", rate: 1}]                               | earlier rules match all its hosts
          links: [{hosts: n1, rate: 4}, {hosts: n2, rate: 2}, {hosts: "n[1-2]", rate: 1}]      | earlier rules match all its hosts
          links: [{hosts: "g*", rate: 4}, {hosts: "g*", width: 4X}]                            | covers all their ports
          links: [{hosts: "g*", ports: a/1}, {hosts: "g*", ports: [a/1, b/1]}]                 | never apply to a/1, which an earlier
          {links: [{hosts: "g*", ports: a/1}], host: {exclude_devices: a}}                     | exclude_devices leaves out
          groups: [{name: a, hosts: "n*"}, {name: b, hosts: "n[01-16]"}]                       | group b can never apply
          groups: [{name: a, hosts: "n*", closing: {max_hosts: 21}}]                           | cap of group a
          """)
  void whatCanNeverApplyIsReportedAndStillLoads(String yaml, String report) throws Exception {
    List<String> dead = DeadRules.in(read(yaml));
    if (report == null) {
      assertThat(dead).isEmpty();
    } else {
      assertThat(dead).singleElement().asString().contains(report);
    }
  }

  @Test
  void aRuleThatEarlierOnesLeaveNoRealHostIsReported() throws Exception {
    Config config = read("links: [{hosts: 'g[1-2]', rate: 4}, {hosts: 'g*', ports: b/1}]");
    assertThat(DeadRules.in(config, List.of("g1", "g3"))).isEmpty();
    assertThat(DeadRules.in(config, List.of("g1", "g2", "n1")))
        .singleElement()
        .asString()
        .contains("\"g*\" and b/1 applies to none of the cluster's hosts");
  }

  @Test
  void aRangeOfPortsIsEachOfThemAndNoOtherPatternIsTakenForAName() throws Exception {
    LinkRule rule =
        read("links: [{hosts: n1, ports: ['mlx5_[0-1]/1'], exclude_devices: ['mlx5_[9-10]']}]")
            .links()
            .rules()
            .get(0);
    assertThat(rule.ports()).map(Object::toString).containsExactly("mlx5_0/1", "mlx5_1/1");
    assertThat(rule.excludeDevices()).containsExactly("mlx5_9", "mlx5_10");
    for (String port : List.of("mlx5_[01]/1", "mlx5_?/1", "mlx5_0/0")) {
      assertThatThrownBy(() -> read("links: [{hosts: n1, ports: ['" + port + "']}]"))
          .hasMessageContaining("a device and its port");
    }
  }

  @Test
  void lsfsAllIsEveryHostAndItsExclusionIsRefused() throws Exception {
    assertThat(read("closing: {hosts: all}").closing().enforcesOn("n1")).isTrue();
    assertThatThrownBy(() -> read("closing: {hosts: 'n*,~n02'}"))
        .hasMessageContaining("LSF's ~ does not work");
  }

  @Test
  void aHostGoesByItsFirstRuleAndThoseForTheSameHosts() throws Exception {
    LinkPolicy links =
        read("""
        links:
          - {hosts: ["g*", "*-a"], rate: 1}
          - {hosts: "*", rate: 2}
          - {hosts: "*-a", ports: s/1, rate: 3}
          - {hosts: "*", ports: s/1, rate: 4}
        """)
            .links();
    assertThat(links.rulesFor("g1")).map(LinkRule::rateGbps).containsOnly(1.0);
    assertThat(links.rulesFor("g1-a")).map(LinkRule::rateGbps).containsOnly(1.0, 3.0);
    assertThat(links.rulesFor("c1")).map(LinkRule::rateGbps).containsOnly(2.0, 4.0);
  }

  @Test
  void aGroupInheritsWhatItLeavesOut() throws Exception {
    Config config =
        read(
            """
        mode: observe
        limits: {symbol_error: {warn: 50}, link_downed: {fail: 9}}
        closing: {reopen: never}
        groups:
          - {name: old, hosts: "cpu[01-16]", limits: {symbol_error: {fail: 5000}}}
          - {name: pilot, hosts: "cpu*", mode: enforce, closing: {reopen: auto}}
        """);
    assertThat(config.limits().on("cpu16").counters())
        .containsEntry("symbol_error", new Limit(50L, 1L, 5000L))
        .containsEntry("link_downed", new Limit(1L, null, 9L));
    assertThat(config.limits().on("cpu17").counters()).isEqualTo(config.limits().counters());
    List<String> hosts = List.of("cpu16", "cpu17", "gpu1");
    assertThat(hosts).filteredOn(config.closing()::enforcesOn).containsExactly("cpu17");
    assertThat(hosts).filteredOn(config.closing()::reopens).containsExactly("cpu17");
  }

  @Test
  void theGatesHashFollowsWhatFindingsDependOn() throws Exception {
    Config group = read("groups: [{name: a, hosts: gpus, limits: {symbol_error: {fail: 5}}}]");
    assertThat(
            List.of(
                read(""),
                group,
                NamedHosts.with(group, new HostMembers(Map.of("gpus", List.of("n1")))),
                read("links: [{hosts: n1, rate: 1}]"),
                read("links: [{hosts: n1, rate: 1, severity: warn}]"),
                read("links: [{hosts: n1, rate: 1, pcie_width: 16}]")))
        .map(Policy::gateHashOf)
        .doesNotHaveDuplicates();
    assertThat(Policy.gateHashOf(read("groups: [{name: a, hosts: n1, mode: observe}]")))
        .isEqualTo(Policy.gateHashOf(read("")));
  }

  @Test
  void aHostThatHasNotHeardOfItsGroupIsNotMissingThePortThatItSkips() throws Exception {
    Config file =
        read("links: [{hosts: gpus, ports: [a/1, b/1]}, {hosts: '*', exclude_devices: b}]");
    LinkPolicy links =
        NamedHosts.with(file, new HostMembers(Map.of("gpus", List.of("n1")))).links();
    assertThat(ExpectedLinks.resolve("n1", List.of(), List.of(), links))
        .map(port -> port.name().toString())
        .containsExactly("a/1");
  }
}
