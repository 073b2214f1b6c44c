package io.bhealth.ib;

import io.bhealth.model.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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
    private static final Pattern PKILL = Pattern.compile("\\bpkill\\s[^;&|]*");
    private static final Pattern NAME = Pattern.compile("\\s['\"]?\\^?opensm(?![\\w$/.-])");

    /** The exact name, or the newest process, is the daemon and not what launched it. */
    private static final Pattern NARROWED =
        Pattern.compile("\\s(-[a-z]*[xn][a-z]*|--exact|--newest)\\b");

    @Override
    public Optional<String> obstacle(List<OpensmProcess> daemons) {
      boolean byPartOfTheName =
          PKILL
              .matcher(String.join(" ", words))
              .results()
              .map(MatchResult::group)
              .anyMatch(pkill -> NAME.matcher(pkill).find() && !NARROWED.matcher(pkill).find());
      return daemons.stream()
          .map(OpensmProcess::parentsName)
          .filter(launcher -> byPartOfTheName && launcher.contains("opensm"))
          .findFirst()
          .map(
              launcher ->
                  name()
                      + " would also end "
                      + Words.printable(launcher)
                      + ", and OpenSM with it: use pkill -HUP -x opensm");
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
