package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.NamedHosts;
import io.bhealth.config.PolicyKeys;
import io.bhealth.config.TimeRange;
import io.bhealth.report.json.ReplayJson;
import io.bhealth.report.replay.Comparison;
import io.bhealth.report.replay.Replay;
import io.bhealth.report.text.ReplayText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = "Show what another configuration would have closed, beside what happened.")
final class ReplayCommand extends Subcommand {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "The configuration whose limits, links, groups, closing and mode to try (default: the live one).")
  @Nullable Path policy;

  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    Config tried = policy == null ? invocation.policy() : read(policy.toAbsolutePath());
    TimeRange range = when.resolve(invocation);
    Optional<Comparison> comparison =
        invocation.read(tables -> new Replay(tables, tried).between(range.start(), range.end()));
    if (json) {
      invocation.printJson(ReplayJson.write(comparison.orElse(null)));
    } else if (comparison.isPresent()) {
      invocation.out().print(ReplayText.of(comparison.get(), invocation.style()));
    } else {
      invocation.message("nothing to replay: the poller has had no answer from LSF in that time");
    }
    return 0;
  }

  private Config read(Path file) throws ConfigException {
    if (Files.notExists(file)) {
      throw CommandFailure.usage(
          file + ": no such file; give --policy an edited copy of " + invocation.configPath());
    }
    Config tried = ConfigFile.read(file);
    List<String> leftOut = PolicyKeys.leftOut(invocation.configPath(), file);
    if (!leftOut.isEmpty()) {
      invocation.message(
          "the policy leaves out "
              + String.join(", ", leftOut)
              + ", which the live file sets: the replay uses the defaults there");
    }
    return NamedHosts.with(
        tried,
        invocation.read(tables -> HostChoice.members(invocation, tables, NamedHosts.in(tried))));
  }
}
