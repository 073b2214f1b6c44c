package io.bhealth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.host.HookAnswer;
import io.bhealth.model.Words;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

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

  /** The lines that the scripts get from a one-shot hook too. */
  static Reply sampled(List<String> refusal, List<String> messages) {
    List<String> lines = new ArrayList<>(refusal);
    for (String message : messages.subList(0, Math.min(messages.size(), MAX_MESSAGES))) {
      String line = Words.printable(message);
      lines.add("bhealth: " + line.substring(0, Math.min(line.length(), MAX_MESSAGE_LENGTH)));
    }
    lines.add(HookAnswer.DONE);
    return ok(String.join("\n", lines));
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
