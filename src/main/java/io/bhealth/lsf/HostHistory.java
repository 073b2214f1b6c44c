package io.bhealth.lsf;

import io.bhealth.model.HostNames;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code badmin hhist}: who closed and opened a host. */
final class HostHistory {
  private static final Pattern EVENT =
      Wrapped.pattern(
          "Host <([^>]+)> (closed|opened) by (?:user or )?administrator <([^>]*)>[.:]?(.*)");

  private static final Pattern TIME =
      Pattern.compile("(?:\\w{3} )?(\\w{3}) +0?(\\d{1,2} \\d\\d:\\d\\d:\\d\\d)");

  private HostHistory() {}

  static List<HostEvent> ask(Client client, String host) throws LsfException {
    return parse(client.run("badmin", List.of("hhist", HostName.require(host))), host);
  }

  static List<HostEvent> parse(Reply reply, String host) throws LsfException {
    if (reply.status() != 0 && reply.says("No matching")) {
      return List.of();
    }
    HostNames asked = new HostNames(List.of(host));
    List<HostEvent> events = new ArrayList<>();
    for (String entry : Wrapped.entries(reply.orThrow().lines())) {
      Matcher event = EVENT.matcher(Wrapped.join(entry));
      if (event.find() && asked.find(event.group(1)).isPresent()) {
        boolean closed = event.group(2).equals("closed");
        String shown = event.group(4).strip();
        String comment =
            Comments.unquoted(shown.endsWith(".") ? shown.substring(0, shown.length() - 1) : shown);
        boolean ours = isMarked(entry, comment, closed ? Comments.CLOSED : Comments.OPENED);
        Matcher time = TIME.matcher(entry);
        events.add(
            new HostEvent(
                closed,
                event.group(3),
                comment,
                ours,
                time.lookingAt() ? time.group(1) + " " + time.group(2) : ""));
      }
    }
    return events;
  }

  /** A break may have taken the place of one of the marker's blanks. */
  private static boolean isMarked(String entry, String comment, String marker) {
    return comment.startsWith(marker)
        || (comment.replace(" ", "").startsWith(marker.replace(" ", ""))
            && entry.replace('\n', ' ').contains(marker));
  }
}
