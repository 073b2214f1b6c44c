package io.bhealth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.Words;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;

/** An HTTP response. With any status but 200, a hook takes the one-shot path. */
record Reply(int status, String text) {
  static final Reply BUSY = new Reply(503, "too many requests are waiting");
  static final Reply TOO_LONG =
      new Reply(431, "a request is at most " + Request.MAX_BYTES + " bytes");

  private static final int MAX_MESSAGES = 10;
  private static final int MAX_MESSAGE_LENGTH = 1000;

  static Reply ok(String text) {
    return new Reply(200, text);
  }

  /** The lines that {@code libexec/bhealth-relay} gets from a one-shot hook. */
  static Reply sampled(List<String> messages, OptionalInt refusalCode) {
    StringBuilder text = new StringBuilder();
    for (String message : messages.subList(0, Math.min(messages.size(), MAX_MESSAGES))) {
      String line = Words.printable(message);
      text.append("bhealth: ")
          .append(line, 0, Math.min(line.length(), MAX_MESSAGE_LENGTH))
          .append('\n');
    }
    refusalCode.ifPresent(code -> text.append("bhealth-refuse ").append(code).append('\n'));
    return ok(text + "bhealth-status 0");
  }

  ByteBuffer bytes() {
    String body = text + "\n";
    String head =
        "HTTP/1.1 "
            + status
            + " \r\nConnection: close\r\nContent-Length: "
            + body.getBytes(UTF_8).length;
    return ByteBuffer.wrap((head + "\r\n\r\n" + body).getBytes(UTF_8));
  }
}
