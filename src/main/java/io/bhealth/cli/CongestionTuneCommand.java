package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.congestion.tuning.Change;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.poller.Tuner;
import io.bhealth.poller.Tuning;
import io.bhealth.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tune",
    description = "Advise on OpenSM's congestion control; with congestion.apply, change it.")
final class CongestionTuneCommand extends Subcommand {
  private static final int CHANGES_SHOWN = 10;

  @Option(names = "--rollback", description = "Restore the values that the last change replaced.")
  boolean rollback;

  @Option(names = "--resume", description = "Tune on after an edit, or a reload that ended OpenSM.")
  boolean resume;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, IOException {
    if (rollback && resume) {
      throw CommandFailure.usage("give --rollback or --resume, not both");
    }
    Config config = invocation.config();
    Tuner.Request request =
        rollback
            ? Tuner.Request.ROLL_BACK
            : resume ? Tuner.Request.RESUME : Tuner.Request.FOLLOW_POLICY;
    Tuning tuning;
    Recommendation recommended;
    List<Change> changes;
    try (Store store = Store.open(config.store())) {
      Tuner tuner =
          new Tuner(
              config,
              store,
              invocation.runner(),
              invocation.clock(),
              System.getProperty("user.name", "?"));
      tuning =
          tuner
              .turn(request)
              .orElseThrow(
                  () ->
                      new CommandFailure(
                          "the poller or another command is tuning just now; try again"));
      recommended = Recommendation.after(tuning, tuner.found());
      changes = new ArrayList<>(store.read(tables -> tables.tuningChanges().history()).changes());
    }
    Collections.reverse(changes);
    changes = changes.subList(0, Math.min(CHANGES_SHOWN, changes.size()));
    if (json) {
      invocation.printJson(json(tuning, recommended, changes));
    } else {
      print(tuning, recommended, changes);
    }
    return switch (tuning.result()) {
      case APPLIED, UNCHANGED -> 0;
      case ADVISED -> rollback ? 1 : 0;
      case DECLINED, FAILED -> 1;
    };
  }

  private void print(Tuning tuning, Recommendation recommended, List<Change> changes) {
    String step = tuning.step() == null ? "" : " " + Labels.of(tuning.step());
    String heading =
        switch (tuning.result()) {
          case UNCHANGED -> "No change";
          case ADVISED -> "Advised" + step;
          case APPLIED -> "Applied" + step;
          case DECLINED -> "Declined";
          case FAILED -> "Could not apply" + step;
        };
    List<String> lines = new ArrayList<>(List.of(heading + ": " + tuning.reason() + "."));
    tuning
        .after()
        .forEach(
            (option, value) ->
                lines.add("  " + option + " " + value + "  # from " + tuning.before().get(option)));
    if (tuning.result() == Tuning.Result.ADVISED) {
      lines.add("Nothing was changed, as congestion.apply is not set.");
    }
    if (!rollback && !resume) {
      lines.add("");
      lines.addAll(recommended.lines());
    }
    if (!changes.isEmpty()) {
      lines.addAll(List.of("", "Latest changes:"));
    }
    for (Change change : changes) {
      lines.add(
          "  %s  %-8s  %-8s  %s: %s"
              .formatted(
                  invocation.style().time(change.time()),
                  Labels.of(change.step()),
                  state(change),
                  change.by(),
                  change.problem() == null ? change.reason() : change.problem()));
    }
    lines.forEach(line -> invocation.out().println(Words.printable(line)));
  }

  /** Scripts know three states. The problem tells if OpenSM ended. */
  private static String state(Change change) {
    return Labels.of(
        change.state() == Change.State.ENDED_OPENSM ? Change.State.FAILED : change.state());
  }

  private static Map<String, @Nullable Object> json(
      Tuning tuning, Recommendation recommended, List<Change> changes) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("result", Labels.of(tuning.result()));
    fields.put("step", tuning.step() == null ? null : Labels.of(tuning.step()));
    fields.put("reason", tuning.reason());
    fields.put("before", tuning.before());
    fields.put("after", tuning.after());
    fields.put("changes", changes.stream().map(CongestionTuneCommand::json).toList());
    fields.put("recommended", recommended.json());
    return fields;
  }

  private static Map<String, @Nullable Object> json(Change change) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("time", change.time().truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString());
    fields.put("step", Labels.of(change.step()));
    fields.put("state", state(change));
    fields.put("by", change.by());
    fields.put("reason", change.reason());
    fields.put("problem", change.problem());
    fields.put("before", change.before());
    fields.put("after", change.after());
    return fields;
  }
}
