package io.bhealth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellHelpTest {
  @TempDir Path share;

  @BeforeEach
  void generate() throws IOException {
    ShellHelp.main(new String[] {share.toString(), "1.2.3"});
  }

  @Test
  void theManPageRendersEveryCommandWithoutAWarning() {
    String man = Requires.program("man").toString();

    Ran ran =
        Ran.run(
                List.of(man, "--warnings", "-l", share + "/man/man1/bhealth.1"),
                Map.of("MANWIDTH", "200"))
            .ok();

    assertThat(ran.stderr()).isEmpty();
    assertThat(ran.stdout())
        .contains("bhealth sweep diff", "--poller-user USER", "bhealth 1.2.3")
        .doesNotContain("%n", "${");
    Subcommands.all(mock(Invocation.class))
        .keySet()
        .forEach(name -> assertThat(ran.stdout()).contains("   bhealth " + name + "\n"));
  }

  @Test
  void bashCompletesCommandsAndTheirOptions() {
    assertThat(complete("doc")).containsExactly("doctor");
    assertThat(complete("sweep", "di")).containsExactly("diff");
    assertThat(complete("jobs", "--ver")).containsExactly("--verdict");
  }

  private List<String> complete(String... words) {
    String script =
        """
        . "$0"
        COMP_WORDS=(bhealth "$@") COMP_CWORD=$# COMP_LINE="bhealth $*"
        _complete_bhealth
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    List<String> command =
        new ArrayList<>(
            List.of("bash", "-c", script, share + "/bash-completion/completions/bhealth"));
    command.addAll(List.of(words));
    return Ran.run(command, Map.of()).ok().stdout().lines().toList();
  }
}
