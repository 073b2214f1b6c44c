package io.bhealth.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Run by the build: writes the man page and the bash completion. Arguments: DIRECTORY VERSION. */
public final class ShellHelp {
  private ShellHelp() {}

  public static void main(String[] arguments) throws IOException {
    GlobalOptions options = new GlobalOptions();
    PrintWriter unused = new PrintWriter(Writer.nullWriter());
    CommandLine line =
        Main.commands(options, new Invocation(options, unused, unused, Clock.systemUTC()), "");
    Path share = Path.of(arguments[0]);
    write(share.resolve("man/man1/bhealth.1"), ManPage.of(line.getCommandSpec(), arguments[1]));
    write(share.resolve("bash-completion/completions/bhealth"), AutoComplete.bash("bhealth", line));
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }
}
