package io.bhealth.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(name = "help", description = "Show a command's help, as COMMAND --help does.")
final class HelpCommand extends Subcommand {
  @Parameters(paramLabel = "COMMAND", description = "Such as job, or sweep diff.")
  List<String> words = new ArrayList<>();

  private final CommandLine root;

  HelpCommand(CommandLine root) {
    this.root = root;
  }

  @Override
  public Integer call() {
    CommandLine line = root;
    for (String word : words) {
      CommandLine named = line.getSubcommands().get(word);
      if (named == null) {
        throw new UnmatchedArgumentException(line, List.of(word));
      }
      line = named;
    }
    line.usage(invocation.out(), line.getColorScheme());
    return 0;
  }
}
