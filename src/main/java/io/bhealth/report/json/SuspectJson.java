package io.bhealth.report.json;

import io.bhealth.judge.suspects.Sign;
import io.bhealth.judge.suspects.Subject;
import io.bhealth.judge.suspects.Suspect;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.report.Notes;
import io.bhealth.report.SuspectReport;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A suspect. Its lists are flat, so that CSV holds them too. */
public final class SuspectJson {
  private SuspectJson() {}

  public static Map<String, Object> write(SuspectReport report) {
    Suspect suspect = report.suspect();
    boolean host = suspect.subject() instanceof Subject.Host;
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("rank", report.rank());
    json.put("kind", host ? "host" : "cable");
    json.put("name", suspect.subject().name());
    json.put("host", host ? suspect.subject().name() : null);
    json.put("score", Math.rint(suspect.score() * 100) / 100);
    json.put("from", Values.time(report.from()));
    json.put("to", Values.time(report.to()));
    json.put("last_seen", suspect.lastSeen().toString());
    json.put("jobs", report.jobs());
    json.put("slot_hours", report.slotHours());
    json.put("signs", suspect.signs().stream().map(sign -> Labels.of(sign.kind())).toList());
    json.put("evidence", suspect.signs().stream().map(Sign::words).toList());
    return json;
  }

  @Internal
  public static Map<String, Object> write(SuspectReport report, Notes notes) {
    Map<String, Object> json = write(report);
    json.put("remarks", NoteJson.write(notes.on(report.suspect().subject())));
    return json;
  }
}
