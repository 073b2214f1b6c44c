package io.bhealth.campaign;

import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.Comments;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** LSF, in memory: the cell's hosts, closures and jobs. */
final class CellLsf implements Lsf {
  private final Cell cell;
  private final Map<String, Node> byLsfName = new HashMap<>();

  CellLsf(Cell cell) {
    this.cell = cell;
    cell.nodes.forEach(node -> byLsfName.put(node.lsfName, node));
  }

  @Override
  public Cluster identify() {
    return new Cluster("campaign", "master", "IBM Spectrum LSF 10.1", Dialect.IBM);
  }

  @Override
  public List<LsfHost> hosts() {
    return cell.nodes.stream().filter(node -> node.inCluster).map(CellLsf::listed).toList();
  }

  @Override
  public Map<String, HostDetail> details(Collection<String> hosts) {
    Map<String, HostDetail> details = new HashMap<>();
    for (String host : hosts) {
      Node node = byLsfName.get(host);
      if (node != null && node.inCluster) {
        Desk.Closure closure = node.closure;
        boolean ours = closure != null && !closure.byPerson();
        String comment =
            closure == null ? null : ours ? Comments.closing(closure.comment()) : closure.comment();
        details.put(host, new HostDetail(listed(node), comment, ours, false));
      }
    }
    return details;
  }

  /** LSF takes the kernel's name as an alias, but not with a domain that it does not know. */
  @Override
  public Optional<String> officialName(String name) {
    return cell.nodes.stream()
        .filter(node -> node.inCluster && (node.name.equals(name) || node.lsfName.equals(name)))
        .map(node -> node.lsfName)
        .findFirst();
  }

  @Override
  public void close(String host, String comment) {
    cell.desk.close(byLsfName.get(host), comment);
  }

  @Override
  public void open(String host, String comment) {
    Node node = byLsfName.get(host);
    if (node.closure != null && node.closure.byPerson()) {
      cell.mistake(Measure.UNDONE, node, comment);
    }
    cell.desk.reopen(node, comment);
  }

  @Override
  public List<HostEvent> hostHistory(String host) {
    return cell.desk.logOf(byLsfName.get(host)).stream().map(CellLsf::logged).toList();
  }

  @Override
  public List<LsfJob> jobs(Set<Long> ids) {
    return ids.stream().map(cell.scheduler.jobs::get).map(CellLsf::listed).toList();
  }

  @Override
  public List<LsfJob> pastJobs(Set<Long> ids) {
    return jobs(ids);
  }

  private static HostEvent logged(Desk.Act act) {
    if (!act.byChecker()) {
      return new HostEvent(act.closed(), "alice", act.comment(), false);
    }
    String comment =
        act.closed() ? Comments.closing(act.comment()) : Comments.opening(act.comment());
    return new HostEvent(act.closed(), "lsfadmin", comment, true);
  }

  private static LsfJob listed(Job job) {
    Map<String, Integer> slots = new LinkedHashMap<>();
    job.nodes.forEach(node -> slots.put(node.lsfName, 1));
    return new LsfJob(
        new JobId(job.id, 0), "user", "normal", null, job.running ? "RUN" : "DONE", slots);
  }

  private static LsfHost listed(Node node) {
    return new LsfHost(
        node.lsfName, !node.isOn() ? "unavail" : node.closure == null ? "ok" : "closed_Adm");
  }
}
