package io.bhealth.window;

import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import java.util.List;
import java.util.Map;

/**
 * A verification between its start and its end. It is measured as a run is, but is no job: no rise
 * is attributed to it, and no job shares with it.
 *
 * @param sequence that of the record which began it
 * @param worst each port with the worst link of any sample so far, whoever took it
 */
public record OpenVerification(
    long sequence, Moment start, List<PortSample> baseline, List<PortStatus> worst) {
  public static OpenVerification start(long sequence, Moment at, List<PortSample> ports) {
    return new OpenVerification(
        sequence, at, ports, ports.stream().map(PortSample::status).toList());
  }

  public OpenVerification observe(List<PortStatus> ports) {
    return new OpenVerification(sequence, start, baseline, OpenRun.worstOf(worst, ports));
  }

  @Internal
  public OpenVerification renamed(SamePorts same) {
    return new OpenVerification(sequence, start, same.samples(baseline), same.statuses(worst));
  }

  /** The window up to a sample that {@link #observe} has taken in. */
  public RunWindow windowTo(Moment end, List<PortSample> ports) {
    return new RunWindow(start, end, OpenRun.windows(worst, baseline, ports, Map.of()), List.of());
  }
}
