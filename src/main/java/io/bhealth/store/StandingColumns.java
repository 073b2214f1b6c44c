package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Standing;
import io.bhealth.model.Decision;
import io.bhealth.model.Labels;
import io.bhealth.model.Spent;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.MomentJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A standing as four columns: closure, link_down_only, episode and spent. */
final class StandingColumns {
  /** Nobody can tell which evidence still counts, until an opening or an exemption spends all. */
  static final Spent DAMAGED = new Spent(null, Instant.EPOCH, null);

  private StandingColumns() {}

  static List<@Nullable Object> of(Standing standing) {
    return Arrays.asList(
        standing.closure(),
        standing.linkDownOnly(),
        standing.episode(),
        Columns.text(write(standing.spent())));
  }

  static Standing read(ResultSet row) throws SQLException {
    String episode = Columns.text(row, "episode");
    return new Standing(
        Labels.parse(Closure.class, requireNonNull(Columns.text(row, "closure"))),
        row.getInt("link_down_only") == 1,
        episode == null ? null : Labels.parse(Decision.Action.class, episode),
        spent(row));
  }

  private static Spent spent(ResultSet row) throws SQLException {
    try {
      return row.getBytes("spent") == null ? Spent.NOTHING : readSpent(Columns.json(row, "spent"));
    } catch (IllegalArgumentException e) {
      return DAMAGED;
    }
  }

  private static Map<String, Object> write(Spent spent) {
    Map<String, Object> json = new LinkedHashMap<>();
    if (spent.rises() != null) {
      json.put("rises", MomentJson.write(spent.rises()));
    }
    if (spent.time() != null) {
      json.put("time_ms", spent.time().toEpochMilli());
    }
    if (spent.opening() != null) {
      json.put("opened_ms", spent.opening().time().toEpochMilli());
      json.put("opened_on_host", MomentJson.write(spent.opening().onHost()));
    }
    return json;
  }

  private static Spent readSpent(Fields json) {
    return new Spent(
        json.has("rises") ? MomentJson.read(json.object("rises")) : null,
        json.has("time_ms") ? json.time("time_ms") : null,
        json.has("opened_ms")
            ? new Spent.Opening(
                json.time("opened_ms"), MomentJson.read(json.object("opened_on_host")))
            : null);
  }
}
