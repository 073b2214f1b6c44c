package io.bhealth.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.exec.Timebox;
import io.bhealth.host.HookAnswer;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.spool.Pass;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Calls the agent from Java. The hooks' scripts do that with {@code libexec/ask-agent.pl}. */
@Internal
public final class AgentClient {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int LONGEST_ANSWER = 65_536;

  private final Path socket;

  public AgentClient(Path socket) {
    this.socket = socket;
  }

  /** The answer's lines, without the last. */
  public List<String> hook(String stage, JobId job, String request, Duration time)
      throws IOException {
    return call(
            "POST /v1/"
                + stage
                + "?job="
                + job.id()
                + "&index="
                + job.index()
                + "&request="
                + request,
            time)
        .lines()
        .filter(line -> !line.equals(HookAnswer.DONE))
        .toList();
  }

  public boolean isThere() {
    try {
      return call("GET /v1/status", Duration.ofMillis(500)).startsWith("bhealth-agent");
    } catch (IOException e) {
      return false;
    }
  }

  /** Has the agent sign questions in the name of this process's user. */
  public Pass.Signer signer() {
    return (time, length, digest) ->
        call(
            "POST /v1/pass?time=" + time.toEpochMilli() + "&length=" + length + "&digest=" + digest,
            PATIENCE);
  }

  private String call(String request, Duration time) throws IOException {
    String subject = "the agent at " + socket;
    String answer =
        Timebox.call(
            subject,
            time,
            () -> {
              try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
                channel.write(UTF_8.encode(request + " HTTP/1.1\r\n\r\n"));
                return new String(
                    Channels.newInputStream(channel).readNBytes(LONGEST_ANSWER), UTF_8);
              } catch (IOException e) {
                throw new IOException(subject + " does not answer: " + e.getMessage(), e);
              }
            });
    String[] parts = answer.split("\r\n\r\n", 2);
    String body = parts[parts.length - 1].strip();
    if (!answer.startsWith("HTTP/1.1 200 ")) {
      throw new IOException(subject + " refused: " + body);
    }
    return body;
  }
}
