package io.bhealth.lsf;

import java.util.List;

/**
 * {@code bmgroup}: tells a host group of one host from an alias, which {@code bhosts} answers
 * alike.
 */
final class Bmgroup {
  private Bmgroup() {}

  static boolean knows(Client client, String name) throws LsfException {
    try {
      Reply reply = client.run("bmgroup", List.of("-w", HostName.require(name)));
      return reply.status() == 0
          && reply.lines().stream().anyMatch(line -> line.startsWith(name + " "));
    } catch (LsfException e) {
      if (e.mayHaveRun()) {
        throw e;
      }
      // A site may have given bhealth only the commands that it needed before.
      return false;
    }
  }
}
