package io.bhealth.congestion;

import io.bhealth.model.Delta;
import io.bhealth.model.Traffic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds congestion trees. Waiting shows upstream of a bottleneck, so a root is a port that is full
 * while ports that feed it wait, or one that waits for an adapter. Whatever waits behind a root is
 * its victim, however much it waits.
 */
public final class TreeFinder {
  /** A window keeps this many trees, the worst. */
  public static final int MOST_TREES = 50;

  /** The least load of a root that was full for only part of the window. */
  private static final double BUSY = 0.25;

  /**
   * A root, before its victims are known.
   *
   * @param trunk the root and the full links that lead to it
   * @param feeders the waiting channels that lead to the trunk
   */
  private record Root(Channel channel, Set<Channel> trunk, List<Channel> feeders) {
    double weight() {
      return channel.stalled() + feeders.stream().mapToDouble(Channel::stalled).sum();
    }
  }

  private final TrafficWindow window;
  private final Channels channels;
  private final Set<Channel> explained = new HashSet<>();
  private final Map<Channel, List<Channel>> waitingBefore = new HashMap<>();

  private TreeFinder(TrafficWindow window) {
    this.window = window;
    this.channels = new Channels(window);
  }

  public static Congestion find(TrafficWindow window) {
    return new TreeFinder(window).survey();
  }

  private Congestion survey() {
    List<Tree> trees = new ArrayList<>();
    List<Root> roots = receivers();
    roots.addAll(fullLinks(roots));
    grow(roots, trees);
    grow(busiestWaysOn(), trees);
    trees.sort(Comparator.comparing(Tree::confidence).thenComparing(tree -> -tree.victimCount()));

    List<Channel> last = channels.all().stream().filter(Channel::endsAtAdapter).toList();
    List<Channel> measured = last.stream().filter(one -> one.flow.load() != null).toList();
    int inexact =
        count(
            one ->
                one.endsAtAdapter()
                    && (one.flow.load() == null || one.traffic.sentBytes().isLowerBound()));
    boolean exact = !window.partial() && inexact == 0;
    long bytes = measured.stream().mapToLong(one -> one.traffic.sentBytes().amount()).sum();
    double capacity = measured.stream().mapToDouble(Channel::rateGbps).sum();
    double used = measured.stream().mapToDouble(one -> one.load() * one.rateGbps()).sum();
    return new Congestion(
        window.from(),
        window.to(),
        measured.isEmpty() ? Delta.UNKNOWN : Delta.of(bytes, !exact),
        measured.isEmpty() ? null : used / capacity,
        trees,
        count(one -> one.waits() && !explained.contains(one)),
        count(one -> one.near.onSwitch() && one.flow.stalled() == null),
        window.partial(),
        inexact);
  }

  private List<Root> receivers() {
    List<Root> roots = new ArrayList<>();
    // Where filled counters are the rule, one more says nothing about its adapter.
    boolean fillingIsRare =
        2 * count(one -> one.endsAtAdapter() && one.traffic.filled())
            <= count(
                one -> one.endsAtAdapter() && (one.waits() || one.load() >= Traffic.IDLE_SHARE));
    for (Channel last : channels.all()) {
      if (last.endsAtAdapter() && (last.isFull() || last.waits())) {
        Root root = root(last, last.isFull() ? fullLinksTo(last) : Set.of(last));
        boolean fed = !root.feeders().isEmpty();
        if (last.isFull() ? fed : last.surelyWaits() || (fed && fillingIsRare)) {
          roots.add(root);
        }
      }
    }
    return roots;
  }

  /**
   * Routes to one adapter merge before its leaf, so the queue of an incast stands at the first link
   * that they fill, and the links from there on run full without waiting.
   */
  private Set<Channel> fullLinksTo(Channel last) {
    return upstream(
        List.of(last),
        out ->
            channels.before(
                out, in -> in.near.onSwitch() && in.isFull() && channels.mayCarry(in, last.far)));
  }

  private List<Root> fullLinks(List<Root> receivers) {
    Set<Channel> taken = new HashSet<>();
    receivers.forEach(root -> taken.addAll(root.trunk()));
    return channels.all().stream()
        .filter(link -> link.flow.isBetweenSwitches() && link.isFull() && !taken.contains(link))
        .filter(
            link ->
                !link.surelyWaits()
                    || channels.after(link).stream()
                        .noneMatch(next -> next.waits() || next.isFull()))
        .map(link -> root(link, Set.of(link)))
        .filter(root -> !root.feeders().isEmpty())
        .toList();
  }

  /** A burst shorter than the window leaves waiting that ends at a switch with no full port. */
  private List<Root> busiestWaysOn() {
    Set<Channel> busiest = new LinkedHashSet<>();
    for (Channel in : channels.all()) {
      if (in.surelyWaits() && !explained.contains(in)) {
        List<Channel> onward = new ArrayList<>(channels.after(in));
        onward.sort(Comparator.comparingDouble(Channel::load).reversed());
        if (!onward.isEmpty()
            && onward.stream().noneMatch(out -> out.waits() || out.flow.stalled() == null)
            && onward.get(0).load() >= BUSY
            && (onward.size() == 1 || onward.get(0).load() >= 2 * onward.get(1).load())) {
          busiest.add(onward.get(0));
        }
      }
    }
    return busiest.stream().map(channel -> root(channel, Set.of(channel))).toList();
  }

  private Root root(Channel channel, Set<Channel> trunk) {
    return new Root(
        channel,
        trunk,
        trunk.stream()
            .flatMap(out -> waitingBefore(out).stream())
            .filter(in -> !trunk.contains(in) || in.surelyWaits())
            .distinct()
            .toList());
  }

  private void grow(List<Root> roots, List<Tree> trees) {
    List<Root> worstFirst = new ArrayList<>(roots);
    worstFirst.sort(Comparator.comparingDouble(Root::weight).reversed());
    Set<Channel> rootChannels = roots.stream().map(Root::channel).collect(Collectors.toSet());
    for (Root root : worstFirst.subList(0, Math.min(roots.size(), MOST_TREES - trees.size()))) {
      Set<Channel> victims = upstream(root.feeders(), this::waitingBefore);
      victims.remove(root.channel());
      explained.addAll(victims);
      explained.addAll(root.trunk());
      trees.add(
          new Tree(
              root.channel().flow,
              kindOf(root.channel()),
              victims.stream().map(victim -> victim.flow).toList(),
              doubts(root, victims, rootChannels)));
    }
  }

  private Tree.Kind kindOf(Channel root) {
    if (root.endsAtAdapter()) {
      return root.waits() && !root.isFull()
          ? Tree.Kind.SLOW_RECEIVER
          : Tree.Kind.OVERSUBSCRIBED_RECEIVER;
    }
    // An alternative that waits has no room either.
    OptionalDouble others =
        channels.alternativesTo(root).stream()
            .filter(other -> other.flow.load() != null)
            .mapToDouble(other -> other.load() + other.stalled())
            .average();
    return others.isPresent() && others.getAsDouble() < root.load() / 2
        ? Tree.Kind.UNBALANCED_ROUTING
        : Tree.Kind.OVERLOADED_LINK;
  }

  private List<Doubt> doubts(Root root, Set<Channel> victims, Set<Channel> roots) {
    Channel channel = root.channel();
    boolean slow = kindOf(channel) == Tree.Kind.SLOW_RECEIVER;
    Set<Doubt> doubts = EnumSet.noneOf(Doubt.class);
    if (window.partial()) {
      doubts.add(Doubt.PARTIAL_SWEEP);
    }
    if (!channels.hasTable(channel.near)
        || victims.stream().anyMatch(one -> one.near.onSwitch() && !channels.hasTable(one.near))) {
      doubts.add(Doubt.NO_ROUTES);
    }
    if (channel.flow.stalled() == null) {
      doubts.add(Doubt.ROOT_WAIT_UNKNOWN);
    }
    List<Channel> witnesses = slow ? List.of(channel) : root.feeders();
    if (witnesses.stream().noneMatch(Channel::surelyWaits)) {
      doubts.add(Doubt.FILLED_COUNTERS);
      doubts.add(Doubt.MAY_BE_ROUTINE);
    } else if (witnesses.stream().allMatch(one -> one.traffic.filled())) {
      doubts.add(Doubt.FILLED_COUNTERS);
    }
    if (!slow && !channel.isFull()) {
      doubts.add(Doubt.ROOT_NOT_FULL);
    }
    if (!slow && root.feeders().stream().allMatch(in -> hasOtherCause(in, root, victims, roots))) {
      doubts.add(Doubt.OTHER_CAUSE);
    }
    return List.copyOf(doubts);
  }

  /** A receiver at full rate is common, so it also yields to a full link beside it. */
  private boolean hasOtherCause(
      Channel feeder, Root root, Set<Channel> victims, Set<Channel> roots) {
    return channels.after(feeder).stream()
        .filter(out -> !root.trunk().contains(out) && !victims.contains(out))
        .anyMatch(
            out ->
                out.waits()
                    || (root.channel().endsAtAdapter()
                        && !out.endsAtAdapter()
                        && roots.contains(out)));
  }

  private List<Channel> waitingBefore(Channel out) {
    return waitingBefore.computeIfAbsent(out, unused -> channels.before(out, Channel::waits));
  }

  /** Breadth first, and safe against loops. */
  private static Set<Channel> upstream(List<Channel> start, Function<Channel, List<Channel>> step) {
    Set<Channel> found = new LinkedHashSet<>(start);
    Deque<Channel> queue = new ArrayDeque<>(start);
    while (!queue.isEmpty()) {
      step.apply(queue.remove()).stream().filter(found::add).forEach(queue::add);
    }
    return found;
  }

  private int count(Predicate<Channel> test) {
    return (int) channels.all().stream().filter(test).count();
  }
}
