package io.bhealth.lsf;

import java.util.List;
import java.util.stream.Stream;

/** A flag that only some versions have. Once LSF has rejected it, it is left out for good. */
final class OptionalFlag {
  private final List<String> flag;
  private volatile boolean rejected;

  /** With no words, there is never a flag. */
  OptionalFlag(List<String> flag) {
    this.flag = flag;
    this.rejected = flag.isEmpty();
  }

  static OptionalFlag onIbm(Dialect dialect, String... flag) {
    return new OptionalFlag(dialect == Dialect.IBM ? List.of(flag) : List.of());
  }

  /** Runs the program with the flag, if it may, between the options and the operands. */
  Reply run(Client client, String program, List<String> options, List<String> operands)
      throws LsfException {
    if (!rejected) {
      Reply reply =
          client.run(program, Stream.of(options, flag, operands).flatMap(List::stream).toList());
      if (!reply.rejectsArguments()) {
        return reply;
      }
      rejected = true;
    }
    return client.run(program, Stream.concat(options.stream(), operands.stream()).toList());
  }
}
