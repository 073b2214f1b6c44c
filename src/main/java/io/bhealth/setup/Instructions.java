package io.bhealth.setup;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.ConfigFile;
import io.bhealth.config.Endpoint;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code init} prints: what it made, then the steps that it leaves to the administrator. */
final class Instructions {
  private final Layout layout;
  private final Machine machine;
  private final Ways ways;
  private final Map<Snippet, String> snippets;
  private final boolean unitsInstalled;
  private final SweepProspect sweeps;

  /** Null if no LSF was found, or it did not answer. */
  private final @Nullable Dialect dialect;

  private final List<String> lines = new ArrayList<>();

  Instructions(
      Layout layout,
      Machine machine,
      Ways ways,
      Map<Snippet, String> snippets,
      boolean unitsInstalled,
      SweepProspect sweeps,
      @Nullable Dialect dialect) {
    this.dialect = dialect;
    this.ways = ways;
    this.sweeps = sweeps;
    this.unitsInstalled = unitsInstalled;
    this.layout = layout;
    this.machine = machine;
    this.snippets = snippets;
  }

  String write(boolean keyKept, boolean storeDirectoryIsOurs) {
    summary(keyKept);
    if (isTriedByHand()) {
      trial();
      return String.join("\n", lines);
    }
    cautions();
    managementHost(storeDirectoryIsOurs);
    executionHosts();
    say("", "3. As root, check the management host, and then an execution host:", "");
    command(bhealth() + " doctor --role management");
    command(bhealth() + " doctor --role execution");
    queues();
    if (!ways.urls().isEmpty()) {
      loginNodes();
    }
    if (!unitsInstalled) {
      say("", "The files that steps 1 and 2 install:");
      snippets.keySet().stream().filter(snippet -> snippet != Snippet.QUEUES).forEach(this::show);
    }
    return String.join("\n", lines);
  }

  private void summary(boolean keyKept) {
    LsfInstall lsf = layout.lsf();
    say(
        "Wrote " + layout.configFile() + " with mode: observe, which closes no host and",
        "refuses no job. Change it to enforce once you agree with 'bhealth actions'.",
        "",
        "  key     " + layout.keyFile() + (keyKept ? " (it was there, and is kept)" : ""),
        "  urls    " + (ways.urls().isEmpty() ? "none" : String.join(", ", ways.urls())),
        "  spool   " + (ways.spool() ? layout.spool() : "off"),
        "  store   " + layout.store(),
        "  state   " + layout.stateDir(),
        "  poller  runs as "
            + layout.pollerUser()
            + ", who must own the key and the store's directory",
        "  LSF     "
            + (lsf.found() ? Objects.requireNonNullElse(lsf.profile(), lsf.binDir()) : "not found"),
        "  sweeps  "
            + switch (sweeps.way()) {
              case DIRECT -> "every " + SweepProspect.INTERVAL + "; they only read the fabric";
              case SUDO ->
                  "every "
                      + SweepProspect.INTERVAL
                      + ", under the sudo rule of step 1; they only read the fabric";
              case NONE -> "off: " + sweeps.obstacle() + ". See docs/sweeps.md";
            });
  }

  /** A trial that other hosts report to, or that names an account of its own, needs installing. */
  private boolean isTriedByHand() {
    Endpoint listen = ways.listen();
    return layout.trial()
        && (listen == null || Endpoint.isLoopback(listen.host()))
        && (layout.pollerUser().equals(machine.user())
            || layout.lsf().administrator().filter(layout.pollerUser()::equals).isPresent());
  }

  private void trial() {
    String poller =
        layout.pollerUser().equals(machine.user())
            ? ""
            : "runuser -u " + Shell.word(layout.pollerUser()) + " -- ";
    say(
        "",
        "This is a trial on one machine, and nothing needs installing. Look at this host's ports:",
        "");
    command(bhealth() + " check");
    say(
        "",
        "Play a job with the two hooks, let the poller take in their records, and ask about it:",
        "");
    if (!ways.spool()) {
      command(poller + bhealth() + " poll    # in another terminal, and leave it running");
    }
    for (String hook : List.of("pre-exec", "post-exec")) {
      command(
          "LSB_JOBID=1 "
              + Shell.word(machine.home().resolve("lsf-hooks").resolve(hook))
              + " --config "
              + Shell.word(layout.configFile()));
    }
    if (ways.spool()) {
      command(poller + bhealth() + " poll --once");
    }
    command(bhealth() + " job 1");
    command(bhealth() + " hosts");
    if (!layout.lsf().found()) {
      say(
          "",
          "The poller will say that it cannot ask LSF, until lsf.profile names its conf/profile.lsf.");
    }
    say("", "For a cluster, with the steps that install it: bhealth init /etc/bhealth");
  }

  private void cautions() {
    if (!ways.urls().isEmpty()) {
      say(
          "",
          "Hosts must reach those URLs without the fabric. If they lead over it, put the poller's",
          "name on the management network in delivery.urls.");
    }
    if (!layout.trial() && ways.spool() && Disks.sharedType(layout.spool()).isEmpty()) {
      say(
          "",
          "The spool is on this host's own disk. Every host must see it at that path: export it,",
          "or set spool_dir to a shared directory of mode 0777.");
    }
    if (!layout.lsf().found()) {
      say(
          "",
          "Set lsf.profile to LSF's conf/profile.lsf before you start the poller.",
          "Volclava's is etc/volclava.sh.");
    }
    if (layout.pollerUser().equals(Machine.ROOT) && dialect != Dialect.LAVA) {
      say(
          "",
          "Current LSF refuses badmin to root. For a real LSF, start afresh with --poller-user.");
    }
  }

  private void managementHost(boolean storeDirectoryIsOurs) {
    say("", "1. On the management host, as root:", "");
    if (!unitsInstalled) {
      command(Shell.word(machine.home().resolve("libexec/bhealth-archive")));
    }
    if (storeDirectoryIsOurs) {
      command(
          "install -d -m 755 -o "
              + Shell.word(layout.pollerUser())
              + " "
              + Shell.word(layout.storeDirectory()));
    }
    if (sweeps.way() == SweepProspect.Way.SUDO) {
      installRule(Shell.word(layout.sweepRule()), "bhealth-sweep");
    }
    command(
        unitsInstalled
            ? "install -D -m 644 "
                + Shell.word(layout.pollerDropIn())
                + " /etc/systemd/system/bhealth-poll.service.d/site.conf"
            : "install -m 644 " + saved(Snippet.POLL_SERVICE) + " /etc/systemd/system/");
    command("systemctl daemon-reload && systemctl enable --now bhealth-poll.service");
  }

  private void executionHosts() {
    say(
        "",
        unitsInstalled
            ? "2. Install bhealth on every execution host as on this one. Give each, at the same paths,"
            : "2. Give every execution host Java 17 and, at the same paths, "
                + machine.home()
                + ",",
        "   the configuration and the key (mode 0600, and readable there by root, which NFS",
        "   root_squash prevents). Then on each, as root:",
        "");
    if (!unitsInstalled) {
      command(Shell.word(machine.home().resolve("libexec/bhealth-archive")));
      installRule(saved(Snippet.SUDOERS), "bhealth");
    }
    enable(Snippet.AGENT_SERVICE, saved(Snippet.AGENT_SERVICE));
    say(
        "",
        "   The agent's hooks need Perl. The timer and the sudo rule stand in while it is away:",
        "");
    enable(Snippet.SAMPLE_TIMER, saved(Snippet.SAMPLE_SERVICE) + " " + saved(Snippet.SAMPLE_TIMER));
  }

  private void queues() {
    say("", "4. Add these lines to each queue in lsb.queues, and run badmin reconfig:");
    show(Snippet.QUEUES);
    if (dialect == null) {
      say(
          "",
          "   Those keys are IBM's. Volclava and OpenLava ignore them: there, write PRE_EXEC and POST_EXEC.");
    } else if (dialect == Dialect.LAVA) {
      say(
          "",
          "   This scheduler runs them on a job's first host only. The samples of step 2 measure the others.");
    }
    say("", "   Then doctor --role management names any queue that still lacks them.");
  }

  private void loginNodes() {
    say(
        "",
        "5. To let users ask about their own jobs, give each login node bhealth, the configuration,",
        "   the agent and, in place of the site key, the file that this writes:",
        "");
    command(bhealth() + " login-key");
  }

  private void installRule(String file, String name) {
    command("visudo -cf " + file + " && install -m 440 " + file + " /etc/sudoers.d/" + name);
  }

  private void enable(Snippet unit, String files) {
    String enable = "systemctl enable --now " + unit.fileName();
    if (!unitsInstalled) {
      command("install -m 644 " + files + " /etc/systemd/system/");
    }
    command(unitsInstalled ? enable : "systemctl daemon-reload && " + enable);
  }

  private void show(Snippet snippet) {
    say("", "# " + layout.directory().resolve(snippet.fileName()));
    requireNonNull(snippets.get(snippet))
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .forEach(lines::add);
  }

  private String bhealth() {
    return Shell.word(machine.home().resolve("bin/bhealth"))
        + (layout.configFile().equals(ConfigFile.DEFAULT_PATH)
            ? ""
            : " --config " + Shell.word(layout.configFile()));
  }

  private String saved(Snippet snippet) {
    return Shell.word(layout.directory().resolve(snippet.fileName()));
  }

  private void command(String command) {
    say("    " + command);
  }

  private void say(String... text) {
    Arrays.stream(text).map(Words::printable).forEach(lines::add);
  }
}
