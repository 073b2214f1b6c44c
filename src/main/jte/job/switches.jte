@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.report.HostRanges
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import io.bhealth.web.job.PathMap
@import java.util.List
@param Frame frame
@param List<PathMap.Switch> switches
<div class="scroll">
  <table class="tight switches">
    <tr><th>Switch</th><th>The job's hosts</th><th class="number">Links on its routes</th><th>Findings</th></tr>
    @for(PathMap.Switch node : switches)
      <tr>
        <td class="clip" title="${node.name()}">@template.part.link(frame = frame, url = Urls.ofSwitch(node.guid()), text = node.name())</td>
        <td class="clip">${node.hosts().isEmpty() ? "none" : HostRanges.of(node.hosts())}</td>
        <td class="number">${node.links()}</td>
        <td class="wide">
          @for(Finding finding : node.findings().stream().limit(3).toList())
            <div>@template.part.status(word = Labels.of(finding.severity())) ${frame.prose(finding.place())}: ${finding.summary()}</div>
          @endfor
          @if(node.findings().size() > 3)<div class="muted">and ${node.findings().size() - 3} more</div>@endif
        </td>
      </tr>
    @endfor
  </table>
</div>
