package io.bhealth.report.json;

import io.bhealth.logs.Excerpt;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of a job's {@code output}. */
public final class ExcerptJson {
  private ExcerptJson() {}

  public static Map<String, @Nullable Object> write(Excerpt excerpt) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("file", excerpt.file());
    json.put("lines", excerpt.lines());
    json.put("matches", excerpt.problem() == null ? excerpt.matches() : null);
    json.put("partial", excerpt.partial());
    json.put("may_be_shared", excerpt.mayBeShared());
    json.put("problem", excerpt.problem());
    return json;
  }
}
