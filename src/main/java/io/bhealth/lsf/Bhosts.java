package io.bhealth.lsf;

import io.bhealth.model.LsfHost;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code bhosts -w}: every host and its status. */
final class Bhosts {
  private static final Pattern HEADER = Pattern.compile("\\s*HOST_NAME\\s+STATUS\\b");
  private static final Pattern ROW =
      Pattern.compile("\\s*(\\S+)\\s+([A-Za-z]\\w*)\\s+[-\\d]+\\s+[-\\d]+\\s");

  /** A row whose RUN, after JL/U, MAX and NJOBS, is not 0. */
  private static final Pattern BUSY = Pattern.compile(ROW.pattern() + "\\s*\\d+\\s+[1-9]");

  private static final Pattern NO_HOSTS =
      Pattern.compile("(?i)bad host name|not used by|\\bno (such |matching )?hosts?\\b");

  private final Forms forms;

  Bhosts(Client client, Dialect dialect) {
    this.forms = Forms.of(client, dialect, "bhosts", List.of("-w", "-X"), List.of("-w"));
  }

  List<LsfHost> ask() throws LsfException {
    return parse(forms.ask());
  }

  List<LsfHost> busy() throws LsfException {
    return forms.ask().orThrow().lines().stream()
        .map(BUSY::matcher)
        .filter(Matcher::lookingAt)
        .map(row -> new LsfHost(row.group(1), row.group(2)))
        .toList();
  }

  /** {@code bhosts} expands nested groups, wildcards and exclusions itself. */
  List<String> members(String group) throws LsfException {
    if (!HostName.isPlain(group)) {
      return List.of();
    }
    Reply reply = forms.ask(List.of(), List.of(group));
    boolean none =
        reply.status() == 0
            ? reply.says("HOST_NAME")
                && reply.lines().stream().noneMatch(line -> ROW.matcher(line).lookingAt())
            : reply.says(group + ":") || NO_HOSTS.matcher(reply.stderr()).find();
    return none ? List.of() : parse(reply).stream().map(LsfHost::name).toList();
  }

  static List<LsfHost> parse(Reply reply) throws LsfException {
    List<LsfHost> hosts =
        reply.orThrow().lines().stream()
            .dropWhile(line -> !HEADER.matcher(line).lookingAt())
            .map(ROW::matcher)
            .filter(Matcher::lookingAt)
            .map(row -> new LsfHost(row.group(1), row.group(2)))
            .filter(host -> !host.name().equals("lost_and_found"))
            .toList();
    if (hosts.isEmpty()) {
      throw reply.lacks("list of hosts");
    }
    return hosts;
  }
}
