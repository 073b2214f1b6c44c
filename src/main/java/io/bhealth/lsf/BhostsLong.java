package io.bhealth.lsf;

import io.bhealth.model.HostNames;
import io.bhealth.model.LsfHost;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code bhosts -l}: whose closure a host is under. */
final class BhostsLong {
  private static final Pattern HOST = Pattern.compile("(?m)^HOST +(\\S+) *$");
  private static final Pattern STATUS = Pattern.compile("(?m)^ *STATUS\\b.*\\n *([A-Za-z]\\w*)");

  private final Client client;
  private final Bhosts listing;
  private final @Nullable String lockId;
  private final Set<String> seenAsHosts = ConcurrentHashMap.newKeySet();

  BhostsLong(Client client, Bhosts listing, @Nullable String lockId) {
    this.client = client;
    this.listing = listing;
    this.lockId = lockId;
  }

  Map<String, HostDetail> ask(Collection<String> hosts) throws LsfException {
    List<String> names = hosts.stream().filter(HostName::isPlain).distinct().toList();
    if (names.isEmpty()) {
      return Map.of();
    }
    Reply reply = client.run("bhosts", List.of("-l"), names);
    if (reply.status() != 0 && reply.says("Bad host name")) {
      // One host that has left the cluster fails the whole call.
      HostNames known = new HostNames(listing.ask().stream().map(LsfHost::name).toList());
      names = names.stream().flatMap(name -> known.find(name).stream()).toList();
      if (names.isEmpty()) {
        return Map.of();
      }
      reply = client.run("bhosts", List.of("-l"), names);
    }
    Map<String, HostDetail> details = parse(reply, lockId);
    seenAsHosts.addAll(details.keySet());
    return details;
  }

  /** Refuses a name that LSF has not shown as a host: it could be a group's. */
  void requireHost(String name) throws LsfException {
    if (!seenAsHosts.contains(HostName.require(name)) && !ask(List.of(name)).containsKey(name)) {
      throw new LsfException("bhosts does not list " + name + " as a host");
    }
  }

  static Map<String, HostDetail> parse(Reply reply, @Nullable String lockId) throws LsfException {
    Map<String, HostDetail> details = new LinkedHashMap<>();
    for (String block : String.join("\n", reply.orThrow().lines()).split("(?m)^(?=HOST )", -1)) {
      Matcher name = HOST.matcher(block);
      if (!name.lookingAt()) {
        continue;
      }
      Matcher status = STATUS.matcher(block);
      if (!status.find()) {
        throw reply.lacks("status for " + name.group(1));
      }
      LsfHost host = new LsfHost(name.group(1), status.group(1));
      details.put(host.name(), detail(host, Lock.allIn(block), lockId));
    }
    if (details.isEmpty()) {
      throw reply.lacks("host");
    }
    return details;
  }

  private static HostDetail detail(LsfHost host, List<Lock> locks, @Nullable String lockId) {
    List<Lock> own = locks.stream().filter(lock -> lock.isOurs(lockId)).toList();
    boolean ours = host.isClosedByAdministrator() && !own.isEmpty();
    String comment =
        Stream.concat(own.stream(), locks.stream())
            .map(Lock::comment)
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse(null);
    return new HostDetail(host, comment, ours, ours && own.size() < locks.size());
  }
}
