package io.bhealth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  /** A Monday, 09:00 there. */
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-01-05T08:00:00Z"), ZoneId.of("Europe/Berlin"));

  @ParameterizedTest
  @CsvSource({
    "now, 2026-01-05T09:00, 2026-01-05T09:00",
    "1h30m, 2026-01-05T07:30, 2026-01-05T10:30",
    "2 Days  ago, 2026-01-03T09:00, 2026-01-03T09:00",
    "an hour ago, 2026-01-05T08:00, 2026-01-05T08:00",
    "2 months ago, 2025-11-05T09:00, 2025-11-05T09:00",
    "in 2 hours, 2026-01-05T11:00, 2026-01-05T11:00",
    "Yesterday, 2026-01-04T00:00, 2026-01-04T00:00",
    "today, 2026-01-05T00:00, 2026-01-05T00:00",
    "yesterday 02:00, 2026-01-04T02:00, 2026-01-04T02:00",
    "tomorrow at 6:30, 2026-01-06T06:30, 2026-01-06T06:30",
    "friday 17:00, 2026-01-02T17:00, 2026-01-09T17:00",
    "last monday, 2025-12-29T00:00, 2025-12-29T00:00",
    "02:00, 2026-01-05T02:00, 2026-01-06T02:00",
    "22:00:05, 2026-01-04T22:00:05, 2026-01-05T22:00:05",
    "2026-07-01, 2026-07-01T00:00, 2026-07-01T00:00",
    "2026-01-05t08:20:00.5z, 2026-01-05T09:20:00.5, 2026-01-05T09:20:00.5",
    "2026-01-05 08:20 UTC, 2026-01-05T09:20, 2026-01-05T09:20",
    "2026-01-05T08:20-05:00, 2026-01-05T14:20, 2026-01-05T14:20",
    "Jan  2 09:59, 2026-01-02T09:59,",
    "Jan  6 09:59 L, 2026-01-06T09:59, 2026-01-06T09:59",
    "Dec 28 19:56, 2025-12-28T19:56,",
    "Feb 29, 2024-02-29T00:00,",
    "Apr  9 20:32:55 2018, 2018-04-09T20:32:55, 2018-04-09T20:32:55",
    "Sun Jan  4 12:28:51:, 2026-01-04T12:28:51, 2026-01-04T12:28:51",
    "Mon Aug  4 12:28:51 2014:, 2014-08-04T12:28:51, 2014-08-04T12:28:51",
    "2026/01/04/08:05, 2026-01-04T08:05, 2026-01-04T08:05",
    "2026/1/4/8:, 2026-01-04T08:00, 2026-01-04T08:00",
    "12/31, 2025-12-31T00:00,",
    ".-2, 2026-01-03T09:00, 2026-01-03T09:00"
  })
  void readsWhatPeopleAndLsfWrite(String text, LocalDateTime back, LocalDateTime forward) {
    assertThat(Times.parse(text, CLOCK, Times.Direction.BACK))
        .isEqualTo(back.atZone(CLOCK.getZone()).toInstant());
    if (forward == null) {
      assertThatThrownBy(() -> Times.parse(text, CLOCK, Times.Direction.FORWARD))
          .hasMessageContaining("give the year");
    } else {
      assertThat(Times.parse(text, CLOCK, Times.Direction.FORWARD))
          .isEqualTo(forward.atZone(CLOCK.getZone()).toInstant());
    }
  }

  @Test
  void anEndIsOnTheDayOfAStartThatHasATime() {
    assertThat(Times.parseEnd("4am", "Jan 3 02:00", CLOCK, Times.Direction.BACK))
        .isEqualTo("2026-01-03T03:00:00Z");
    assertThat(Times.parseEnd("10:00", "02:00", CLOCK, Times.Direction.BACK))
        .isEqualTo("2026-01-05T09:00:00Z");
    assertThat(Times.parseEnd("04:00", "2d", CLOCK, Times.Direction.BACK))
        .isEqualTo("2026-01-05T03:00:00Z");
  }

  @Test
  void keepsTheTimeOfDayWhenTheClocksHaveChanged() {
    Clock summer = Clock.fixed(Instant.parse("2026-03-29T08:00:00Z"), CLOCK.getZone());

    assertThat(Times.parse("22:00", summer, Times.Direction.BACK))
        .isEqualTo("2026-03-28T21:00:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-02-30, no such day",
    "Feb 29 10:00 2025, no such day",
    "31/12, the month comes before the day",
    "25:00, 00:00 to 23:59",
    "yesterday 02:60, 00:00 to 23:59",
    "Tue Jan 4 10:00, 2026-01-04 is a Sunday",
    "2026-01-05 08:00+25, no such day or zone",
    "'2026/01/04,2026/01/05', is a period",
    "5, such as 8h",
    "soon, such as 8h",
    "'', such as 8h",
    "99999999 days ago, up to 100 years"
  })
  void refusesTheImpossible(String text, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Times.parse(text, CLOCK, Times.Direction.BACK))
        .withMessageContaining(why);
  }
}
