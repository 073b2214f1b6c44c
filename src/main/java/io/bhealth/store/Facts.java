package io.bhealth.store;

import io.bhealth.model.Internal;
import java.util.Optional;

/** Single values that the poller leaves for queries. */
public final class Facts {
  /** What can be known. */
  public enum Fact {
    /** How many spool files have ever been set aside. */
    REJECTIONS,
    /** The cluster's name, from {@code lsid}. */
    CLUSTER,
    /** When {@code bhosts} last answered, as an ISO instant. */
    LSF_ANSWERED,
    /** The hosts that {@code bhosts} lists and that have sent no record, separated by blanks. */
    UNHEARD_HOSTS,
    /** The hosts that the configuration's patterns match by LSF's word, as JSON. */
    HOST_MEMBERS,
    /** The links that are slower than their like peers or have a poorer signal, as JSON. */
    PEER_FINDINGS,
    /** What the leading poller runs with, as JSON. */
    POLLER,
    /** The hash of the policy that findings are judged by. */
    POLICY,
    /** After how long a host is silent under it, as an ISO duration. */
    SILENT_AFTER,
    /** That hash again, once every job has been judged by it. */
    JOBS_POLICY,
    /** The policy's {@code lsf.hook_users}, separated by blanks. */
    HOOK_USERS,
    /** The hosts on which the last {@code badmin} failed, and why; empty if there are none. */
    BADMIN_FAILURE,
    /** The cables' findings, with their sweep and policy, as JSON. */
    CABLE_FINDINGS,
    /** The hosts' cables whose switch end the last examined sweep did not read, as JSON. */
    UNREAD_ENDS,
    /** The hosts whose agents send pulses, by their own names, separated by blanks. */
    PULSING_HOSTS,
    /** Those of them that run jobs and have stopped, each with when it was last heard, as JSON. */
    STOPPED_AGENTS,
    /** The poller's sweeps that stored nothing, as JSON. */
    SWEEP_FAILURES,
    /** Jobs with no finding may have expired before this time, in milliseconds. */
    JOBS_KEPT_FROM,
    /** The same for decisions and findings. */
    FINDINGS_KEPT_FROM
  }

  private final Sql sql;

  Facts(Sql sql) {
    this.sql = sql;
  }

  public void put(Fact fact, String value) {
    sql.execute(
        "INSERT INTO fact VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        fact,
        value);
  }

  public Optional<String> find(Fact fact) {
    return sql.find("SELECT value FROM fact WHERE name = ?", Sql.TEXT, fact);
  }

  @Internal
  public boolean is(Fact fact, String value) {
    return find(fact).filter(value::equals).isPresent();
  }
}
