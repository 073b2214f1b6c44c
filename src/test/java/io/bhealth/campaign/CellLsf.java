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
import java.util.List;
import java.util.Map;
import java.util.Set;

/** LSF, in memory: the cell's hosts, closures and jobs. */
final class CellLsf implements Lsf {
  private final Cell cell;

  CellLsf(Cell cell) {
    this.cell = cell;
  }

  @Override
  public Cluster identify() {
    return new Cluster("campaign", "master", "IBM Spectrum LSF 10.1", Dialect.IBM);
  }

  @Override
  public List<LsfHost> hosts() {
    return cell.nodes.stream().map(this::listed).toList();
  }

  @Override
  public Map<String, HostDetail> details(Collection<String> hosts) {
    Map<String, HostDetail> details = new HashMap<>();
    for (String host : hosts) {
      Desk.Closure closure = cell.desk.closureOf(node(host));
      boolean ours = closure != null && closure.comment() != null;
      String comment = ours ? Comments.closing(closure.comment()) : "repair";
      details.put(
          host, new HostDetail(listed(node(host)), closure == null ? null : comment, ours, false));
    }
    return details;
  }

  @Override
  public void close(String host, String comment) {
    cell.desk.close(node(host), comment);
  }

  @Override
  public void open(String host, String comment) {
    cell.desk.reopen(node(host));
  }

  @Override
  public List<HostEvent> hostHistory(String host) {
    Desk.Closure closure = cell.desk.closureOf(node(host));
    // The administrator takes a closure over for the length of a repair.
    return closure == null
        ? List.of()
        : List.of(new HostEvent(true, "lsfadmin", "", !closure.repairing()));
  }

  @Override
  public List<LsfJob> jobs(Set<Long> ids) {
    return ids.stream()
        .map(cell.scheduler.jobs::get)
        .map(
            job ->
                new LsfJob(
                    new JobId(job.id, 0),
                    "user",
                    "normal",
                    null,
                    job.running ? "RUN" : "DONE",
                    Map.of(job.node.name, 1)))
        .toList();
  }

  @Override
  public List<LsfJob> pastJobs(Set<Long> ids) {
    return jobs(ids);
  }

  private LsfHost listed(Node node) {
    String status = cell.desk.closureOf(node) == null ? "ok" : "closed_Adm";
    return new LsfHost(node.name, node.isOn(cell.minute) ? status : "unavail");
  }

  private Node node(String name) {
    return cell.nodes.get(Integer.parseInt(name.substring(1)) - 1);
  }
}
