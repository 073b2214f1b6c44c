package io.bhealth.ib;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.SweepConfig;
import io.bhealth.testing.Corpus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Answers a sweep's commands from the captures of the simulated fat tree. */
public final class RecordedTools implements Runner {
  public final List<String> commands = new CopyOnWriteArrayList<>();
  private final Map<String, Supplier<Outcome>> answers = new HashMap<>();

  /** The state is {@code healthy} or {@code faulty}. */
  public RecordedTools(String state) {
    with("ibnetdiscover", state + "/ibnetdiscover");
    with("iblinkinfo", state + "/iblinkinfo-line");
    with("errors", state + "/ibqueryerrors");
    with("clear", state + "/ibqueryerrors");
    with("traffic", state + "/ibqueryerrors-counters");
    with("dump_fts", "healthy/dump_fts");
    with("perfquery", new Outcome.Exited(0, "", ""));
  }

  /**
   * A run is a tool's name, or for ibqueryerrors {@code errors}, {@code traffic} or {@code clear}.
   */
  public RecordedTools with(String run, String capture) {
    return with(run, capture(capture));
  }

  public RecordedTools with(String run, Outcome outcome) {
    return with(run, () -> outcome);
  }

  public RecordedTools with(String run, Supplier<Outcome> outcome) {
    answers.put(run, outcome);
    return this;
  }

  public static Outcome.Exited capture(String name) {
    int status =
        Corpus.text("ibsim/INDEX.tsv")
            .lines()
            .map(line -> line.split("\t", -1))
            .filter(row -> row[0].equals(name))
            .map(row -> Integer.parseInt(row[1]))
            .findFirst()
            .orElseThrow();
    return new Outcome.Exited(status, stream(name + ".txt"), stream(name + ".stderr"));
  }

  private static String stream(String file) {
    return Files.exists(Corpus.path("ibsim/" + file)) ? Corpus.text("ibsim/" + file) : "";
  }

  @Override
  public Outcome run(Command command) {
    List<String> words = command.arguments();
    commands.add(String.join(" ", words));
    String run = Path.of(words.get(words.get(0).equals("sudo") ? 2 : 0)).getFileName().toString();
    if (run.equals("ibqueryerrors")) {
      run = words.contains("--clear-errors") ? "clear" : "errors";
      run = words.contains("--counters") ? "traffic" : run;
    }
    return answers.get(run).get();
  }

  FabricReading read() {
    return read(ConfigFile.defaults().sweep(), false, this);
  }

  static FabricReading read(SweepConfig config, boolean sudo, Runner runner) {
    try (FabricVisit visit =
        new Fabric(config, Path.of("/usr/sbin"), sudo, runner).visit(Clock.systemUTC())) {
      return visit.reading();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
