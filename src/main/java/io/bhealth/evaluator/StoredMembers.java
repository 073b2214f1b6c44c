package io.bhealth.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Config;
import io.bhealth.config.NamedHosts;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Internal;
import io.bhealth.model.json.HostMembersJson;
import io.bhealth.model.json.Json;
import io.bhealth.store.Facts;
import io.bhealth.store.Tables;

/** What LSF last told the poller of the hosts that its configuration names. */
@Internal
public final class StoredMembers {
  private StoredMembers() {}

  public static HostMembers read(Tables tables) {
    try {
      return tables
          .facts()
          .find(Facts.Fact.HOST_MEMBERS)
          .map(text -> HostMembersJson.read(Json.read(text.getBytes(UTF_8))))
          .orElse(HostMembers.NONE);
    } catch (IllegalArgumentException damaged) {
      // The next round asks LSF before it decides anything.
      return HostMembers.NONE;
    }
  }

  /** A configuration with that answer. */
  public static Config widen(Tables tables, Config config) {
    return NamedHosts.in(config).isEmpty() ? config : NamedHosts.with(config, read(tables));
  }

  public static void write(Tables tables, HostMembers members) {
    tables
        .facts()
        .put(
            Facts.Fact.HOST_MEMBERS, new String(Json.write(HostMembersJson.write(members)), UTF_8));
  }
}
