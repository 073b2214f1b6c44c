package io.bhealth.testing;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Answers commands with what a live Volclava said: a file of {@code lava/live}, whole. */
public final class LiveVolclava implements Runner {
  private final NavigableMap<String, Outcome> answers = new ConcurrentSkipListMap<>();

  public LiveVolclava() {
    answer("lsid", "lsid");
    answer("lsclusters", "lsclusters");
    answer("bslots", "bslots");
    answer("bpost", "bpost");
  }

  /** Every command line that starts so gets the capture's two streams and its exit status. */
  public LiveVolclava answer(String start, String capture) {
    Map<String, Integer> statuses =
        Corpus.text("lava/live/index.tsv")
            .lines()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .collect(Collectors.toMap(row -> row[0], row -> Integer.valueOf(row[2])));
    String stderr = capture + ".stderr.txt";
    answers.put(
        start,
        new Outcome.Exited(
            statuses.get(capture + ".txt"),
            Corpus.text("lava/live/" + capture + ".txt"),
            statuses.containsKey(stderr) ? Corpus.text("lava/live/" + stderr) : ""));
    return this;
  }

  /** The longest start that fits counts. */
  @Override
  public Outcome run(Command command) {
    String line = String.join(" ", command.arguments()).replaceFirst("^\\S*/", "");
    return answers.descendingMap().entrySet().stream()
        .filter(answer -> line.startsWith(answer.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(new Outcome.Failed("no capture of " + line));
  }
}
