@import gg.jte.Content
@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.model.fabric.Cable
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param List<Finding> findings
<div class="scroll"><table class="tight">
  <thead><tr><th>Severity</th><th>Seen at</th><th>Other end</th><th>Kind</th><th>Finding</th></tr></thead>
  <tbody>
  @for(Finding finding : findings)
    !{var cable = finding.cable();}
    <tr>
      <td>@template.part.status(word = Labels.of(finding.severity()))</td>
      !{Content atSwitch = @`<a href="${Urls.ofSwitch(cable.switchPort().guid())}">${cable.switchPort().toString()}</a>`;}
      !{Content across = @`
        @if(cable.isBetweenSwitches())
          <a href="${Urls.ofSwitch(cable.farSwitch().guid())}">${cable.farSwitch().toString()}</a>
        @elseif(finding.host() != null)
          <a href="${Urls.host(finding.host())}">${finding.host()}</a>
        @else
          ${cable.farName()}
        @endif
      `;}
      <td class="name">${cable.end() == Cable.End.HOST ? across : atSwitch}</td>
      <td class="name">${cable.end() == Cable.End.HOST ? atSwitch : across}</td>
      <td>${Labels.of(finding.kind())}</td>
      <td class="wide">
        ${finding.message()}
        @if(finding.evidence() != null)<div class="facts">${frame.span(finding.evidence().from(), finding.evidence().to())}</div>@endif
      </td>
    </tr>
  @endfor
  </tbody>
</table></div>
