package io.bhealth.ib;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An OpenSM that is reached only through {@link OpensmHelper}, under sudo and maybe over ssh. */
record HelpedOpensm(
    Path file, List<String> command, Duration timeout, Runner runner, Runnable beforeWriting)
    implements Opensm {
  @Override
  public OpensmOptions read() throws IOException {
    String answer = ask(OpensmHelper.SHOW).stdout();
    if (!answer.startsWith(OpensmHelper.DONE)) {
      throw new IOException(problem(answer).orElseThrow());
    }
    return new OpensmOptions(answer.substring(OpensmHelper.DONE.length()));
  }

  @Override
  public Optional<String> obstacle() throws IOException {
    return problem(ask(OpensmHelper.CHECK).stdout());
  }

  @Override
  public Optional<Failure> change(Map<String, Integer> before, Map<String, Integer> after)
      throws IOException {
    StringBuilder request = new StringBuilder(OpensmHelper.SET);
    after.forEach(
        (option, value) ->
            request.append("\n%s %s %s".formatted(option, before.get(option), value)));
    beforeWriting.run();
    Outcome.Exited answer = ask(request.toString());
    return problem(answer.stdout())
        .map(why -> new Failure(why, answer.status() == OpensmHelper.ENDED_OPENSM));
  }

  /** Anything but the helper's own answer, such as sudo's refusal, leaves the outcome unknown. */
  private Outcome.Exited ask(String request) throws IOException {
    List<String> words = new ArrayList<>(command);
    words.add(file.toString());
    Outcome outcome =
        runner.run(
            Command.of(words, timeout.plus(OpensmHelper.PATIENCE)).withInput(request + "\n"));
    if (outcome instanceof Outcome.Exited exited
        && exited
            .stdout()
            .startsWith(outcome.succeeded() ? OpensmHelper.DONE : OpensmHelper.REFUSED)) {
      return exited;
    }
    throw new IOException("bhealth-opensm gave no answer: " + Words.printable(outcome.describe()));
  }

  private static Optional<String> problem(String answer) {
    return answer.startsWith(OpensmHelper.DONE)
        ? Optional.empty()
        : Optional.of(Words.printable(answer.substring(OpensmHelper.REFUSED.length()).strip()));
  }
}
