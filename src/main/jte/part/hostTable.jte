@import io.bhealth.model.Labels
@import io.bhealth.report.HostGroup
@import io.bhealth.report.HostSummary
@import io.bhealth.report.text.HostWords
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@import java.util.Objects
@param Frame frame
@param List<HostSummary> hosts
<div class="scroll"><table class="tight hosts">
  <thead><tr><th>Host</th><th>Health</th><th>LSF</th><th>Links</th><th>Sampled</th><th>Notes</th></tr></thead>
  <tbody>
  @for(HostSummary host : hosts)
    <tr>
      <td><a href="${Urls.host(host.name())}">${host.name()}</a></td>
      <td>@if(host.health() == HostSummary.Health.OK && HostGroup.of(host) != HostGroup.OK)<span class="muted">no fault</span>@else@template.part.status(word = Labels.of(host.health()))@endif</td>
      <td>${Objects.toString(host.standing().lsfStatus(), "–")}</td>
      <td>${Objects.toString(host.links(), "–")}</td>
      <td>${frame.age(host.sampled())}</td>
      <td class="wide">${frame.linked(String.join("; ", host.notes()))}
          @if(host.standing().since() != null)<div class="muted">Closed ${frame.age(host.standing().since())}@if(HostWords.way(host) != null); opens ${HostWords.way(host)}@endif</div>@endif
          @for(String note : HostWords.latestRemark(host, frame.now()).stream().toList())<div class="remark">${note}</div>@endfor
        </td>
    </tr>
  @endfor
  </tbody>
</table></div>
