package io.bhealth.ib;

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

  /** Why no signal could be sent, where that is known beforehand. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /** Sent to the daemons by their ids, so that success means that they got it. */
  record Direct(Path kill) implements Reload {
    @Override
    public Optional<String> obstacle() {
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
    public List<String> command(List<OpensmProcess> daemons) {
      return words;
    }

    @Override
    public String name() {
      return "congestion.reload_command";
    }
  }
}
