package io.bhealth.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostGlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # pattern            | matches                           | does not
          gpu[001-016,020]     | gpu001 GPU010 gpu016.site gpu020  | gpu000 gpu017 gpu1 gpu01 gpu0010
          n[8-120]             | n8 n10 n99 n100 n120              | n7 n08 n121 n1
          n[0-10]              | n0 n9 n10                         | n00 n01 n11
          n[0000-1999]         | n0000 n0999 n1999                 | n2000 n0 n999
          r[01-02]n[1-16]-ib   | r01n1-ib r02n16-ib                | r03n1-ib r01n17-ib r01n1
          n1, n[03-04],gpu*    | n1 n03 gpu7                       | n10 n05
          {a[09-10],b}*        | a09 a10x b1                       | a11 c
          gpu[020]             | gpu020 gpu2                       | gpu20
          n[12]                | n1 n2                             | n12
          n[0-1][0-9]          | n00 n19                           | n20
          n[!1]?               | n21                               | n11
          a{1,2}.site          | a1.site                           | a1.other a3.site
          """)
  void matches(String pattern, String matched, String others) {
    for (String host : matched.split(" ", -1)) {
      assertThat(HostGlob.of(pattern).matches(host)).as(host).isTrue();
      assertThat(new HostGlob(pattern).matches(host)).as(host).isTrue();
    }
    assertThat(others.split(" ", -1)).noneMatch(HostGlob.of(pattern)::matches);
  }

  @Test
  void theConstructorStillReadsARangeAsCharactersToo() {
    HostGlob pattern = new HostGlob("n[10-12]");
    assertThat(List.of("n1", "n11", "n3"))
        .filteredOn(pattern::matches)
        .containsExactly("n1", "n11");
    assertThat(List.of("n1", "n11"))
        .filteredOn(pattern::matchesOnlyAsCharacters)
        .containsExactly("n1");
    assertThat(new HostGlob("n[31-2]").matches("n3")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                | gpu*            | true
          gpu*             | *               | false
          gpu*             | gpu[001-016]    | true
          gpu?             | gpu*            | false
          n0[1-4],n{05,06} | n[01-06]        | true
          n[01-05]         | n[01-06]        | false
          n*1              | n*              | false
          """)
  void covers(String wide, String narrow, boolean expected) {
    assertThat(HostGlob.of(wide).covers(HostGlob.of(narrow))).isEqualTo(expected);
  }

  @Test
  void lsfAddsMembersOfGroupsAndHostsUnderAnotherName() {
    HostGlob group = HostGlob.of("gpus/");
    HostGlob alias = HostGlob.of("*-ib");
    HostGlob glob = HostGlob.of("gpu*");
    HostMembers members =
        HostMembers.of(
            List.of(group, alias, glob),
            Map.of("gpus", List.of("n1-ib", "N2.site")),
            Map.of("n1", "n1-ib", "n3", "n3"));
    List<String> hosts = List.of("n1", "n2", "n3");
    assertThat(hosts).filteredOn(members.widen(group)::matches).containsExactly("n1", "n2");
    assertThat(hosts).filteredOn(members.widen(alias)::matches).containsExactly("n1");
    assertThat(hosts).noneMatch(members.widen(glob)::matches);
  }
}
