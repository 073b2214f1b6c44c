package io.bhealth.lsf;

import io.bhealth.exec.Runner;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfConfig;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code bpost}, for exactly one job or array element. */
public final class Bpost {
  private static final Pattern ABOUT_THE_JOB =
      Pattern.compile("(?i)no matching job|job.*(not found|finished)");

  /** LSF has surely not taken the message. */
  public record Refusal(String reason, boolean jobIsGone) {}

  private final Client client;

  public Bpost(LsfConfig config, Runner runner) {
    this.client = new Client(config, runner);
  }

  /** Empty if the message is posted. After an exception it may or may not be. */
  public Optional<Refusal> post(JobId job, int index, String text) throws LsfException {
    Reply reply;
    try {
      reply =
          client.run(
              "bpost",
              List.of("-i", Integer.toString(index), "-d", Comments.comment(text), job.toString()));
    } catch (LsfException e) {
      if (e.mayHaveRun()) {
        throw e;
      }
      return Optional.of(new Refusal(String.valueOf(e.getMessage()), false));
    }
    return reply.status() == 0
        ? Optional.empty()
        : Optional.of(
            new Refusal(
                String.valueOf(reply.failure().getMessage()),
                ABOUT_THE_JOB.matcher(reply.stderr() + reply.stdout()).find()));
  }
}
