package io.bhealth.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.lsf.LsfStatistics;
import io.bhealth.model.LsfSource;
import io.bhealth.testing.Corpus;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** LSF's commands, each answering with the input, as IBM's and as Lava's. */
final class LsfFuzzing {
  private static final Config CONFIG = ConfigFile.defaults();
  private static final Instant NOW = Instant.parse("2026-01-05T08:00:00Z");
  private static final Map<Dialect, String> LSID =
      Map.of(
          Dialect.IBM,
          "IBM Spectrum LSF Standard 10.1.0.14, Apr 20 2023\n\nMy cluster name is sim\nMy master name is m1\n",
          Dialect.LAVA,
          "volclava 2.1.0, Jan 5 2026\n\nMy cluster name is sim\nMy master name is m1\n");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final Pattern HOST = Pattern.compile("HOST +([\\w.-]+)|Host <([\\w.-]+)>");

  private interface Question {
    void ask(Runner runner, Dialect dialect, String answer) throws LsfException;
  }

  private LsfFuzzing() {}

  static List<FuzzTarget> targets(Path scratch) {
    // Were these refused, no input would get as far as its parser.
    LSID.forEach(
        (dialect, text) ->
            assertThatCode(
                    () -> assertThat(lsf(saying(text)).identify().dialect()).isEqualTo(dialect))
                .doesNotThrowAnyException());
    List<FuzzTarget> targets = new ArrayList<>();
    targets.add(target("lsid", "lsid.*", (r, d, text) -> lsf(saying(text)).identify()));
    targets.add(target("bhosts", "bhosts-w.*|bhosts.txt", (r, d, text) -> lsf(r).hosts()));
    targets.add(target("bhosts-l", "bhosts-l.*", (r, d, text) -> lsf(r).details(hosts(text))));
    targets.add(
        target("hhist", "badmin-hhist.*", (r, d, text) -> lsf(r).hostHistory(hosts(text).get(0))));
    targets.add(target("bjobs", "bjobs.(json|w|a-w|UF).*", (r, d, text) -> lsf(r).jobs(ids(text))));
    targets.add(target("bhist", "bhist(-l|_2).*", (r, d, text) -> lsf(r).pastJobs(ids(text))));
    for (LsfSource source : LsfSource.values()) {
      String seeds =
          switch (source) {
            case BHIST -> "bhist(-a)?.txt";
            case BHIST_DETAILS -> "bhist_2.*";
            case BJOBS -> "bjobs(-a-w)?.txt";
            default -> source.key() + "(.w|load|_view)?.txt";
          };
      targets.add(
          target(
              "metrics-" + source.key(),
              seeds,
              (runner, dialect, text) -> {
                if (LsfStatistics.exists(source, dialect)) {
                  new LsfStatistics(
                          CONFIG.lsf(),
                          CONFIG.lsfMetrics(),
                          scratch.resolve("perfmon"),
                          source == LsfSource.BHIST_DETAILS ? listingJobs(runner) : runner,
                          Clock.fixed(NOW, ZoneOffset.UTC))
                      .ask(source, dialect, NOW, false);
                }
              }));
    }
    return targets;
  }

  private static FuzzTarget target(String name, String seeds, Question question) {
    return FuzzTarget.ofText(
        "lsf-" + name,
        () ->
            Stream.concat(
                    FuzzTarget.captures("lsf", seeds).stream(),
                    FuzzTarget.captures("lava", seeds).stream())
                .toList(),
        input -> {
          String text = new String(input, UTF_8);
          for (Dialect dialect : Dialect.values()) {
            Runner runner =
                command ->
                    saying(command.arguments().get(0).endsWith("lsid") ? LSID.get(dialect) : text)
                        .run(command);
            try {
              question.ask(runner, dialect, text);
            } catch (LsfException refused) {
              // The poller logs it, and changes nothing.
            }
          }
        });
  }

  /** Details are asked only for jobs that a sound listing has named. */
  private static Runner listingJobs(Runner details) {
    Runner listing = saying(Corpus.text("lsf/datadog/bhist.txt"));
    return command -> (command.arguments().contains("-l") ? details : listing).run(command);
  }

  private static Runner saying(String text) {
    return command -> new Outcome.Exited(0, text, "");
  }

  private static Lsf lsf(Runner runner) {
    return new LsfCommands(CONFIG.lsf(), runner);
  }

  /** Parsers skip what was not asked for, so the question follows the answer. */
  private static Set<Long> ids(String text) {
    return NUMBER
        .matcher(text)
        .results()
        .limit(20)
        .map(id -> Long.parseLong(id.group()))
        .collect(Collectors.toSet());
  }

  private static List<String> hosts(String text) {
    Matcher host = HOST.matcher(text);
    return List.of(host.find() ? Objects.requireNonNullElse(host.group(1), host.group(2)) : "n01");
  }
}
