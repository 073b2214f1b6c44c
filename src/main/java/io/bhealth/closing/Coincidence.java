package io.bhealth.closing;

import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.Symptom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the symptoms that have one cause.
 *
 * <p>Like symptoms belong together if all of them can have begun at one instant, and chance would
 * give so many hosts less than once in a million tries. Chance grows with the cluster, with the
 * time between readings, and with the symptoms that the cluster has shown lately. Where sweeps know
 * the switches, each switch is tried alone, and a host elsewhere is not drawn in. A port that has
 * flapped or counted errors by itself that day is no witness. A port that flaps again in other
 * company, or far more often than its fellows, is flapping by itself. Hosts that fail together
 * again within half an hour are still one incident, and from their third time they speak for no
 * newcomer.
 */
@Internal
public final class Coincidence {
  /** Fewer hosts than this are no longer an incident. */
  public static final int FEWEST = 3;

  public static final Duration SAME_INCIDENT = Duration.ofMinutes(30);

  /** How long a port's earlier symptoms are held against it. */
  public static final Duration MEMORY = Counter.Role.FLAP.period();

  /** Clocks differ, and a switch's ports do not all go in the same second. */
  static final Duration SLACK = Duration.ofSeconds(15);

  private static final int HOSTS_ON_A_SWITCH = 64;

  private static final Duration SHORTLY = Duration.ofMinutes(6);

  /** A port with more flaps of its own that day keeps no company. */
  private static final int MOST_OWN_FLAPS = 2;

  /** One cause gives a port at most so many times the usual count. */
  private static final int SPREAD_OF_FLAPS = 2;

  private static final int SPREAD_OF_ERRORS = 300;

  private final PortSymptoms ports;
  private final Map<Symptom, Long> explained = new LinkedHashMap<>();
  private final List<Symptom> all;
  private final int clusterSize;
  private final LongSupplier newIncident;

  /**
   * {@code all} are the last day's symptoms, but for incidents that are long over and took no link
   * down. The {@code spent} ones are of hosts that have been opened since: they show who belongs,
   * and are held against no port.
   */
  public Coincidence(
      List<Symptom> all, List<Symptom> spent, int clusterSize, LongSupplier newIncident) {
    this.ports = new PortSymptoms(all, spent);
    this.all = all.stream().sorted(Comparator.comparing(Symptom::earliest)).toList();
    this.clusterSize = Math.max(1, clusterSize);
    this.newIncident = newIncident;
  }

  /** The symptoms that the fresh ones show to be part of an incident, each with its incident. */
  public List<Symptom> explain(List<Symptom> fresh) {
    for (Symptom.Kind kind :
        List.of(Symptom.Kind.FLAP, Symptom.Kind.SLOW, Symptom.Kind.ERRORS, Symptom.Kind.LOGGED)) {
      List<Symptom> news = fresh.stream().filter(symptom -> symptom.kind().isLike(kind)).toList();
      if (!news.isEmpty()) {
        explain(kind, news);
      }
    }
    if (fresh.stream().anyMatch(symptom -> symptom.kind() == Symptom.Kind.INIT)) {
      joinThoseWithoutAManager();
    }
    return explained.entrySet().stream().map(found -> found.getKey().in(found.getValue())).toList();
  }

  private void explain(Symptom.Kind kind, List<Symptom> fresh) {
    List<Symptom> like = all.stream().filter(symptom -> symptom.kind().isLike(kind)).toList();
    Instant from = Collections.min(fresh.stream().map(Symptom::earliest).toList()).minus(SLACK);
    List<Instant> ends = fresh.stream().map(Symptom::latest).sorted().toList();
    double rate =
        Chance.rateBefore(like.stream().filter(this::isOwn).toList(), ends.get(0), clusterSize);
    // The most symptoms overlap where one of them ends. The slack covers the rounding.
    List<Instant> instants =
        like.stream()
            .map(symptom -> symptom.latest().truncatedTo(ChronoUnit.SECONDS).plus(SLACK))
            .filter(
                time ->
                    !time.isBefore(from) && !time.isAfter(ends.get(ends.size() - 1).plus(SLACK)))
            .distinct()
            .sorted()
            .toList();
    List<Symptom> open = new ArrayList<>();
    int next = 0;
    for (Instant time : instants) {
      for (; next < like.size() && !like.get(next).earliest().minus(SLACK).isAfter(time); next++) {
        open.add(like.get(next));
      }
      open.removeIf(symptom -> symptom.latest().plus(SLACK).isBefore(time));
      if (open.size() >= FEWEST && open.stream().anyMatch(this::isOwn)) {
        join(together(open, rate, kind == Symptom.Kind.ERRORS ? 2 : 1), time);
        join(togetherAgain(open), time);
      }
    }
  }

  /** A subnet manager's absence shows on each host only when its link next trains. */
  private void joinThoseWithoutAManager() {
    List<Symptom> waiting =
        all.stream()
            .filter(symptom -> symptom.kind() == Symptom.Kind.INIT && symptom.ended() == null)
            .toList();
    if (areEnough(waiting.stream()) && waiting.stream().anyMatch(this::isOwn)) {
      long incident =
          waiting.stream()
              .flatMap(symptom -> Stream.ofNullable(incidentOf(symptom)))
              .max(Long::compare)
              .orElseGet(newIncident::getAsLong);
      waiting.stream().filter(this::isOwn).forEach(symptom -> explained.put(symptom, incident));
    }
  }

  /**
   * Several bad cables can show at once when a wide job starts, so links that stay up need more
   * hosts.
   */
  private List<Symptom> together(List<Symptom> open, double rate, int caution) {
    List<Symptom> members = new ArrayList<>();
    List<Symptom> rest = new ArrayList<>();
    open.stream()
        .collect(
            Collectors.groupingBy(
                symptom -> Optional.ofNullable(symptom.behind()).map(Symptom.Switch::guid)))
        .forEach(
            (guid, some) ->
                (guid.isPresent()
                            && isNoChance(
                                some,
                                rate * Math.min(HOSTS_ON_A_SWITCH, clusterSize),
                                FEWEST * caution)
                        ? members
                        : rest)
                    .addAll(some));
    List<Symptom> onSwitches = List.copyOf(members);
    Set<Long> going = incidentsGoingOn(open);
    rest.stream()
        .collect(
            Collectors.partitioningBy(
                symptom ->
                    inCompanyLately(symptom).map(this::incidentOf).noneMatch(going::contains)))
        .forEach(
            (isNew, some) -> {
              // Hosts that keep failing together would excuse whatever else broke meanwhile.
              Predicate<Symptom> speaks = other -> !isNew || !isRegular(other);
              boolean scattered =
                  isNoChance(
                      rest.stream().filter(speaks).toList(),
                      rate * clusterSize,
                      (FEWEST + 1) * caution);
              boolean onASwitch = onSwitches.stream().anyMatch(speaks);
              some.stream()
                  .filter(symptom -> scattered || (symptom.behind() == null && onASwitch))
                  .filter(symptom -> !flappedInOtherCompany(symptom, open))
                  .forEach(members::add);
            });
    return members.stream().filter(symptom -> !countedMoreThan(members, symptom)).toList();
  }

  /** A few hosts that flap together twice running are no chance either. With their first flaps. */
  private List<Symptom> togetherAgain(List<Symptom> open) {
    Map<Symptom, Symptom> firsts = new LinkedHashMap<>();
    for (Symptom second : open) {
      if (second.kind() == Symptom.Kind.FLAP && isOwn(second) && isOneFlap(second)) {
        List<Symptom> own =
            ports.earlier(second).filter(this::isOwn).limit(MOST_OWN_FLAPS + 1).toList();
        own.stream()
            .max(Comparator.comparing(Symptom::seen))
            .filter(first -> own.size() <= MOST_OWN_FLAPS && isOneFlap(first))
            .ifPresent(first -> firsts.put(second, first));
      }
    }
    return firsts.entrySet().stream()
        .filter(
            one ->
                areEnough(firsts.values().stream().filter(first -> overlap(first, one.getValue()))))
        .flatMap(one -> Stream.of(one.getKey(), one.getValue()))
        .toList();
  }

  /** Seen so soon that it cannot overlap others by its length. */
  private static boolean isOneFlap(Symptom symptom) {
    return symptom.amount() == 1 && symptom.since().plus(SHORTLY).isAfter(symptom.seen());
  }

  /** The errors that began on most of some ports shortly before they dropped together. */
  private List<Symptom> heralds(List<Symptom> members) {
    List<Symptom> heralds = new ArrayList<>();
    for (Symptom drop : members) {
      List<Symptom> errors =
          ports
              .onItsPort(drop)
              .filter(
                  other ->
                      other.kind() == Symptom.Kind.ERRORS && other.seen().isBefore(drop.seen()))
              .toList();
      if (drop.kind().isDrop()
          && errors.stream()
              .allMatch(
                  other -> !isOwn(other) || other.seen().plus(SHORTLY).isAfter(drop.since()))) {
        errors.stream()
            .filter(other -> other.seen().plus(SHORTLY).isAfter(drop.since()))
            .forEach(heralds::add);
      }
    }
    boolean most = 2 * PortSymptoms.countPorts(heralds) > PortSymptoms.countPorts(members);
    return (most && areEnough(heralds.stream())) ? heralds : List.of();
  }

  private static boolean areEnough(Stream<Symptom> symptoms) {
    return symptoms.map(Symptom::host).distinct().limit(FEWEST).count() == FEWEST;
  }

  private boolean isNoChance(List<Symptom> symptoms, double perSecond, int fewest) {
    return Chance.isRuledOut(symptoms.stream().filter(this::isWitness).toList(), perSecond, fewest);
  }

  private boolean isWitness(Symptom symptom) {
    return !symptom.inferred()
        && (!isOwn(symptom)
            || ports.earlier(symptom).noneMatch(other -> isOwn(other) && other.kind().isCounted()));
  }

  /** Whether its port has failed with others twice in the last half hour. */
  private boolean isRegular(Symptom symptom) {
    return inCompanyLately(symptom).map(Symptom::seen).distinct().limit(2).count() == 2;
  }

  /** Those in which enough of these symptoms' hosts have lately had a part. */
  private Set<Long> incidentsGoingOn(List<Symptom> open) {
    Map<Long, List<Symptom>> parts =
        open.stream()
            .flatMap(this::inCompanyLately)
            .collect(
                Collectors.groupingBy(
                    part -> Objects.requireNonNull(incidentOf(part)),
                    HashMap::new,
                    Collectors.toList()));
    parts.values().removeIf(some -> !areEnough(some.stream()));
    return parts.keySet();
  }

  private Stream<Symptom> inCompanyLately(Symptom symptom) {
    Instant lately = symptom.seen().minus(SAME_INCIDENT);
    return ports
        .earlierSpentOrNot(symptom)
        .filter(other -> !isOwn(other) && other.seen().isAfter(lately));
  }

  /** Far more than is usual among some of its fellows, in the time that its step covers. */
  private boolean countedMoreThan(List<Symptom> fellows, Symptom symptom) {
    int times = symptom.kind() == Symptom.Kind.ERRORS ? SPREAD_OF_ERRORS : SPREAD_OF_FLAPS;
    if (symptom.amount() <= times) {
      return false;
    }
    long[] counts =
        fellows.stream()
            .limit(HOSTS_ON_A_SWITCH)
            .mapToLong(
                fellow ->
                    ports
                        .onItsPort(fellow)
                        .filter(its -> its.kind().isLike(symptom.kind()) && overlap(its, symptom))
                        .mapToLong(Symptom::amount)
                        .sum())
            .sorted()
            .toArray();
    return symptom.amount() > times * counts[counts.length / 2];
  }

  /**
   * A port hangs on one switch, so whatever else takes it down takes the same neighbours. One of
   * the two flaps was its own, and the later is charged.
   */
  private boolean flappedInOtherCompany(Symptom symptom, List<Symptom> open) {
    return isOwn(symptom)
        && ports
            .earlier(symptom)
            .filter(first -> first.kind() == Symptom.Kind.FLAP)
            .max(Comparator.comparing(Symptom::seen))
            .filter(first -> !isOwn(first))
            .stream()
            .anyMatch(
                first ->
                    !areEnough(
                        open.stream()
                            .filter(
                                other ->
                                    ports
                                        .earlierSpentOrNot(other)
                                        .anyMatch(its -> overlap(its, first)))));
  }

  private static boolean overlap(Symptom one, Symptom other) {
    Duration apart = SLACK.multipliedBy(2);
    return !one.earliest().isAfter(other.latest().plus(apart))
        && !other.earliest().isAfter(one.latest().plus(apart));
  }

  private void join(List<Symptom> members, Instant time) {
    if (members.stream().noneMatch(this::isOwn)) {
      return;
    }
    Set<String> hosts = members.stream().map(Symptom::host).collect(Collectors.toSet());
    Map<Long, Set<String>> shared = new TreeMap<>();
    for (Symptom other : all) {
      Long incident = incidentOf(other);
      Instant ended = other.kind().isLike(members.get(0).kind()) ? other.ended() : null;
      Instant last = Objects.requireNonNullElse(ended, other.seen()).minus(other.skew());
      if (incident != null
          && hosts.contains(other.host())
          && other.earliest().minus(SAME_INCIDENT).isBefore(time)
          && last.plus(SAME_INCIDENT).isAfter(time)) {
        shared.computeIfAbsent(incident, unused -> new HashSet<>()).add(other.host());
      }
    }
    long incident =
        shared.entrySet().stream()
            .filter(known -> known.getValue().size() >= FEWEST)
            .max(Comparator.comparingInt(known -> known.getValue().size()))
            .map(Map.Entry::getKey)
            .orElseGet(newIncident::getAsLong);
    Stream.concat(members.stream(), heralds(members).stream())
        .filter(this::isOwn)
        .forEach(symptom -> explained.put(symptom, incident));
  }

  private boolean isOwn(Symptom symptom) {
    return incidentOf(symptom) == null;
  }

  private @Nullable Long incidentOf(Symptom symptom) {
    return explained.getOrDefault(symptom, symptom.incident());
  }
}
