package io.bhealth;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.DeadRules;
import io.bhealth.model.LinkRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  @Test
  void theWayInIsShort() throws IOException {
    long words = 0;
    for (String page : List.of("README.md", "docs/install.md", "docs/runbook.md")) {
      words += Pattern.compile("\\S+").matcher(Files.readString(Path.of(page))).results().count();
    }
    assertThat(words).isLessThan(5000);
  }

  @Test
  void everyLinkLeadsToAHeadingAndEveryPageIsLinked() throws IOException {
    List<Path> pages = new ArrayList<>(filesIn("docs", ".md"));
    List<String> broken = new ArrayList<>();
    Set<Path> linked = new HashSet<>();
    for (Path page : Stream.concat(pages.stream(), filesIn(".", ".md").stream()).toList()) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target =
            link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)).normalize();
        if (!Files.exists(target)
            || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
          broken.add(page + ": " + link.group());
        } else if (!target.equals(page)) {
          linked.add(target);
        }
      }
    }
    assertThat(broken).isEmpty();
    assertThat(linked).containsAll(pages);
  }

  @ParameterizedTest
  @CsvSource({
    "cpu, cpu560, 1, 100",
    "cpu, old07, 1, 100",
    "gpu, gpu064, 10, 400",
    "roce, node200, 2, 100"
  })
  void anExampleConfigurationLoadsAndExpectsItsPorts(
      String kind, String host, int ports, double fastest) throws Exception {
    Config config = ConfigFile.read(Path.of("examples/configs", kind + "-cluster.yaml"));

    assertThat(DeadRules.in(config, List.of(host))).isEmpty();
    List<LinkRule> rules =
        config.links().rules().stream().filter(rule -> rule.hosts().matches(host)).toList();
    assertThat(rules.stream().flatMap(rule -> rule.ports().stream())).hasSize(ports);
    assertThat(rules.get(0).rateGbps()).isEqualTo(fastest);
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line ->
                line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }

  private static List<Path> filesIn(String folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.filter(file -> file.toString().endsWith(suffix)).map(Path::normalize).toList();
    }
  }
}
