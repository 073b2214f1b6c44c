package io.bhealth.agent;

import io.bhealth.exec.FairQueue;
import io.bhealth.host.Deadline;
import io.bhealth.host.Privilege;
import io.bhealth.model.Caller;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.function.Supplier;
import jdk.net.ExtendedSocketOptions;

/**
 * Accepts callers and reads their requests, all on one thread that waits for none of them. A slow
 * or silent caller costs a kilobyte for a few seconds, and a flood only displaces its own user.
 */
final class Reception {
  /** A caller who waits for more than this thread can give. */
  record Call(Connection connection, Request request) {}

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int ACCEPTS_IN_A_ROW = 32;

  private final ServerSocketChannel server;
  private final Supplier<Privilege> privilege;
  private final FairQueue<Call> calls;
  private final FairQueue<Connection> unread = new FairQueue<>(128, 256);

  Reception(ServerSocketChannel server, Supplier<Privilege> privilege, FairQueue<Call> calls) {
    this.server = server;
    this.privilege = privilege;
    this.calls = calls;
  }

  /** Returns when the socket is closed. */
  void serve() throws IOException {
    try (Selector selector = Selector.open()) {
      server.register(selector, SelectionKey.OP_ACCEPT);
      Deadline sweep = Deadline.after(PATIENCE);
      while (server.isOpen()) {
        selector.select(
            key -> {
              if (key.attachment() instanceof Connection connection) {
                if (!read(connection)) {
                  key.cancel();
                  unread.remove(connection.user(), connection);
                }
              } else {
                accept(selector);
              }
            },
            unread.isEmpty() ? 0 : PATIENCE.toMillis() / 4);
        if (sweep.left().isZero()) {
          dropOverdue();
          sweep = Deadline.after(PATIENCE.dividedBy(4));
        }
      }
    }
  }

  private void accept(Selector selector) {
    try {
      for (int count = 0; count < ACCEPTS_IN_A_ROW; count++) {
        SocketChannel channel = server.accept();
        if (channel == null) {
          return;
        }
        admit(channel, selector);
      }
    } catch (IOException e) {
      // That caller's hook takes the one-shot path, and says so.
    }
  }

  private void admit(SocketChannel channel, Selector selector) throws IOException {
    try {
      channel.configureBlocking(false);
      UserPrincipal user = channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
      Caller caller = new Caller(user.getName(), privilege.get().covers(user));
      Connection connection = new Connection(channel, caller, Deadline.after(PATIENCE));
      if (read(connection)) {
        channel.register(selector, SelectionKey.OP_READ, connection);
        unread.add(caller.user(), connection).ifPresent(oldest -> oldest.answer(Reply.BUSY));
      }
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Returns whether more is to come. */
  private boolean read(Connection connection) {
    Request request;
    try {
      request = connection.read().orElse(null);
    } catch (IOException e) {
      request = new Request.Answered(new Reply(400, "the request was cut short"));
    }
    if (request instanceof Request.Answered answered) {
      connection.answer(answered.reply());
    } else if (request != null) {
      calls
          .add(connection.user(), new Call(connection, request))
          .ifPresent(oldest -> oldest.connection().answer(Reply.BUSY));
    }
    return request == null;
  }

  private void dropOverdue() {
    for (Connection connection : unread.all()) {
      if (connection.isOverdue()) {
        unread.remove(connection.user(), connection);
        connection.answer(new Reply(408, "no request came in time"));
      }
    }
  }
}
