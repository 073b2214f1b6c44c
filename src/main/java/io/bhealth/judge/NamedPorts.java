package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.BestSeen;
import io.bhealth.model.LinkRule;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says which ports a site means by the names in its configuration, which may be from before a
 * rename or after it. A port answers to its name and to its former ones.
 */
final class NamedPorts {
  /** {@code mlx5_}, {@code mlx5_bond_}, {@code ibp}: what the names of one scheme begin with. */
  private static final Pattern SCHEME = Pattern.compile(".*_|[a-z]*");

  private NamedPorts() {}

  /**
   * Today's names of a rule's ports. Of several ports that answer to a name, it means the one that
   * has been what the rule asks, and else the one that had the name first. A name that no port was
   * ever seen with stays as it is, unless a port of another naming scheme is left over for it.
   *
   * @param named the ports that any of the host's rules names, which stand in for no other
   */
  static List<PortName> of(
      LinkRule rule, Collection<PortStatus> ports, Collection<PortName> named) {
    Map<PortName, List<PortStatus>> answering = new LinkedHashMap<>();
    List<PortStatus> spare = new ArrayList<>();
    for (PortName name : rule.ports()) {
      answering.put(name, ports.stream().filter(port -> answersTo(port, name)).toList());
    }
    for (PortStatus port : ports) {
      if (mayStandIn(port, rule) && named.stream().noneMatch(name -> answersTo(port, name))) {
        spare.add(port);
      }
    }
    List<PortName> names = new ArrayList<>(answering.keySet());
    names.sort(
        (one, other) ->
            requireNonNull(answering.get(one)).size()
                - requireNonNull(answering.get(other)).size());
    List<PortName> today = new ArrayList<>();
    for (PortName name : names) {
      PortStatus port = likeliest(requireNonNull(answering.get(name)), name, rule, today);
      if (port == null || !((port.infiniband() && port.servesRdma()) || meets(port, rule))) {
        PortStatus other = likeliest(standIns(spare, name, port, rule), name, rule, today);
        // A bond stands for both of its functions.
        if (other != null && (!today.contains(other.name()) || PortHistory.isBond(other))) {
          port = other;
        }
      }
      today.add(port == null ? name : port.name());
    }
    return today;
  }

  /**
   * Today's names of the ports that {@code exclude_devices} means. Of several ports that answer to
   * a name, it means the one that was excluded before, and else the one that has the name now.
   */
  static Set<PortName> excluded(Set<String> words, List<PortStatus> ports, Set<PortName> before) {
    Set<PortName> excluded = new HashSet<>();
    for (String word : new TreeSet<>(words)) {
      Map<Integer, PortName> byNumber = new HashMap<>();
      Map<Integer, Integer> ranks = new HashMap<>();
      for (PortStatus port : ports) {
        PortName name = port.name();
        boolean current = means(word, name) || word.equalsIgnoreCase(port.pciAddress());
        if (current
            || port.traits().formerNames().stream()
                .anyMatch(former -> means(word, former.name()))) {
          int rank =
              (excluded.contains(name) ? 0 : 4)
                  + (before.contains(name) ? 2 : 0)
                  + (current ? 1 : 0);
          if (rank > ranks.getOrDefault(name.number(), -1)) {
            ranks.put(name.number(), rank);
            byNumber.put(name.number(), name);
          }
        }
      }
      excluded.addAll(byNumber.values());
    }
    return excluded;
  }

  /** Whether a word of {@code exclude_devices} is the name of a port, or of its device. */
  static boolean means(String word, PortName name) {
    return word.equals(name.device()) || word.equals(name.toString());
  }

  /**
   * With no history, a swap shows only as an Ethernet function where the rule wants an InfiniBand
   * port's rate.
   */
  private static List<PortStatus> standIns(
      List<PortStatus> spare, PortName name, @Nullable PortStatus holder, LinkRule rule) {
    return spare.stream()
        .filter(port -> port.name().number() == name.number())
        .filter(
            port ->
                holder == null
                    ? !scheme(port.name()).equals(scheme(name))
                    : port.infiniband() && hasRateOf(port, rule))
        .toList();
  }

  private static boolean mayStandIn(PortStatus port, LinkRule rule) {
    return !port.traits().virtual()
        && (port.best() != null || port.link().state() != LinkState.DOWN)
        && (port.servesRdma() || (rule.rateGbps() != null && meets(port, rule)));
  }

  private static @Nullable PortStatus likeliest(
      List<PortStatus> ports, PortName name, LinkRule rule, List<PortName> taken) {
    PortStatus likeliest = null;
    int highest = -1;
    for (PortStatus port : ports) {
      int rank = 0;
      for (boolean sign :
          new boolean[] {
            !taken.contains(port.name()),
            meets(port, rule),
            port.infiniband(),
            hasRateOf(port, rule),
            port.servesRdma(),
            port.traits().wasNamed(name)
          }) {
        rank = 2 * rank + (sign ? 1 : 0);
      }
      if (rank > highest) {
        highest = rank;
        likeliest = port;
      }
    }
    return likeliest;
  }

  /** Whether it has ever been up at the rule's rate. */
  private static boolean meets(PortStatus port, LinkRule rule) {
    BestSeen best = port.best();
    return best != null
        && (rule.rateGbps() == null
            || (best.rateGbps() != null && best.rateGbps() >= rule.rateGbps()));
  }

  private static boolean hasRateOf(PortStatus port, LinkRule rule) {
    return port.best() != null && Objects.equals(port.best().rateGbps(), rule.rateGbps());
  }

  private static boolean answersTo(PortStatus port, PortName name) {
    return port.name().equals(name) || port.traits().wasNamed(name);
  }

  private static String scheme(PortName name) {
    Matcher start = SCHEME.matcher(name.device());
    return start.lookingAt() ? start.group() : "";
  }
}
