package io.bhealth.judge.suspects;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.Limits;
import io.bhealth.model.PortId;
import io.bhealth.model.Rise;
import io.bhealth.model.json.Samples;
import java.time.LocalDate;
import java.util.Arrays;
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

  @Test
  void flapsStandOutAmongLinksThatOftenWarnOfSomethingElse() {
    EndHistory.Group group = new EndHistory.Group("host ports", 100);
    EndHistory[] ends = new EndHistory[100];
    Arrays.setAll(ends, end -> warnedOn(5, group));
    assertThat(signs(ends)).isEmpty();
    Finding flap =
        new CounterJudge(Limits.defaults())
            .judge(
                "n1",
                new PortId(Samples.PORT, null, null),
                List.of(
                    new Rise(
                        Samples.PORT,
                        "link_downed",
                        1,
                        false,
                        Samples.START,
                        Samples.END,
                        0.5,
                        List.of())),
                Samples.END,
                rise -> true)
            .orElseThrow();
    for (int ago = 0; ago < 6; ago++) {
      ends[0].addWarning(TODAY.minusDays(3L * ago), flap);
    }
    assertThat(signs(ends))
        .singleElement()
        .extracting(Sign::words)
        .asString()
        .contains("link_downed warnings on 6 of 31 days");
  }

  @Test
  void aRateThatDoublesEveryTenDaysClimbsAndALevelOneDoesNot() {
    EndHistory.Group group = new EndHistory.Group("host ports", 100);
    EndHistory ageing = warnedOn(0, group);
    EndHistory level = warnedOn(0, group);
    for (int ago = 0; ago <= 30; ago++) {
      ageing.addRise(
          TODAY.minusDays(ago),
          "symbol_error",
          Delta.of(Math.round(40 / Math.pow(2, ago / 10.0)), false),
          0.5);
      level.addRise(TODAY.minusDays(ago), "symbol_error", Delta.of(40 + ago % 3, false), 0.5);
    }
    assertThat(signs(ageing)).extracting(Sign::kind).contains(Sign.Kind.CLIMBING);
    assertThat(signs(level)).extracting(Sign::kind).containsExactly(Sign.Kind.STANDS_OUT);
  }
}
