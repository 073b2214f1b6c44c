package io.bhealth.lsf;

import io.bhealth.model.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What one queue or application profile runs around a job.
 *
 * @param commands by key, such as {@code HOST_PRE_EXEC}
 */
@Internal
public record Hooks(String name, Map<String, String> commands) {
  private static final Pattern QUEUE = Pattern.compile("(?m)^QUEUE: +(\\S+)");
  private static final Pattern APPLICATION = Pattern.compile("(?m)^APPLICATION NAME: +(\\S+)");
  private static final Pattern NO_APPLICATIONS = Pattern.compile("(?im)^No application");

  // A long line may go on, indented, in mid-word.
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^((?:HOST_)?(?:PRE|POST)_EXEC):(.*+(?:\\r?\\n +\\S.*+)*+)");

  /** From {@code bqueues -l}. */
  static List<Hooks> ofQueues(Reply reply) throws LsfException {
    return parse(reply, QUEUE, "queue");
  }

  /** From {@code bapp -l}. */
  static List<Hooks> ofApplications(Reply reply) throws LsfException {
    boolean none =
        !APPLICATION.matcher(reply.stdout()).find()
            && NO_APPLICATIONS.matcher(reply.stdout() + "\n" + reply.stderr()).find();
    return none ? List.of() : parse(reply, APPLICATION, "application profile");
  }

  private static List<Hooks> parse(Reply reply, Pattern heading, String what) throws LsfException {
    String text = reply.orThrow().stdout();
    List<MatchResult> headings = heading.matcher(text).results().toList();
    if (headings.isEmpty()) {
      throw reply.lacks(what);
    }
    List<Hooks> all = new ArrayList<>();
    for (int at = 0; at < headings.size(); at++) {
      int end = at + 1 < headings.size() ? headings.get(at + 1).start() : text.length();
      all.add(
          new Hooks(
              headings.get(at).group(1), commands(text.substring(headings.get(at).end(), end))));
    }
    return all;
  }

  private static Map<String, String> commands(String block) {
    Map<String, String> commands = new HashMap<>();
    COMMAND
        .matcher(block)
        .results()
        .forEach(
            line -> commands.put(line.group(1), line.group(2).replaceAll("\r?\n +", "").strip()));
    commands.values().removeIf(String::isEmpty);
    return commands;
  }
}
