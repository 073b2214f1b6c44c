package io.bhealth.cli;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.DeliveryConfig;
import io.bhealth.setup.Init;
import io.bhealth.setup.Layout;
import io.bhealth.setup.Machine;
import io.bhealth.setup.SetupException;
import io.bhealth.setup.Ways;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    header = "Write a configuration and a key, and print the steps that install them.",
    description =
        "A DIR under /etc, /opt or /usr, or a DIR or spool on a shared file system, is laid out"
            + " for a cluster. Any other is a trial, which keeps its store and state inside.")
final class InitCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "Where to write, such as /etc/bhealth.")
  private @Nullable Path directory;

  @Option(
      names = "--spool",
      paramLabel = "DIR",
      description =
          "A directory that all hosts share, as a second way to the poller, or off (for a trial: DIR/spool).")
  private @Nullable Path spool;

  @Option(
      names = "--store",
      paramLabel = "FILE",
      description = "The poller's database (for a cluster: /var/lib/bhealth/bhealth.db).")
  private @Nullable Path store;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Each host's own state (for a cluster: /var/lib/bhealth-host).")
  private @Nullable Path stateDir;

  @Option(
      names = "--poller-user",
      paramLabel = "USER",
      description =
          "The LSF administrator who runs the poller (default: you; for root, the owner of lsf.conf).")
  private @Nullable String pollerUser;

  @Option(
      names = "--poller-host",
      paramLabel = "HOST",
      split = ",",
      description =
          "The poller's name on the management network, and any standby's (default: this host's).")
  private List<String> pollerHosts = new ArrayList<>();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Where the poller takes records (default: 9733), or 0 to use the spool alone.")
  private int port = DeliveryConfig.PORT;

  @Override
  public Integer call() throws IOException, SetupException {
    Machine machine = Machine.current(invocation.home());
    boolean off = spool != null && spool.toString().equalsIgnoreCase("off");
    if (off && port == 0) {
      throw CommandFailure.usage("with --spool off and --port 0, no record could travel");
    }
    Layout.Wishes wishes =
        new Layout.Wishes(
            requireNonNull(directory), off ? null : spool, store, stateDir, pollerUser);
    if (port < 0 || port > 65_535) {
      throw CommandFailure.usage("--port must be from 0 to 65535");
    }
    Layout layout = Layout.plan(wishes, machine);
    Ways ways = Ways.plan(layout, spool != null, pollerHosts, port);
    invocation.out().println(new Init(layout, machine, off ? ways.withoutSpool() : ways).run());
    return 0;
  }
}
