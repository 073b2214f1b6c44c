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

  /** Only IBM's LSF may have the better of the two. */
  static Forms of(
      Client client, Dialect dialect, String program, List<String> better, List<String> plain) {
    return new Forms(
        client, program, dialect == Dialect.IBM ? List.of(better, plain) : List.of(plain));
  }

  /** The arguments that ask for these fields, parted by bars. */
  static List<String> fields(String names, String... more) {
    return Stream.concat(Stream.of("-o", names + " delimiter='|'"), Stream.of(more)).toList();
  }

  Reply ask() throws LsfException {
    return ask(List.of(), List.of());
  }

  /** The form goes between the words that every form has. */
  Reply ask(List<String> before, List<String> after) throws LsfException {
    for (int at = best.get(); ; at++) {
      Reply reply =
          client.run(
              program, Stream.of(before, forms.get(at), after).flatMap(List::stream).toList());
      if (!reply.rejectsArguments() || at == forms.size() - 1) {
        return reply;
      }
      best.set(at + 1);
    }
  }
}
