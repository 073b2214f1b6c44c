package io.bhealth.report.congestion;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Part;
import io.bhealth.congestion.Tree;
import io.bhealth.store.JobSummary;
import java.util.List;

/** A tree in its window, and the jobs that have a part in it, the surest first. */
public record TreeReport(Congestion window, Tree tree, List<Member> jobs) {
  /** A job and its part. */
  public record Member(JobSummary job, Part part) {}

  public List<Member> jobsThat(Part.Role role) {
    return jobs.stream().filter(member -> member.part().role() == role).toList();
  }
}
