package io.bhealth.lsf;

import io.bhealth.model.Internal;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What bhealth asks of LSF. Safe to use from several threads. An answer that cannot be trusted is
 * an exception, never an empty result, and the number of commands does not grow with the question.
 */
public interface Lsf {
  /** Asked once and remembered, so it does not show that LSF is up. */
  Cluster identify() throws LsfException;

  /** Every host of the cluster; never empty. */
  List<LsfHost> hosts() throws LsfException;

  /** The hosts that have slots running. */
  @Internal
  default List<LsfHost> busyHosts() throws LsfException {
    return List.of();
  }

  /** The hosts of a host group or compute unit; none if LSF knows no such name. */
  @Internal
  default List<String> members(String group) throws LsfException {
    return List.of();
  }

  /**
   * The name that {@link #hosts} has for a host's name or alias; empty for a group or an unknown
   * name.
   */
  @Internal
  default Optional<String> officialName(String name) throws LsfException {
    return Optional.empty();
  }

  /**
   * Who closed these hosts, keyed by the names that LSF gave as hosts. An unknown name is absent,
   * and so is a group's name: only a key can be closed or opened.
   */
  Map<String, HostDetail> details(Collection<String> hosts) throws LsfException;

  /** Closes one host with {@link Comments#closing}. After an exception it may yet have closed. */
  void close(String host, String comment) throws LsfException;

  /**
   * Opens one host with {@link Comments#opening}. Without a lock id, that ends anyone's closure.
   */
  void open(String host, String comment) throws LsfException;

  /** The host's closures and openings in LSF's current event log, oldest first. */
  List<HostEvent> hostHistory(String host) throws LsfException;

  /** These jobs, with all array elements. One that mbatchd does not know is absent. */
  List<LsfJob> jobs(Set<Long> ids) throws LsfException;

  /** The same from the newest event logs, which is slower. Of a reused id, the newest job. */
  List<LsfJob> pastJobs(Set<Long> ids) throws LsfException;
}
