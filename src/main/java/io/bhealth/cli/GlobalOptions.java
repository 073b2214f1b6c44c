package io.bhealth.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that may stand before or after any subcommand. */
@Command(
    name = "bhealth",
    description = "Tells whether the InfiniBand fabric hurt an LSF job, and closes faulty hosts.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExit status: 0 done, 1 not found or failed, 2 usage or configuration.",
    versionProvider = GlobalOptions.Version.class)
final class GlobalOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The configuration (default: /etc/bhealth/bhealth.yaml).")
  @Nullable Path config;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Show each outside command, and stack traces.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"bhealth " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
