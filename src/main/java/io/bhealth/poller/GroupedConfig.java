package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.DeadRules;
import io.bhealth.config.LiveConfig;
import io.bhealth.config.NamedHosts;
import io.bhealth.evaluator.StoredMembers;
import io.bhealth.lsf.HostGroups;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.HostGlob;
import io.bhealth.model.HostMembers;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The live configuration, with the hosts that its patterns match by LSF's word. A change of members
 * is a change of configuration. The last answer is stored, for readers and for the next poller.
 */
final class GroupedConfig implements LiveConfig {
  private static final Logger LOG = LoggerFactory.getLogger(GroupedConfig.class);

  /** Most words that are no group are hosts that have left, and there may be many. */
  private static final int ROUNDS_BETWEEN_DOUBTS = 4;

  private record Widened(Config file, HostMembers members, Config config) {}

  private final LiveConfig file;
  private final Lsf lsf;
  private final Store store;
  private final Timer doubts;
  private final Set<String> noGroups = new HashSet<>();
  private List<String> deadRules = List.of();
  private volatile HostMembers members = HostMembers.NONE;
  private volatile @Nullable Widened widened;
  private volatile @Nullable Config asked;

  GroupedConfig(LiveConfig file, Lsf lsf, Store store, Clock clock) {
    this.file = file;
    this.lsf = lsf;
    this.store = store;
    this.doubts = new Timer(clock);
  }

  @Override
  public Config get() {
    Config now = file.get();
    HostMembers known = members;
    Widened last = widened;
    if (last == null || !last.file().equals(now) || !last.members().equals(known)) {
      last = new Widened(now, known, NamedHosts.with(now, known));
      widened = last;
    }
    return last.config();
  }

  @Override
  public boolean stands(Config config) {
    return file.stands(file.get()) && config.equals(get());
  }

  /** Takes up the stored answer, so that a restart is no change of policy. */
  void recall() {
    members = store.read(StoredMembers::read);
  }

  /** For work that cannot wait for a closing round to ask. */
  void askIfNew() throws LsfException {
    Config config = file.get();
    if (!config.equals(asked)) {
      List<String> known = store.read(tables -> tables.hosts().names());
      if (!HostGroups.possible(NamedHosts.in(config), known).isEmpty()) {
        var unused = ask(config, lsf.hosts());
      }
    }
  }

  /** Returns the configuration with today's members. Nothing changes unless LSF answers in full. */
  synchronized Config ask(Config config, List<LsfHost> cluster) throws LsfException {
    List<HostGlob> patterns = NamedHosts.in(config);
    Config current = file.get();
    if (!current.equals(asked)
        || doubts.hasRun(config.lsf().hostsInterval().multipliedBy(ROUNDS_BETWEEN_DOUBTS))) {
      noGroups.clear();
      doubts.restart();
    }
    List<String> listed = cluster.stream().map(LsfHost::name).toList();
    Set<String> words = HostGroups.possible(patterns, listed);
    words.removeAll(noGroups);
    Map<String, List<String>> groups = HostGroups.ask(lsf, words);
    words.stream()
        .filter(word -> groups.getOrDefault(word, List.of()).isEmpty())
        .forEach(noGroups::add);

    HostMembers answer =
        HostMembers.of(patterns, groups, store.read(tables -> tables.identities().lsfNames()));
    if (!answer.equals(members)) {
      store.update(tables -> StoredMembers.write(tables, answer));
      members = answer;
    }
    asked = current;
    Config result = NamedHosts.with(config, answer);
    List<String> dead = DeadRules.in(result, listed);
    dead.stream()
        .filter(rule -> !deadRules.contains(rule))
        .forEach(rule -> LOG.warn("{}", Words.printable(rule)));
    deadRules = dead;
    return result;
  }
}
