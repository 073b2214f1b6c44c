package io.bhealth.ib;

import io.bhealth.exec.Runner;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The subnet manager that tuning changes: its file, and the daemon that reads it. */
@Internal
public sealed interface Opensm permits LocalOpensm, HelpedOpensm {
  /**
   * Why a change failed.
   *
   * @param endedOpensm whether the reload cost the fabric its subnet manager
   */
  record Failure(String reason, boolean endedOpensm) {
    public static Failure of(String reason) {
      return new Failure(reason, false);
    }

    Failure and(String more) {
      return new Failure(reason + "; " + more, endedOpensm);
    }
  }

  /**
   * Through the helper, if the command names it.
   *
   * @param beforeWriting throws if this process may no longer make changes
   */
  static Opensm of(
      Path file,
      List<String> reloadCommand,
      Duration timeout,
      Runner runner,
      Runnable beforeWriting) {
    return isHelper(reloadCommand)
        ? new HelpedOpensm(file, reloadCommand, timeout, runner, beforeWriting)
        : new LocalOpensm(
            OpensmHost.THIS,
            new OpensmFile(file),
            new Reload.ByCommand(reloadCommand),
            timeout,
            runner,
            beforeWriting);
  }

  /** Whether the command is the shipped helper, which also reads and writes the file. */
  static boolean isHelper(List<String> reloadCommand) {
    return !reloadCommand.isEmpty()
        && reloadCommand.get(reloadCommand.size() - 1).endsWith("/bhealth-opensm");
  }

  OpensmOptions read() throws IOException;

  /** Why a change could not be made safely, or could not be confirmed, just now. */
  Optional<String> obstacle() throws IOException;

  /**
   * Writes the values, unless the file has them already, and has the daemon load them. If it does
   * not, the earlier ones are put back.
   *
   * @throws IOException if it cannot be told how far it got
   */
  Optional<Failure> change(Map<String, Integer> before, Map<String, Integer> after)
      throws IOException;
}
