package io.bhealth.ib;

import java.util.List;
import java.util.stream.Stream;

/** How OpenSM gets its SIGHUP. */
sealed interface Reload {
  List<String> command(List<OpensmProcess> daemons);

  /** What messages call it. */
  String name();

  /** Sent to the daemons by their ids, so that success means that they got it. */
  record Direct() implements Reload {
    @Override
    public List<String> command(List<OpensmProcess> daemons) {
      return Stream.concat(
              Stream.of("/bin/kill", "-HUP"), daemons.stream().map(one -> "" + one.pid()))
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
