package io.bhealth.report;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.Silence;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.Mention;
import io.bhealth.logs.Mention.Complaint;
import io.bhealth.logs.PeerAddress;
import io.bhealth.model.HostNames;
import io.bhealth.model.Internal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The peers that a job's output names, each against its own evidence. They rest on the user's text,
 * so they are for the person who could read it: nothing stores them, or judges by them.
 *
 * @param peers those that gave no answer first, then by their ranks
 * @param leftOut how many more there are
 * @param mayBeOfOtherRuns whether other jobs, or other runs of this one, may have written the lines
 */
@Internal
public record NamedPeers(List<NamedPeer> peers, int leftOut, boolean mayBeOfOtherRuns) {
  public static final NamedPeers NONE = new NamedPeers(List.of(), 0, false);

  private static final int MOST_PEERS = 100;
  private static final int MOST_NAMES = 8;

  /** The mentions of one peer that make its most telling complaint. */
  private record Group(List<String> owners, List<Mention> mentions, int ranks) {
    Complaint complaint() {
      return mentions.get(0).complaint();
    }
  }

  public static NamedPeers of(
      List<Excerpt> output, AddressBook book, Dispatch dispatch, boolean ranBefore) {
    List<Excerpt> naming = output.stream().filter(file -> !file.mentions().isEmpty()).toList();
    Map<String, List<Mention>> byPeer = new LinkedHashMap<>();
    for (Excerpt file : naming) {
      for (Mention mention : file.mentions()) {
        List<String> owners = owners(mention, book);
        String peer =
            owners.size() == 1 ? owners.get(0) : owners.size() + " " + mention.peer().get(0).text();
        byPeer.computeIfAbsent(peer, unused -> new ArrayList<>()).add(mention);
      }
    }
    boolean partial = output.stream().anyMatch(Excerpt::partial);
    List<NamedPeer> peers =
        byPeer.values().stream()
            .map(mentions -> group(mentions, book))
            .sorted(
                Comparator.comparing(Group::complaint)
                    .thenComparing(Group::ranks, Comparator.reverseOrder()))
            .limit(MOST_PEERS)
            .map(group -> peer(group, book, dispatch, partial))
            .toList();
    return new NamedPeers(
        peers,
        byPeer.size() - peers.size(),
        naming.stream().anyMatch(file -> ranBefore || file.mayBeShared()));
  }

  /**
   * The hosts that fit each of its addresses that fits any: none, one, or two to stand for several.
   */
  private static List<String> owners(Mention mention, AddressBook book) {
    List<Set<String>> fits =
        mention.peer().stream()
            .map(book::owners)
            .filter(hosts -> !hosts.isEmpty())
            .sorted(Comparator.comparing(Set::size))
            .toList();
    if (fits.isEmpty()) {
      return List.of();
    }
    List<String> common =
        fits.get(0).stream()
            .filter(host -> fits.stream().allMatch(hosts -> hosts.contains(host)))
            .limit(2)
            .toList();
    return common.isEmpty() ? fits.stream().map(hosts -> hosts.iterator().next()).toList() : common;
  }

  private static Group group(List<Mention> all, AddressBook book) {
    Complaint worst = Collections.min(all.stream().map(Mention::complaint).toList());
    List<Mention> mentions = all.stream().filter(one -> one.complaint() == worst).toList();
    return new Group(
        owners(all.get(0), book),
        mentions,
        Math.max(1, processes(mentions) + hostsWithoutProcess(mentions)));
  }

  private static int processes(List<Mention> mentions) {
    return (int)
        mentions.stream()
            .filter(one -> !one.process().isEmpty())
            .map(one -> one.host() + " " + one.process())
            .distinct()
            .count();
  }

  /** Each had one rank at least. Open MPI's help text repeats what a rank has said already. */
  private static int hostsWithoutProcess(List<Mention> mentions) {
    Set<String> hosts = new HashSet<>();
    mentions.stream()
        .filter(one -> !one.host().isEmpty())
        .forEach(one -> hosts.add(HostNames.shortName(one.host())));
    mentions.stream()
        .filter(one -> !one.process().isEmpty())
        .forEach(one -> hosts.remove(HostNames.shortName(one.host())));
    return hosts.size();
  }

  private static NamedPeer peer(Group group, AddressBook book, Dispatch dispatch, boolean partial) {
    List<Mention> mentions = group.mentions;
    String host = group.owners.size() == 1 ? group.owners.get(0) : null;
    return new NamedPeer(
        host,
        group.owners.size() > 1,
        mentions.stream()
            .flatMap(one -> one.peer().stream())
            .map(PeerAddress::text)
            .distinct()
            .limit(MOST_NAMES)
            .toList(),
        group.complaint(),
        group.ranks,
        partial
            || group.ranks > processes(mentions)
            || mentions.stream().anyMatch(one -> one.host().isEmpty()),
        host == null || group.complaint() != Complaint.NO_ANSWER
            ? null
            : Silence.of(dispatch, host, askers(mentions, book)));
  }

  /** None unless all are known. */
  private static List<String> askers(List<Mention> mentions, AddressBook book) {
    List<Set<String>> hosts =
        mentions.stream().map(Mention::host).distinct().map(book::named).toList();
    return hosts.stream().allMatch(one -> one.size() == 1)
        ? hosts.stream().flatMap(Set::stream).toList()
        : List.of();
  }
}
