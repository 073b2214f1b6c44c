package io.bhealth.poller;

import static io.bhealth.testing.ScriptedHost.DOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plays the runbook's situations, types its commands, and finds each line that it shows. */
@Integration
class RunbookTest {
  private static final List<String> ALL =
      IntStream.rangeClosed(1, 16).mapToObj(n -> "n" + n).toList();
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^\\$ bhealth (.*?)(?: > \\S+)?\\n((?:(?!\\$ |```).*\\n)*)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  private final ScriptedFabric fabric = new ScriptedFabric(4);
  private PollerRig rig;

  @Test
  void itsCommandsPrintWhatItShows(@TempDir Path dir) throws Exception {
    try (PollerRig cluster =
        new PollerRig(dir, Dialect.IBM, ALL.size(), "closing: {max_share: 50%}")) {
      rig = cluster;
      ALL.forEach(host -> rig.host(host).guid(fabric.guid(host)));
      after(0, ALL);
      rig.sweep(fabric);
      rig.lsf.run(new JobId(4711, 0), "alice", "normal", "solver", List.of("n6", "n7"));
      rig.poll(rig.host("n6").start(4711), rig.host("n7").start(4711));
      rig.host("n7").raise("symbol_error", 500);
      after(15, ALL);
      follow("A host was closed");

      rig.lsf.finish(new JobId(4711, 0), 1);
      rig.poll(rig.host("n6").end(4711), rig.host("n7").end(4711));
      follow("A user asks about a job");

      ALL.subList(0, 4).forEach(host -> rig.host(host).raise("link_downed", 1).link(DOWN));
      after(1, ALL);
      follow("A switch died");
      follow("Planned maintenance");
      follow("Replacing hardware");

      ALL.forEach(host -> rig.host(host).link(ScriptedHost.FULL));
      after(1, ALL.subList(0, 14));
      after(60, ALL.subList(0, 14));
      follow("Nothing is being measured");
    }
  }

  private void follow(String heading) throws IOException {
    String section =
        Files.readString(Path.of("docs/runbook.md"))
            .split("## " + heading + "\n", -1)[1]
            .split("\n## ", -1)[0];
    List<MatchResult> commands = COMMAND.matcher(section).results().toList();
    assertThat(commands).isNotEmpty();
    for (MatchResult command : commands) {
      String[] words =
          WORD.matcher(command.group(1))
              .results()
              .map(
                  word ->
                      Stream.of(word.group(1), word.group(2), word.group(3))
                          .filter(Objects::nonNull)
                          .findFirst()
                          .orElseThrow())
              .toArray(String[]::new);
      String printed = rig.whilePolling(words);
      assertThat(printed.lines())
          .as(command.group(1))
          .containsAll(command.group(2).lines().filter(line -> !line.equals("...")).toList());
    }
  }

  private void after(int minutes, List<String> hosts) {
    rig.pass(minutes);
    rig.poll(hosts.stream().map(host -> rig.host(host).sample()).toArray(Sample[]::new));
  }
}
