package io.bhealth.cli;

import io.bhealth.agent.AgentClient;
import io.bhealth.config.Config;
import io.bhealth.host.LoginKey;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.JobOutput;
import io.bhealth.model.FileProblems;
import io.bhealth.model.JobId;
import io.bhealth.spool.Pass;
import io.bhealth.spool.PollerClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Puts a command to the poller in the caller's name, and prints what it answers. */
final class Asker {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** All that a terminal would obey, but for colours and the ends of lines. */
  private static final Pattern CONTROL =
      Pattern.compile("(?!\033\\[[\\d;]{1,8}m|\r\n)[\\p{Cc}&&[^\n\t]]");

  private final Invocation invocation;
  private final Config config;
  private final List<PollerClient> pollers;

  Asker(Invocation invocation, Config config) {
    this.invocation = invocation;
    this.config = config;
    this.pollers =
        PollerClient.ofEach(
            config.delivery().urls(), config.delivery().caFile(), invocation.clock());
  }

  /** Returns the exit status. */
  int ask(List<String> arguments) throws IOException {
    Question question =
        new Question(arguments, invocation.clock().getZone(), invocation.colour(), null);
    Question.Answer answer = ask(question);
    if (!answer.jobs().isEmpty()) {
      Map<JobId, List<Excerpt>> found = new LinkedHashMap<>();
      answer.jobs().forEach(job -> found.put(job.id(), JobOutput.search(job, JobOutput.DEADLINE)));
      answer = ask(question.with(found));
    }
    invocation.out().print(CONTROL.matcher(answer.out()).replaceAll("?"));
    invocation.out().flush();
    invocation.err().print(CONTROL.matcher(answer.err()).replaceAll("?"));
    return answer.status();
  }

  private Question.Answer ask(Question question) throws IOException {
    Pass.Signer signer = signer();
    Set<String> problems = new LinkedHashSet<>();
    for (PollerClient poller : List.copyOf(pollers)) {
      try {
        return Question.Answer.read(poller.ask(signer, question.write(), PATIENCE));
      } catch (IOException e) {
        problems.add(FileProblems.describe(e));
      } catch (IllegalArgumentException e) {
        problems.add(poller.url() + ": the answer is not a poller's");
      }
      Collections.rotate(pollers, -1);
    }
    throw new IOException("cannot ask the poller: " + String.join("; ", problems));
  }

  /** Whoever can read the key needs no agent. */
  private Pass.Signer signer() {
    try {
      return Pass.signer(
          LoginKey.of(config), Pass.Purpose.QUESTION, System.getProperty("user.name"));
    } catch (IOException notPrivileged) {
      return new AgentClient(config.host().agentSocket()).signer();
    }
  }
}
