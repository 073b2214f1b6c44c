package io.bhealth.poller;

import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.Comments;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** LSF in memory, for a test of many rounds. */
final class MemoryLsf implements Lsf {
  final Set<String> listed = new TreeSet<>();
  final Map<String, String> comments = new HashMap<>();
  final Map<Long, LsfJob> jobs = new HashMap<>();

  @Override
  public Cluster identify() {
    return new Cluster("memory", "master", "IBM Spectrum LSF 10.1", Dialect.IBM);
  }

  @Override
  public List<LsfHost> hosts() {
    return listed.stream().map(this::host).toList();
  }

  @Override
  public Map<String, HostDetail> details(Collection<String> hosts) {
    return hosts.stream()
        .filter(listed::contains)
        .collect(
            Collectors.toMap(
                name -> name,
                name -> new HostDetail(host(name), comments.get(name), isOurs(name), false)));
  }

  @Override
  public void close(String host, String comment) {
    comments.put(host, Comments.closing(comment));
  }

  @Override
  public void open(String host, String comment) {
    comments.remove(host);
  }

  @Override
  public List<HostEvent> hostHistory(String host) {
    return comments.containsKey(host)
        ? List.of(new HostEvent(true, "lsfadmin", comments.get(host), isOurs(host)))
        : List.of();
  }

  @Override
  public List<LsfJob> jobs(Set<Long> ids) {
    return ids.stream().map(jobs::get).filter(Objects::nonNull).toList();
  }

  @Override
  public List<LsfJob> pastJobs(Set<Long> ids) {
    return jobs(ids);
  }

  private boolean isOurs(String host) {
    return comments.getOrDefault(host, "").startsWith("bhealth");
  }

  private LsfHost host(String name) {
    return new LsfHost(name, comments.containsKey(name) ? "closed_Adm" : "ok");
  }
}
