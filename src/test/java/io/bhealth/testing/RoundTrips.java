package io.bhealth.testing;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.net.SocketFactory;

/** Sockets for PostgreSQL's driver that count how often each thread waits for an answer. */
public final class RoundTrips extends SocketFactory {
  private static final ThreadLocal<int[]> COUNT = ThreadLocal.withInitial(() -> new int[1]);

  private static volatile Duration delay = Duration.ZERO;

  /** Makes each one take so much longer, as if the server were further away. */
  public static void delay(Duration each) {
    delay = each;
  }

  public static String counted(String url) {
    return url + "&socketFactory=" + RoundTrips.class.getName();
  }

  /** Those that this thread makes on {@link #counted} URLs. */
  public static int during(Runnable work) {
    int before = COUNT.get()[0];
    work.run();
    return COUNT.get()[0] - before;
  }

  @Override
  public Socket createSocket() {
    return new Socket() {
      private volatile boolean asked;

      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int from, int length) throws IOException {
            asked = true;
            out.write(bytes, from, length);
          }
        };
      }

      @Override
      public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
          @Override
          public int read(byte[] bytes, int from, int length) throws IOException {
            int read = in.read(bytes, from, length);
            if (asked) {
              asked = false;
              COUNT.get()[0]++;
              LockSupport.parkNanos(delay.toNanos());
            }
            return read;
          }
        };
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
