package io.bhealth.ib;

import io.bhealth.model.fabric.FabricPort;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The counter queries that ibqueryerrors says went unanswered.
 *
 * @param nodes the LIDs of nodes of which nothing can be trusted: either the sum over their ports
 *     failed, which the tool takes for no errors, or it could not learn how wide their counters are
 */
record FailedQueries(int count, Set<Integer> nodes, Set<List<Integer>> lidsAndPorts) {
  private static final int ALL_PORTS = 255;

  /** Held to both ends of the line, since a node's description lies between them. */
  private static final Pattern LINE =
      Pattern.compile(
          "ibwarn: \\[\\d+] \\w+: (\\w+) query failed on .*, (?:Lid (\\d{1,5})|DR path [^\"]*) port (\\d{1,3})",
          Pattern.DOTALL);

  static FailedQueries parse(String stderr) {
    Set<Integer> nodes = new HashSet<>();
    Set<List<Integer>> ports = new HashSet<>();
    List<Matcher> failures = stderr.lines().map(LINE::matcher).filter(Matcher::matches).toList();
    for (Matcher failure : failures) {
      int lid = Ibnetdiscover.lid(failure.group(2));
      int port = Integer.parseInt(failure.group(3));
      if (port == ALL_PORTS || failure.group(1).equals("classportinfo")) {
        nodes.add(lid);
      } else {
        ports.add(List.of(lid, port));
      }
    }
    return new FailedQueries(failures.size(), nodes, ports);
  }

  boolean covers(FabricPort port) {
    return count > 0
        && (nodes.contains(port.lid())
            || lidsAndPorts.contains(List.of(port.lid(), port.end().port())));
  }
}
