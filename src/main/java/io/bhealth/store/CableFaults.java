package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.CableFault;
import io.bhealth.model.CableId;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortId;
import io.bhealth.model.json.FindingJson;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** What was found at cables, by their identity, so that it is known wherever they turn up. */
@Internal
public final class CableFaults {
  private final Sql sql;

  CableFaults(Sql sql) {
    this.sql = sql;
  }

  /** The finding has a host, and a port with its cable. */
  public void note(Finding finding, Instant now) {
    PortId port = requireNonNull(finding.port());
    sql.execute(
        "INSERT INTO cable_fault VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (cable, host, port, kind, severity) DO UPDATE SET last_seen = excluded.last_seen, body = excluded.body",
        requireNonNull(port.cable()).toString(),
        finding.host(),
        port.name().toString(),
        finding.kind(),
        finding.severity(),
        now,
        now,
        Columns.text(FindingJson.write(finding)));
  }

  /** Failures first, and of those the latest. */
  public List<CableFault> of(CableId cable) {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM cable_fault WHERE cable = ? ORDER BY severity, last_seen DESC, kind, host, port",
        row -> {
          Finding finding = DamagedException.decoding("finding", row, FindingJson::read);
          // The row may have moved to another name of its host.
          return new CableFault(
              finding.at(row.getString("host"), finding.port(), finding.cable()),
              Columns.time(row, "first_seen"),
              Columns.time(row, "last_seen"));
        },
        cable.toString());
  }

  /** The hosts that were given a cable after something was found at it. */
  public Set<String> laterHolders() {
    return Set.copyOf(
        sql.list(
            "SELECT DISTINCT c.host FROM host_change c JOIN cable_fault f ON f.cable = c.became AND f.first_seen < c.time",
            Sql.TEXT));
  }
}
