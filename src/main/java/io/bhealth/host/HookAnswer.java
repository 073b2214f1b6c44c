package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import java.util.List;
import java.util.Optional;

/** What a hook's script is told, by the agent and by the one-shot path alike. */
@Internal
public final class HookAnswer {
  /** The agent's last line. */
  public static final String DONE = "bhealth-status 0";

  private HookAnswer() {}

  /** No line, unless the job is refused: then why, and the exit code. */
  public static List<String> refusal(Occasion.Hook hook, Sampled sampled, Config config) {
    Optional<String> reason = sampled.refusal();
    return reason.isEmpty()
        ? List.of()
        : List.of(
            "bhealth: " + Words.printable("refused job " + hook.job() + ": " + reason.get()),
            "bhealth-refuse " + config.gateExitCode());
  }
}
