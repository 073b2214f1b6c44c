package io.bhealth.lsf;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code lsid}: the cluster's name and dialect. */
final class Lsid {
  private static final Pattern CLUSTER = Pattern.compile("My cluster name is +(\\S+)");
  private static final Pattern MASTER =
      Pattern.compile("My (?:master|management host) name is +(\\S+)");
  private static final Pattern PRODUCT = Pattern.compile("(?i)lava|slurm|\\bLSF\\b.*\\d");

  private Lsid() {}

  static Cluster ask(Client client) throws LsfException {
    return parse(client.run("lsid", List.of()));
  }

  static Cluster parse(Reply reply) throws LsfException {
    Matcher cluster = CLUSTER.matcher(reply.orThrow().stdout());
    Matcher master = MASTER.matcher(reply.stdout());
    if (!cluster.find() || !master.find()) {
      throw reply.lacks("cluster and master name");
    }
    List<String> banner = reply.stdout().substring(0, cluster.start()).strip().lines().toList();
    String product =
        banner.stream()
            .filter(PRODUCT.asPredicate())
            .findFirst()
            .or(() -> banner.stream().findFirst())
            .orElse("")
            .strip();
    String lowerCase = product.toLowerCase(Locale.ROOT);
    if (lowerCase.contains("slurm")) {
      throw new LsfException(
          "this lsid is Slurm's imitation (" + product + "), and bhealth needs LSF");
    }
    Dialect dialect = lowerCase.contains("lava") ? Dialect.LAVA : Dialect.IBM;
    return new Cluster(cluster.group(1), master.group(1), product, dialect);
  }
}
