package io.bhealth.web;

import io.bhealth.exec.FairQueue;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;

/**
 * Bounds the listener's connections, however slowly they send. Room is made at the cost of the
 * address with the most that have not yet shown a pass.
 */
final class Doorkeeper implements Connection.Listener {
  static final int MOST_UNSIGNED = 4096;
  static final Duration FOR_THE_PASS = Duration.ofSeconds(3);

  private record Visit(String address, long endNanos) {}

  private final FairQueue<Connection> unsigned = new FairQueue<>(MOST_UNSIGNED, MOST_UNSIGNED);
  private final Map<Connection, Visit> visits = new ConcurrentHashMap<>();

  @Override
  public void onOpened(Connection connection) {
    String address =
        connection.getEndPoint().getRemoteSocketAddress() instanceof InetSocketAddress peer
            ? peer.getHostString()
            : "";
    visits.put(connection, new Visit(address, System.nanoTime() + FOR_THE_PASS.toNanos()));
    unsigned.add(address, connection).ifPresent(Doorkeeper::hangUp);
  }

  @Override
  public void onClosed(Connection connection) {
    Visit visit = visits.remove(connection);
    if (visit != null) {
      unsigned.remove(visit.address, connection);
    }
  }

  /** Gives one that has shown a pass so much longer. */
  void allow(Connection connection, Duration time) {
    Visit visit =
        visits.computeIfPresent(
            connection,
            (same, last) -> new Visit(last.address, System.nanoTime() + time.toNanos()));
    if (visit != null) {
      unsigned.remove(visit.address, connection);
    }
  }

  void hangUpOnTheOverdue() {
    long now = System.nanoTime();
    visits.forEach(
        (connection, visit) -> {
          if (now - visit.endNanos > 0) {
            hangUp(connection);
          }
        });
  }

  private static void hangUp(Connection connection) {
    connection.getEndPoint().close();
  }
}
