package io.bhealth.setup;

import io.bhealth.config.Config;
import io.bhealth.config.DeadRules;
import io.bhealth.config.NamedHosts;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Notice;
import io.bhealth.model.Words;
import io.bhealth.report.KnownHosts;
import io.bhealth.spool.Spool;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks that each link rule and group can apply, and says which hosts the groups have. */
final class RulesCheck {
  private record Known(List<String> hosts, HostMembers members) {}

  private RulesCheck() {}

  static Result of(Site site) {
    Optional<Known> known = site.is(Role.MANAGEMENT) ? known(site) : Optional.empty();
    HostMembers members =
        known
            .map(Known::members)
            .or(() -> site.spool().flatMap(Spool::readNotice).map(Notice::members))
            .orElse(HostMembers.NONE);
    Config config = NamedHosts.with(site.config(), members);
    List<String> hosts = known.map(Known::hosts).orElse(List.of());
    List<String> problems = new ArrayList<>(DeadRules.in(config, hosts));
    for (HostGlob pattern : NamedHosts.in(config)) {
      if (!hosts.isEmpty() && hosts.stream().noneMatch(pattern::matches)) {
        problems.add(
            "\""
                + pattern
                + "\" matches no host that the poller knows, nor a host group that it has asked about");
      }
    }
    List<String> lines = new ArrayList<>(problems);
    for (ClosingPolicy.Group group : config.closing().groups()) {
      long size =
          hosts.stream()
              .filter(host -> config.closing().groupOf(host).equals(Optional.of(group)))
              .count();
      lines.add(
          "group "
              + group.name()
              + (group.enforce() ? " is enforced" : " is observed")
              + (hosts.isEmpty() ? "" : ", and has " + Words.count(size, "host")));
    }
    if (!problems.isEmpty()) {
      return Result.warn(String.join("\n", lines), "mend or remove that in " + site.configFile());
    }
    lines.add(0, "every link rule and group can apply");
    return Result.ok(String.join("\n", lines));
  }

  /** Empty until LSF has answered a poller. Another check tells what is wrong with the store. */
  private static Optional<Known> known(Site site) {
    if (NamedHosts.in(site.config()).isEmpty()) {
      return Optional.empty();
    }
    try (Store store = Store.open(site.config().store())) {
      return store.read(
          tables ->
              tables
                  .facts()
                  .find(Facts.Fact.LSF_ANSWERED)
                  .map(unused -> new Known(KnownHosts.all(tables), StoredMembers.read(tables))));
    } catch (StoreException e) {
      return Optional.empty();
    }
  }
}
