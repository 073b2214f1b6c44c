package io.bhealth.report.text;

import io.bhealth.judge.PortNotices;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import java.util.List;
import java.util.stream.Collectors;

/** A job's CNPs and marked packets, as ibdiagnet's dumps give them. */
final class NoticesText {
  private NoticesText() {}

  static void write(Sheet sheet, List<PortNotices> notices, Style style, Folding folding) {
    List<PortNotices> rose = notices.stream().filter(port -> port.step().rose()).toList();
    if (!rose.isEmpty()) {
      sheet.field("CNPs", folding.first(rose, port -> line(port, style)));
    } else if (!notices.isEmpty() && notices.stream().allMatch(port -> port.step().isStill())) {
      sheet.field(
          "CNPs",
          "none, and no marked packets, between the dumps of "
              + Words.count(notices.size(), "port"));
    }
  }

  private static String line(PortNotices port, Style style) {
    NoticeStep step = port.step();
    String rises =
        NoticeReading.COUNTERS.stream()
            .filter(name -> step.delta(name).amount() > 0)
            .map(
                name ->
                    name
                        + (step.delta(name).isLowerBound() ? " at least +" : " +")
                        + step.delta(name).amount())
            .collect(Collectors.joining(", "));
    return port.run().host()
        + " "
        + port.port().name()
        + ": "
        + rises
        + " in "
        + style.span(step.from(), step.to())
        + (port.reachesOutside() ? ", which reaches outside the job" : "");
  }
}
