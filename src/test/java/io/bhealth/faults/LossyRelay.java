package io.bhealth.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.Workers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes requests on to a poller, and loses a share of its answers after it has stored. */
final class LossyRelay implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Score score;
  private final AtomicInteger receipts = new AtomicInteger();
  private volatile int target;

  LossyRelay(Score score) throws IOException {
    this.score = score;
    Workers.start(this::accept);
  }

  String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  /** 0 while there is no poller. */
  void leadTo(int port) {
    target = port;
  }

  private void accept() {
    try {
      while (true) {
        Socket host = server.accept();
        Workers.start(() -> relay(host));
      }
    } catch (IOException closed) {
      // The campaign is over.
    }
  }

  private void relay(Socket host) {
    int port = target;
    try (host;
        Socket poller = port == 0 ? null : new Socket(InetAddress.getLoopbackAddress(), port)) {
      if (poller == null) {
        return;
      }
      Workers.start(() -> copy(host, poller));
      byte[] buffer = new byte[65_536];
      for (int length = poller.getInputStream().read(buffer);
          length > 0;
          length = poller.getInputStream().read(buffer)) {
        if (new String(buffer, 0, length, UTF_8).contains("bhealth 1 receipt")
            && receipts.getAndIncrement() % 4 == 1) {
          score.add("answers lost", 1);
          return;
        }
        host.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException killed) {
      // One end was killed, and the other hears of it.
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException ended) {
      // The other direction ends the connection.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
