package io.bhealth.agent;

import io.bhealth.host.Deadline;
import io.bhealth.model.Caller;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** One caller's connection. Nothing here waits for the caller. */
final class Connection {
  private final SocketChannel channel;
  private final Caller caller;
  private final Deadline patience;
  private final ByteBuffer received = ByteBuffer.allocate(Request.MAX_BYTES);

  Connection(SocketChannel channel, Caller caller, Deadline patience) {
    this.channel = channel;
    this.caller = caller;
    this.patience = patience;
  }

  String user() {
    return caller.user();
  }

  boolean isOverdue() {
    return patience.left().isZero();
  }

  /** The request, once all of it has come. */
  Optional<Request> read() throws IOException {
    if (channel.read(received) < 0) {
      throw new IOException("the caller has gone");
    }
    String text = new String(received.array(), 0, received.position(), StandardCharsets.ISO_8859_1);
    if (text.contains("\r\n\r\n")) {
      return Optional.of(Request.parse(text.substring(0, text.indexOf("\r\n")), caller));
    }
    return received.hasRemaining()
        ? Optional.empty()
        : Optional.of(new Request.Answered(Reply.TOO_LONG));
  }

  /** A hook that has hung up has gone on without the agent, and its job may be long over. */
  boolean isWaiting() {
    try {
      return channel.read(ByteBuffer.allocate(1)) == 0;
    } catch (IOException gone) {
      return false;
    }
  }

  /** A reply fits in the socket's buffer, so one write sends it whether or not the caller reads. */
  void answer(Reply reply) {
    try (channel) {
      channel.write(reply.bytes());
    } catch (IOException gone) {
      // The hook asks again by the one-shot path.
    }
  }
}
