package io.bhealth.report.json;

import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.json.Json;
import java.util.List;
import java.util.Map;

/** Notes that stand beside what they are about, which may be a link. */
@Internal
public final class NoteJson {
  private NoteJson() {}

  public static List<Object> write(List<HostNote> notes) {
    return Json.list(
        notes,
        note -> {
          Map<String, Object> json = HostJson.write(note);
          json.remove("host");
          return json;
        });
  }
}
