package io.bhealth.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Stands in for a Datadog agent, on a free port of the loopback interface. */
public final class UdpListener implements AutoCloseable {
  private final DatagramSocket socket;
  private final List<String> lines = new ArrayList<>();

  public UdpListener() throws IOException {
    socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    socket.setReceiveBufferSize(4 << 20);
    socket.setSoTimeout(60_000);
  }

  public String address() {
    return "127.0.0.1:" + port();
  }

  public int port() {
    return socket.getLocalPort();
  }

  /** Receives until the lines so far are enough, and gives them. */
  public List<String> receiveUntil(Predicate<List<String>> enough) throws IOException {
    Instant limit = Instant.now().plusSeconds(60);
    while (!enough.test(lines)) {
      assertThat(Instant.now()).as("the time to receive enough").isBefore(limit);
      DatagramPacket packet = new DatagramPacket(new byte[8192], 8192);
      socket.receive(packet);
      lines.addAll(new String(packet.getData(), 0, packet.getLength(), UTF_8).lines().toList());
    }
    return List.copyOf(lines);
  }

  @Override
  public void close() {
    socket.close();
  }
}
