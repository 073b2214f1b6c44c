package io.bhealth.lsf;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code lsclusters -l}: who administers an IBM cluster, learnt without trying anything. */
final class Lsclusters {
  private static final Pattern ADMINISTRATORS =
      Pattern.compile("(?m)^\\s*\\w+ administrators: *(\\S.*)$");
  private static final int ADMIN_COLUMN = 3;

  private Lsclusters() {}

  static Optional<Boolean> isAdministrator(Client client, Cluster cluster, String user)
      throws LsfException {
    return parse(client.run("lsclusters", List.of("-l", cluster.name())), cluster.name(), user);
  }

  static List<String> administrators(Client client, Cluster cluster) throws LsfException {
    Reply reply = client.run("lsclusters", List.of("-l", cluster.name()));
    return all(reply).orElseGet(() -> primary(reply, cluster.name()));
  }

  static Optional<Boolean> parse(Reply reply, String cluster, String user) throws LsfException {
    Optional<Boolean> listed = all(reply).map(names -> names.contains(user));
    if (listed.isPresent()) {
      // Whether root counts depends on the fix pack and on LSF_ROOT_USER.
      return listed.filter(is -> is || !user.equals("root"));
    }
    return primary(reply, cluster).contains(user) ? Optional.of(true) : Optional.empty();
  }

  private static Optional<List<String>> all(Reply reply) throws LsfException {
    Matcher all = ADMINISTRATORS.matcher(reply.orThrow().stdout());
    return all.find() ? Optional.of(List.of(all.group(1).split("[\\s,]+", -1))) : Optional.empty();
  }

  /** The table names no other. */
  private static List<String> primary(Reply reply, String cluster) {
    return reply.lines().stream()
        .map(line -> line.strip().split("\\s+", -1))
        .filter(row -> row.length > ADMIN_COLUMN && row[0].equals(cluster))
        .map(row -> row[ADMIN_COLUMN])
        .toList();
  }
}
