package io.bhealth.cli;

import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** bhealth(1) in roff, made from the commands' own help so that the two cannot differ. */
final class ManPage {
  private final StringBuilder page = new StringBuilder();

  private ManPage() {}

  static String of(CommandSpec root, String version) {
    ManPage manual = new ManPage();
    manual.write(root, version);
    return manual.page.toString();
  }

  private void write(CommandSpec root, String version) {
    request(".TH BHEALTH 1 \"\" \"bhealth " + version + "\"", ".nh", ".ad l", ".SH NAME");
    request("bhealth \\- job health checker for LSF clusters on InfiniBand", ".SH SYNOPSIS");
    synopsis(root);
    request(".SH DESCRIPTION");
    text(root.usageMessage().description());
    request(".SH OPTIONS");
    arguments(root);
    request(".SH COMMANDS");
    subcommands(root);
    request(".SH EXIT STATUS");
    text(
        "0 done, 1 not found or failed, 2 usage or configuration, unless a command says otherwise.");
    request(".SH FILES");
    entry("/etc/bhealth/bhealth.yaml", "The configuration, which bhealth init writes.");
    entry("/opt/bhealth/config/lsb.queues", "The hook lines for LSF's queues.");
    entry("/opt/bhealth/docs", "The manual. Begin with install.md.");
  }

  private void subcommands(CommandSpec parent) {
    for (CommandLine line : parent.subcommands().values()) {
      CommandSpec command = line.getCommandSpec();
      UsageMessageSpec usage = command.usageMessage();
      request(".SS " + escape(command.qualifiedName()));
      synopsis(command);
      paragraph(usage.header());
      paragraph(usage.description());
      arguments(command);
      paragraph(usage.footer());
      subcommands(command);
    }
  }

  private void synopsis(CommandSpec command) {
    Help help = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF));
    request(escape(help.synopsis(0).strip().replaceAll("\\s+", " ")));
  }

  private void arguments(CommandSpec command) {
    for (ArgSpec argument : command.args()) {
      if (!argument.hidden() && !argument.inherited()) {
        entry(label(argument), argument.description());
      }
    }
  }

  private static String label(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)) {
      return argument.paramLabel();
    }
    String names = String.join(", ", option.names());
    return option.arity().max() == 0 ? names : names + " " + option.paramLabel();
  }

  private void entry(String label, String... description) {
    request(".TP", "\\fB" + escape(label) + "\\fR");
    text(description);
  }

  private void paragraph(String... lines) {
    if (lines.length > 0) {
      request(".PP");
      text(lines);
    }
  }

  /** Picocli's texts are format strings. */
  private void text(String... lines) {
    String.join("\n", lines)
        .replace("%n", "\n")
        .replace("%%", "%")
        .lines()
        .filter(line -> !line.isBlank())
        .forEach(line -> request("\\&" + escape(line)));
  }

  private void request(String... lines) {
    for (String line : lines) {
      page.append(line).append('\n');
    }
  }

  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga");
  }
}
