package io.bhealth.judge;

import static java.util.stream.Collectors.joining;

import io.bhealth.model.Expectation;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.testing.ScriptedHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The shorthand in which the tables of the rules give links, rises and findings. */
final class Notation {
  static final Instant START = Instant.parse("2026-01-05T08:00:00Z");

  private Notation() {}

  static Moment minute(long minute) {
    return new Moment("boot", Duration.ofDays(3), START).plus(Duration.ofMinutes(minute));
  }

  /** {@code 400 4X}, with {@code ?} for what is unreadable; or a state, such as {@code DOWN}. */
  static Link link(String text) {
    String[] words = text.split(" ", -1);
    return words.length == 1
        ? new Link(LinkState.valueOf(text), null, null)
        : new Link(
            LinkState.ACTIVE,
            words[0].equals("?") ? null : Double.valueOf(words[0]),
            words[1].equals("?") ? null : Integer.valueOf(words[1].replace("X", "")));
  }

  /** {@code rule 400 4X} or {@code history 400 4X}; null for no expectation. */
  static Expectation expectation(String text) {
    if (text == null) {
      return null;
    }
    String[] words = text.split(" ", 2);
    Link link = link(words[1]);
    return new Expectation(
        Expectation.Source.valueOf(words[0].toUpperCase(Locale.ROOT)),
        link.rateGbps(),
        link.width());
  }

  static PortStatus port(String link) {
    return new PortStatus(ScriptedHost.PORT, null, null, true, link(link), null, null, null);
  }

  /** {@code 60@0-10 70@10-20}: amounts, each between two minutes. */
  static List<Rise> rises(String counter, Double load, String steps) {
    return Stream.of(steps.split(" "))
        .map(step -> Stream.of(step.split("[@-]")).mapToLong(Long::parseLong).toArray())
        .map(
            n ->
                new Rise(
                    ScriptedHost.PORT,
                    counter,
                    n[0],
                    false,
                    minute(n[1]),
                    minute(n[2]),
                    load,
                    List.of()))
        .toList();
  }

  /** {@code fail link-down, warn congestion}, or {@code none}. */
  static String told(List<Finding> findings) {
    return findings.isEmpty()
        ? "none"
        : findings.stream()
            .map(finding -> Labels.of(finding.severity()) + " " + Labels.of(finding.kind()))
            .collect(joining(", "));
  }
}
