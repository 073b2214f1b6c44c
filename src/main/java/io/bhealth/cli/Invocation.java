package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Home;
import io.bhealth.config.NamedHosts;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.logs.Excerpt;
import io.bhealth.logs.JobOutput;
import io.bhealth.model.JobFiles;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Words;
import io.bhealth.report.Viewer;
import io.bhealth.report.json.JsonOutput;
import io.bhealth.report.text.Style;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a subcommand gets from outside. Use it only in {@code call}: until then the arguments have
 * not been parsed.
 */
final class Invocation {
  /** What stands in for the caller's own files, when the poller runs a command for them. */
  static final class Remote {
    final Question question;
    final Viewer viewer;
    final Config config;
    final Store store;
    final List<LsfJob> unsearched = new ArrayList<>();

    Remote(Question question, Viewer viewer, Config config, Store store) {
      this.question = question;
      this.viewer = viewer;
      this.config = config;
      this.store = store;
    }
  }

  /** The work of a command that the poller can do as well. */
  interface Query {
    int run() throws ConfigException, IOException;
  }

  private final GlobalOptions options;
  private final List<String> arguments;
  private final @Nullable Remote remote;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Clock clock;
  private @Nullable Config config;

  Invocation(GlobalOptions options, PrintWriter out, PrintWriter err, Clock clock) {
    this(options, List.of(), out, err, clock, null);
  }

  Invocation(
      GlobalOptions options,
      List<String> arguments,
      PrintWriter out,
      PrintWriter err,
      Clock clock,
      @Nullable Remote remote) {
    this.options = options;
    this.arguments = arguments;
    this.remote = remote;
    this.config = remote == null ? null : remote.config;
    this.out = out;
    this.err = err;
    this.clock = clock;
  }

  Path configPath() {
    return options.config == null ? ConfigFile.DEFAULT_PATH : options.config.toAbsolutePath();
  }

  /** Let the exception pass: it ends the command with its mistakes and exit status 2. */
  Config config() throws ConfigException {
    if (config == null) {
      config = ConfigFile.read(configPath());
    }
    return config;
  }

  /** The configuration with what LSF last told the poller of the hosts that it names. */
  Config policy() throws ConfigException {
    return NamedHosts.in(config()).isEmpty()
        ? config()
        : NamedHosts.with(config(), read(StoredMembers::read));
  }

  /** The defaults, if no file was named and there is none at the default path. */
  Config configOrDefaults() throws ConfigException {
    boolean none = options.config == null && !Files.exists(configPath(), LinkOption.NOFOLLOW_LINKS);
    return none ? ConfigFile.defaults() : config();
  }

  /** Opens the store for one query. */
  <T> T read(Function<Tables, T> query) throws ConfigException {
    if (remote != null) {
      return remote.store.readAside(query);
    }
    if (config().isLoginNode()
        && !Store.isUrl(config().store())
        && Files.notExists(Path.of(config().store()))) {
      throw new CommandFailure(
          "this is a login node: only job and jobs work here, through delivery.urls");
    }
    try (Store store = Store.open(config().store())) {
      return store.read(query);
    }
  }

  /**
   * Runs a query on the store. A login node, and anyone who lacks what it needs, asks the poller.
   */
  int hereOrAtThePoller(Query query) throws ConfigException, IOException {
    if (remote != null || config().delivery().urls().isEmpty()) {
      return query.run();
    }
    Asker asker = new Asker(this, config());
    if (config().isLoginNode()) {
      return asker.ask(arguments);
    }
    try {
      return query.run();
    } catch (StoreException | IOException here) {
      try {
        return asker.ask(arguments);
      } catch (IOException there) {
        throw new CommandFailure(
            there.getMessage() + "; and on this host: " + here.getMessage(), there);
      }
    }
  }

  boolean isRemote() {
    return remote != null;
  }

  /** Whoever can read the store sees all of it. */
  Viewer viewer() {
    return remote == null ? Viewer.ADMINISTRATOR : remote.viewer;
  }

  /** What a job's files say, read with the rights of the person who asks and never the poller's. */
  List<Excerpt> outputOf(LsfJob job) {
    if (remote == null) {
      return JobOutput.search(job, JobOutput.DEADLINE);
    }
    Map<JobId, List<Excerpt>> output = remote.question.output();
    if (output == null && !job.files().equals(JobFiles.UNKNOWN)) {
      remote.unsearched.add(job);
    }
    return output == null ? List.of() : output.getOrDefault(job.id(), List.of());
  }

  Runner runner() {
    Runner runner = new ProcessRunner();
    if (!options.debug) {
      return runner;
    }
    return command -> {
      message("running " + String.join(" ", command.arguments()));
      Outcome outcome = runner.run(command);
      message(
          command.arguments().get(0)
              + ": "
              + (outcome.succeeded() ? "exit 0" : outcome.describe()));
      return outcome;
    };
  }

  Clock clock() {
    return clock;
  }

  boolean debug() {
    return options.debug;
  }

  /** For data. It is buffered, and flushed when the command ends. */
  PrintWriter out() {
    return out;
  }

  void printJson(Object json) {
    JsonOutput.write(json, out);
  }

  Style style() {
    return new Style(clock.getZone(), colour());
  }

  PrintWriter err() {
    return err;
  }

  /** Writes {@code bhealth: text} to stderr, as one line that a terminal will not obey. */
  void message(String text) {
    err.println("bhealth: " + Words.printable(text));
    err.flush();
  }

  /** Whether stdout is a terminal whose user wants colour. The launcher tests for the terminal. */
  boolean colour() {
    if (remote != null) {
      return remote.question.colour();
    }
    return Boolean.getBoolean("bhealth.terminal")
        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }

  /** The installed tree: the directory that holds {@code bin} and {@code lib}. */
  Path home() {
    return Home.path();
  }
}
