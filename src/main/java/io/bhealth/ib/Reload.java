package io.bhealth.ib;

import io.bhealth.model.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How OpenSM gets its SIGHUP. */
sealed interface Reload {
  List<String> command(List<OpensmProcess> daemons);

  /** What messages call it. */
  String name();

  /** Why no signal could be sent safely, where that is known beforehand. */
  Optional<String> obstacle(List<OpensmProcess> daemons);

  /** Sent to the daemons by their ids, so that success means that they got it. */
  record Direct(Path kill) implements Reload {
    @Override
    public Optional<String> obstacle(List<OpensmProcess> daemons) {
      return Files.isExecutable(kill)
          ? Optional.empty()
          : Optional.of(kill + " is missing: install procps, or on Red Hat util-linux");
    }

    @Override
    public List<String> command(List<OpensmProcess> daemons) {
      return Stream.concat(
              Stream.of(kill.toString(), "-HUP"), daemons.stream().map(one -> "" + one.pid()))
          .toList();
    }

    @Override
    public String name() {
      return "kill -HUP";
    }
  }

  /** Left to the site's command, whose success proves nothing. */
  record ByCommand(List<String> words) implements Reload {
    @Override
    public Optional<String> obstacle(List<OpensmProcess> daemons) {
      String command = String.join(" ", words);
      boolean byPartOfTheName =
          command.matches("(?s).*\\bpkill\\s[^;&|]*\\bopensm(?![\\w$/.-]).*")
              && !command.matches("(?s).*\\s(-[a-z]*x[a-z]*|--exact)\\b.*");
      return daemons.stream()
          .map(OpensmProcess::parentsName)
          .filter(launcher -> byPartOfTheName && launcher.contains("opensm"))
          .findFirst()
          .map(
              launcher ->
                  name()
                      + " would also end "
                      + Words.printable(launcher)
                      + ", and OpenSM with it: give pkill -x");
    }

    @Override
    public List<String> command(List<OpensmProcess> daemons) {
      return words;
    }

    @Override
    public String name() {
      return "congestion.reload_command";
    }
  }
}
