package io.bhealth.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Endpoint;
import io.bhealth.config.MetricsConfig;
import io.bhealth.model.Internal;
import io.bhealth.model.metric.Point;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sends metrics to a DogStatsD listener over UDP, in whole lines. Nobody need be listening. */
public final class DogStatsd {
  /** Fits one Ethernet frame. A longer line goes alone. */
  private static final int DATAGRAM_BYTES = 1432;

  /** A listener's socket holds about ninety datagrams by default, and drops the rest of a burst. */
  private static final Duration GAP = Duration.ofNanos(250_000);

  private final Endpoint target;
  private final Function<List<Point>, Stream<String>> text;

  public DogStatsd(Endpoint target, List<String> siteTags) {
    this.target = target;
    this.text = points -> DogStatsdText.lines(points, siteTags);
  }

  @Internal
  public DogStatsd(Endpoint target, MetricsConfig config) {
    this.target = target;
    this.text = points -> DogStatsdText.lines(points, config);
  }

  public void send(List<Point> points) throws IOException {
    try (DatagramSocket socket = new DatagramSocket()) {
      var address = new InetSocketAddress(InetAddress.getByName(target.host()), target.port());
      ByteArrayOutputStream datagram = new ByteArrayOutputStream(DATAGRAM_BYTES);
      for (Iterator<String> lines = text.apply(points).iterator(); lines.hasNext(); ) {
        byte[] line = (lines.next() + "\n").getBytes(UTF_8);
        if (datagram.size() + line.length > DATAGRAM_BYTES) {
          flush(datagram, socket, address);
        }
        datagram.writeBytes(line);
      }
      flush(datagram, socket, address);
    } catch (IOException e) {
      throw new IOException("cannot send to " + target + ": " + e.getMessage(), e);
    }
  }

  private static void flush(
      ByteArrayOutputStream datagram, DatagramSocket socket, InetSocketAddress address)
      throws IOException {
    if (datagram.size() > 0) {
      socket.send(new DatagramPacket(datagram.toByteArray(), datagram.size(), address));
      datagram.reset();
      LockSupport.parkNanos(GAP.toNanos());
    }
  }
}
