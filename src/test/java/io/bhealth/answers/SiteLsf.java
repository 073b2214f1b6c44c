package io.bhealth.answers;

import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.Comments;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.Labels;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** LSF, in memory. It tells what its commands would: a job's latest dispatch, and no earlier. */
final class SiteLsf implements Lsf {
  /** How long {@code bjobs} remembers a finished job. */
  private static final int CLEAN_PERIOD = 60 * Agenda.MINUTE;

  private final Site site;
  private final Map<String, Host> byName = new LinkedHashMap<>();

  SiteLsf(Site site) {
    this.site = site;
    site.hosts.forEach(host -> byName.put(host.name, host));
  }

  @Override
  public Cluster identify() {
    return site.plan.hostHooks()
        ? new Cluster("answers", "master", "IBM Spectrum LSF 10.1", Dialect.IBM)
        : new Cluster("answers", "master", "Volclava 2.2", Dialect.LAVA);
  }

  @Override
  public List<LsfHost> hosts() {
    return site.hosts.stream().map(SiteLsf::listed).toList();
  }

  @Override
  public Map<String, HostDetail> details(Collection<String> hosts) {
    Map<String, HostDetail> details = new LinkedHashMap<>();
    for (String name : hosts) {
      Host host = byName.get(name);
      Host.Closure closure = host.closure;
      details.put(
          name,
          closure == null
              ? new HostDetail(listed(host), null, false, false)
              : new HostDetail(listed(host), closure.comment(), closure.byBhealth(), false));
    }
    return details;
  }

  @Override
  public void close(String name, String comment) {
    Host host = byName.get(name);
    if (host.closure == null) {
      String text = Comments.closing(comment);
      host.setClosure(new Host.Closure(text, true), text, true);
    }
  }

  @Override
  public void open(String name, String comment) {
    byName.get(name).setClosure(null, Comments.opening(comment), true);
  }

  @Override
  public List<HostEvent> hostHistory(String name) {
    return List.copyOf(byName.get(name).closureLog);
  }

  @Override
  public List<LsfJob> jobs(Set<Long> ids) {
    return known(ids).filter(job -> !isForgotten(job)).map(SiteLsf::listed).toList();
  }

  @Override
  public List<LsfJob> pastJobs(Set<Long> ids) {
    return known(ids).map(SiteLsf::logged).toList();
  }

  /** Only the event log has times. */
  private static LsfJob logged(Job job) {
    Run run = job.lastRun();
    LsfJob listed = listed(job);
    return listed.isFinished()
        ? listed.withLength(Duration.ofSeconds(run.end - run.start))
        : listed;
  }

  private Stream<Job> known(Set<Long> ids) {
    return ids.stream().sorted().map(site.batch.jobs::get);
  }

  private boolean isForgotten(Job job) {
    return listed(job).isFinished() && site.agenda.now() > job.lastRun().end + CLEAN_PERIOD;
  }

  private static LsfJob listed(Job job) {
    Map<String, Integer> slots = new LinkedHashMap<>();
    if (!job.status.equals("PEND")) {
      job.lastRun().hosts.forEach(host -> slots.put(host.name, 1));
    }
    return new LsfJob(job.id, job.user, Labels.of(job.queue), "job" + job.id, job.status, slots);
  }

  private static LsfHost listed(Host host) {
    return new LsfHost(
        host.name,
        !host.isOn()
            ? "unavail"
            : host.closure != null ? "closed_Adm" : host.hasRoom() ? "ok" : "closed_Full");
  }
}
