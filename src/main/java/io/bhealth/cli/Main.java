package io.bhealth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Durations;
import io.bhealth.exec.Workers;
import io.bhealth.model.FileProblems;
import io.bhealth.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Runs one subcommand. Exits 0 when done, 1 for not found or failed, 2 for usage or config. */
public final class Main {
  /** Their store's libraries are loaded while the arguments and the configuration are read. */
  private static final Set<String> QUERIES = Set.of("job", "jobs", "host", "hosts", "actions");

  private Main() {}

  public static void main(String[] arguments) {
    if (QUERIES.contains(firstWord(arguments))) {
      Workers.start(Store::warmUp);
    }
    StandardOutput stdout = new StandardOutput();
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    int status =
        run(
            arguments,
            new PrintWriter(stdout, false, UTF_8),
            err,
            Clock.system(ZoneId.systemDefault()));
    Optional<String> loss = stdout.loss();
    loss.ifPresent(reason -> err.println("bhealth: cannot write the output: " + reason));
    System.exit(loss.isPresent() && status == 0 ? 1 : status);
  }

  /** Returns the exit status. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err, Clock clock) {
    return run(arguments, out, err, clock, null);
  }

  static int run(
      String[] arguments,
      PrintWriter out,
      PrintWriter err,
      Clock clock,
      Invocation.@Nullable Remote remote) {
    GlobalOptions options = new GlobalOptions();
    Invocation invocation = new Invocation(options, List.of(arguments), out, err, clock, remote);
    CommandLine line = commands(options, invocation, firstWord(arguments));
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(invocation.colour() ? Ansi.ON : Ansi.OFF))
        .registerConverter(Duration.class, Main::duration)
        .setParameterExceptionHandler(
            (mistake, unused) -> explainUsage(mistake, arguments, invocation))
        .setExecutionExceptionHandler((failure, unused, parsed) -> explain(failure, invocation));
    try {
      return line.execute(arguments);
    } catch (OutOfMemoryError | LinkageError failure) {
      return explain(failure, invocation);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** The named command, or all of them if there is none of that name. */
  static CommandLine commands(GlobalOptions options, Invocation invocation, String named) {
    CommandLine line = new CommandLine(options);
    var all = Subcommands.all(invocation);
    // Picocli inspects each class that it is given, so it gets only the one that was named.
    all.forEach(
        (name, create) -> {
          if (name.equals(named) || !all.containsKey(named)) {
            line.addSubcommand(name, create.get());
          }
        });
    if (!all.containsKey(named)) {
      line.addSubcommand(new HelpCommand(line));
    }
    Subcommand.supply(line, invocation);
    return line;
  }

  static String firstWord(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (!arguments[i].startsWith("-") && (i == 0 || !arguments[i - 1].equals("--config"))) {
        return arguments[i];
      }
    }
    return "";
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int explainUsage(
      ParameterException failure, String[] arguments, Invocation invocation) {
    CommandLine line = failure.getCommandLine();
    UsageMistake mistake = new UsageMistake(failure, List.of(arguments));
    mistake.sentences().forEach(invocation::message);
    if (mistake.lacksAnyCommand()) {
      line.usage(invocation.err(), Ansi.OFF);
    } else {
      invocation.message("see '" + line.getCommandSpec().qualifiedName() + " --help'");
    }
    return 2;
  }

  private static int explain(Throwable failure, Invocation invocation) {
    invocation.out().flush();
    if (failure instanceof ConfigException config) {
      config.mistakes().forEach(invocation::message);
      return 2;
    }
    invocation.message(describe(failure));
    if (invocation.debug()) {
      failure.printStackTrace(invocation.err());
    }
    return failure instanceof CommandFailure command ? command.status() : 1;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof UncheckedIOException unchecked) {
      return describe(requireNonNull(unchecked.getCause()));
    }
    if (failure instanceof IOException io) {
      return FileProblems.describe(io);
    }
    // The product's own exceptions are written for people. Any other is a surprise.
    return failure.getClass().getName().startsWith("io.bhealth.")
        ? String.valueOf(failure.getMessage())
        : failure + " (--debug shows where)";
  }
}
