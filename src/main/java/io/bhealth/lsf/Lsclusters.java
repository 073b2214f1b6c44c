package io.bhealth.lsf;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code lsclusters -l}: who administers the cluster, learnt without trying anything. */
final class Lsclusters {
  private static final Pattern ADMINISTRATORS =
      Pattern.compile("(?m)^\\s*\\w+ administrators: *(\\S.*)$");
  private static final int ADMIN_COLUMN = 3;

  private Lsclusters() {}

  static Optional<Boolean> isAdministrator(Client client, Cluster cluster, String user)
      throws LsfException {
    if (user.equals("root") && cluster.dialect() == Dialect.LAVA) {
      return Optional.of(true);
    }
    return parse(client.run("lsclusters", List.of("-l", cluster.name())), cluster.name(), user);
  }

  static Optional<Boolean> parse(Reply reply, String cluster, String user) throws LsfException {
    Matcher all = ADMINISTRATORS.matcher(reply.orThrow().stdout());
    if (all.find()) {
      boolean listed = List.of(all.group(1).split("[\\s,]+", -1)).contains(user);
      // Whether root counts depends on the fix pack and on LSF_ROOT_USER.
      return !listed && user.equals("root") ? Optional.empty() : Optional.of(listed);
    }
    // The table names only the primary administrator.
    boolean primary =
        reply.lines().stream()
            .map(line -> line.strip().split("\\s+", -1))
            .anyMatch(
                row ->
                    row.length > ADMIN_COLUMN
                        && row[0].equals(cluster)
                        && row[ADMIN_COLUMN].equals(user));
    return primary ? Optional.of(true) : Optional.empty();
  }
}
