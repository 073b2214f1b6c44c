package io.bhealth.report.json;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Flow;
import io.bhealth.congestion.Part;
import io.bhealth.congestion.Tree;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.JobCongestion;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.congestion.TreeReport;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON of congestion trees. Every field is always there, and null if unknown. */
public final class CongestionJson {
  private CongestionJson() {}

  public static Map<String, Object> write(CongestionReport report) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("trees", Json.list(report.trees(), CongestionJson::withJobs));
    json.put("tree_count", report.treeCount());
    json.put("windows", Json.list(report.windows(), CongestionJson::window));
    json.put("caveats", report.caveats());
    return json;
  }

  public static Map<String, Object> write(RecentRoot root) {
    Map<String, Object> json = tree(root.window(), root.tree());
    json.put("windows", root.windows());
    return json;
  }

  static Map<String, Object> write(JobCongestion job) {
    Optional<Part> main =
        job.main()
            .or(() -> job.involvements().stream().findFirst())
            .map(JobCongestion.Involvement::part);
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("role", main.map(part -> Labels.of(part.role())).orElse(null));
    json.put("confidence", main.map(part -> Labels.of(part.confidence())).orElse(null));
    json.put("trees", Json.list(job.involvements(), CongestionJson::involvement));
    json.put("cut", job.cut());
    return json;
  }

  private static Map<String, Object> involvement(JobCongestion.Involvement one) {
    Map<String, Object> json = part(one.part());
    json.put("windows", one.windows());
    json.put("tree", tree(one.window(), one.tree()));
    return json;
  }

  private static Map<String, Object> withJobs(TreeReport report) {
    Map<String, Object> json = tree(report.window(), report.tree());
    json.put("victims", Json.list(report.tree().victims(), CongestionJson::flow));
    json.put("jobs", Json.list(report.jobs(), CongestionJson::member));
    return json;
  }

  private static Map<String, Object> member(TreeReport.Member member) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("job_id", member.job().id().id());
    json.put("job_index", member.job().id().index());
    json.put("user", member.job().user());
    json.putAll(part(member.part()));
    return json;
  }

  private static Map<String, Object> part(Part part) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("role", Labels.of(part.role()));
    json.put("confidence", Labels.of(part.confidence()));
    json.put("reasons", part.reasons());
    return json;
  }

  private static Map<String, Object> tree(Congestion window, Tree tree) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("kind", Labels.of(tree.kind()));
    json.put("confidence", Labels.of(tree.confidence()));
    json.put("doubts", Json.list(tree.doubts(), Labels::of));
    json.put("from", Values.time(window.from()));
    json.put("to", Values.time(window.to()));
    json.put("fabric_load", window.load());
    json.put("root", flow(tree.root()));
    json.put("victim_count", tree.victimCount());
    return json;
  }

  private static Map<String, Object> window(Congestion window) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", Values.time(window.from()));
    json.put("to", Values.time(window.to()));
    json.put("fabric_load", window.load());
    json.put("throughput_gbps", window.throughputGbps());
    json.put("throughput_lower_bound", window.deliveredBytes().isLowerBound());
    json.put("tree_count", window.trees().size());
    json.put("unexplained_ports", window.unexplained());
    json.put("unmeasured_ports", window.unmeasured());
    json.put("partial", window.partial());
    return json;
  }

  private static Map<String, Object> flow(Flow flow) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("node", flow.from().name());
    json.put("guid", flow.from().port().node());
    json.put("port", flow.from().port().port());
    json.put("peer", flow.to().name());
    json.put("peer_guid", flow.to().port().node());
    json.put("peer_port", flow.to().port().port());
    json.put("between_switches", flow.isBetweenSwitches());
    json.put("load", flow.load());
    json.put("wait_share", flow.stalled());
    json.put("wait_lower_bound", flow.atLeast());
    return json;
  }
}
