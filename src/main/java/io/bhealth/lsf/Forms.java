package io.bhealth.lsf;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The ways to ask one question, best first. One that LSF has rejected is not tried again. */
final class Forms {
  private final Client client;
  private final String program;
  private final List<List<String>> forms;
  private final AtomicInteger best = new AtomicInteger();

  Forms(Client client, String program, List<List<String>> forms) {
    this.client = client;
    this.program = program;
    this.forms = forms;
  }

  /** The arguments that ask for these fields, parted by bars. */
  static List<String> fields(String names, String... more) {
    return Stream.concat(Stream.of("-o", names + " delimiter='|'"), Stream.of(more)).toList();
  }

  Reply ask() throws LsfException {
    for (int at = best.get(); ; at++) {
      Reply reply = client.run(program, forms.get(at));
      if (!reply.rejectsArguments() || at == forms.size() - 1) {
        return reply;
      }
      best.set(at + 1);
    }
  }
}
