package io.bhealth.cli;

import io.bhealth.config.Spelling;
import io.bhealth.config.Times;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says in plain sentences what picocli could not make of the arguments. */
final class UsageMistake {
  /** The values that are often typed with blanks. */
  private static final Set<String> PHRASES = Set.of("WHEN", "TEXT", "DURATION");

  private final ParameterException mistake;
  private final CommandSpec command;
  private final List<String> arguments;

  UsageMistake(ParameterException mistake, List<String> arguments) {
    this.mistake = mistake;
    this.command = mistake.getCommandLine().getCommandSpec();
    this.arguments = arguments;
  }

  /** Whether nothing at all was asked for, so that the list of commands is the best answer. */
  boolean lacksAnyCommand() {
    return command.parent() == null && lacksSubcommand();
  }

  /** What is wrong, and then any hint. */
  List<String> sentences() {
    if (mistake instanceof UnmatchedArgumentException stray && !stray.getUnmatched().isEmpty()) {
      return stray(stray.getUnmatched().get(0), stray.isUnknownOption());
    }
    ArgSpec argument = mistake.getArgSpec();
    if (mistake instanceof MissingParameterException missing) {
      return missing.getMissing().stream().map(this::missing).toList();
    } else if (mistake instanceof OverwrittenOptionException twice) {
      return List.of(repeated(twice.getOverwritten()));
    } else if (argument != null) {
      return List.of(badValue(argument));
    } else if (lacksSubcommand()) {
      return List.of(
          command.parent() == null
              ? "give a command"
              : name() + " needs one of these after it: " + listed(command.subcommands().keySet()));
    }
    return List.of(String.valueOf(mistake.getMessage()).replaceFirst("^Error: ", ""));
  }

  private boolean lacksSubcommand() {
    return String.valueOf(mistake.getMessage()).startsWith("Missing required subcommand");
  }

  private List<String> stray(String word, boolean option) {
    if (option) {
      String typed = word.replaceFirst("=.*", "");
      List<String> names = command.options().stream().map(OptionSpec::longestName).toList();
      return withHint(
          name() + " has no option " + typed, nearest("--" + typed.replaceFirst("^-+", ""), names));
    }
    Optional<String> quoted = unquotedPhrase();
    if (quoted.isPresent()) {
      return List.of("a value with blanks needs quotes: " + quoted.get());
    }
    if (!command.subcommands().isEmpty()) {
      return withHint(
          name() + " has no command '" + word + "'", nearest(word, command.subcommands().keySet()));
    }
    List<String> labels = command.positionalParameters().stream().map(ArgSpec::paramLabel).toList();
    return labels.isEmpty()
        ? withHint(
            name() + " takes only options, and '" + word + "' is not one",
            Optional.of("--" + word).filter(command.optionsMap()::containsKey))
        : List.of(
            name()
                + " takes only "
                + String.join(" ", labels)
                + ", so '"
                + word
                + "' is one word too many");
  }

  private static List<String> withHint(String sentence, Optional<String> meant) {
    return Stream.concat(
            Stream.of(sentence), meant.map(word -> "did you mean " + word + "?").stream())
        .toList();
  }

  /** The only one that begins so, or else one that is a slip away. */
  private static Optional<String> nearest(String typed, Collection<String> words) {
    List<String> longer = words.stream().filter(word -> word.startsWith(typed)).toList();
    return longer.size() == 1 ? Optional.of(longer.get(0)) : Spelling.nearest(typed, words);
  }

  /** An option that several words follow, as it should have been written. */
  private Optional<String> unquotedPhrase() {
    for (int at = 0; at < arguments.size(); at++) {
      OptionSpec option = command.optionsMap().get(arguments.get(at));
      List<String> words =
          arguments.stream().skip(at + 1L).takeWhile(word -> !word.startsWith("-")).toList();
      if (option != null && PHRASES.contains(option.paramLabel()) && isOneValue(option, words)) {
        return Optional.of(arguments.get(at) + " '" + String.join(" ", words) + "'");
      }
    }
    return Optional.empty();
  }

  private static boolean isOneValue(OptionSpec option, List<String> words) {
    if (words.size() < 2 || option.paramLabel().equals("TEXT")) {
      return words.size() > 1;
    }
    try {
      Times.parse(String.join(" ", words), Clock.systemUTC(), Times.Direction.BACK);
      return true;
    } catch (IllegalArgumentException noTime) {
      return false;
    }
  }

  private String missing(ArgSpec argument) {
    String label = argument.paramLabel();
    if (!(argument instanceof OptionSpec option)) {
      return name() + " needs " + label + about(argument);
    }
    return Stream.of(option.names()).anyMatch(arguments::contains)
        ? nameOf(option) + " needs " + label + " after it" + about(option)
        : name() + " needs " + nameOf(option) + " " + label + about(option);
  }

  private static String about(ArgSpec argument) {
    String description = String.join(" ", argument.description());
    return description.isEmpty() ? "" : ". " + description;
  }

  private String repeated(ArgSpec argument) {
    return nameOf(argument) + " is given more than once; give it once";
  }

  private String badValue(ArgSpec argument) {
    Class<?> type = argument.auxiliaryTypes()[0];
    String not = mistake.getValue() == null ? "" : ", not '" + mistake.getValue() + "'";
    String takes = nameOf(argument) + " takes ";
    if (type == boolean.class || type == Boolean.class) {
      return takes + "no value";
    } else if (type.isEnum()) {
      return takes
          + listed(
              Stream.of(type.getEnumConstants())
                  .map(one -> one.toString().toLowerCase(Locale.ROOT))
                  .toList())
          + not;
    } else if (Set.of(int.class, Integer.class, long.class, Long.class).contains(type)) {
      boolean huge = String.valueOf(mistake.getValue()).matches("-?\\d+");
      return takes + (huge ? "a smaller number" : "a whole number") + not;
    } else if (type == Duration.class) {
      return takes + "a duration of up to 100 years, such as 30s, 10m, 1h30m or 2d" + not;
    } else if (type == Path.class) {
      return takes + "a path" + not;
    }
    return takes + argument.paramLabel() + not + about(argument);
  }

  /** The command as it is typed, without the program's name unless that is all. */
  private String name() {
    return command.qualifiedName().replaceFirst("^bhealth ", "");
  }

  /** An option under the name that was typed. */
  private String nameOf(ArgSpec argument) {
    return argument instanceof OptionSpec option
        ? Stream.of(option.names())
            .filter(arguments::contains)
            .findFirst()
            .orElse(option.longestName())
        : argument.paramLabel();
  }

  private static String listed(Collection<String> words) {
    return String.join(", ", words).replaceFirst(", (?=[^,]*$)", " or ");
  }
}
