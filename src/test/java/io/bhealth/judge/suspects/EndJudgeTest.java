package io.bhealth.judge.suspects;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class EndJudgeTest {
  private static final LocalDate TODAY = LocalDate.parse("2026-03-31");

  private static EndHistory warnedOn(int days, EndHistory.Group group) {
    EndHistory end = new EndHistory(new Subject.Host("n1"), group.name(), group);
    for (int ago = 0; ago < days; ago++) {
      end.addWarning(TODAY.minusDays(ago), "link_downed rose by 1");
    }
    return end;
  }

  private static List<Sign> signs(EndHistory... ends) {
    SortedSet<LocalDate> month =
        new TreeSet<>(TODAY.minusDays(30).datesUntil(TODAY.plusDays(1)).toList());
    return EndJudge.signs(List.of(ends), TODAY, end -> month);
  }

  @Test
  void warningsMustBeUnlikelyAmongAllOfTheClustersEnds() {
    EndHistory.Group few = new EndHistory.Group("host ports", 100);
    EndHistory other = warnedOn(1, new EndHistory.Group("ports between switches", 10_000));

    assertThat(signs(warnedOn(4, few))).hasSize(1);
    assertThat(signs(warnedOn(4, few), other)).isEmpty();
    assertThat(signs(warnedOn(5, few), other)).hasSize(1);
  }
}
