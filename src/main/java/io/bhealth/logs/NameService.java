package io.bhealth.logs;

import io.bhealth.exec.Background;
import io.bhealth.exec.Timebox;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Looks up the addresses of a job's hosts. Give it their names, and never a job's text. */
@Internal
public final class NameService {
  public static final NameService SYSTEM =
      new NameService(InetAddress::getAllByName, Duration.ofSeconds(2));

  private static final int AT_ONCE = 8;

  /** A lookup, which may hang. */
  public interface Resolver {
    InetAddress[] addressesOf(String host) throws UnknownHostException;
  }

  private final Resolver resolver;
  private final Duration deadline;

  /** The deadline is for all the hosts of one call. */
  public NameService(Resolver resolver, Duration deadline) {
    this.resolver = resolver;
    this.deadline = deadline;
  }

  /** Of the hosts that were found in time, in the form that hosts record. */
  public Map<String, List<String>> ipsOf(Collection<String> hosts) {
    Queue<String> waiting = new ConcurrentLinkedQueue<>(hosts);
    Map<String, List<String>> found = new ConcurrentHashMap<>();
    try {
      return Timebox.call("the name service", deadline, () -> lookUpAll(waiting, found));
    } catch (IOException late) {
      waiting.clear();
      return Map.copyOf(found);
    }
  }

  private Map<String, List<String>> lookUpAll(
      Queue<String> waiting, Map<String, List<String>> found) {
    Stream.generate(() -> Background.start(() -> lookUp(waiting, found)))
        .limit(Math.min(AT_ONCE, waiting.size()))
        .toList()
        .forEach(Background::await);
    return found;
  }

  private Map<String, List<String>> lookUp(Queue<String> waiting, Map<String, List<String>> found) {
    for (String host = waiting.poll(); host != null; host = waiting.poll()) {
      found.put(host, ipsOf(host));
    }
    return found;
  }

  private List<String> ipsOf(String host) {
    try {
      return Stream.of(resolver.addressesOf(host))
          .filter(address -> !address.isLoopbackAddress())
          .map(address -> IpLiteral.of(address.getAddress()))
          .toList();
    } catch (UnknownHostException e) {
      return List.of();
    }
  }
}
