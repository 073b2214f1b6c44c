@import io.bhealth.model.Labels
@import io.bhealth.report.HostSummary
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
      <td>@template.part.status(word = Labels.of(host.health()))</td>
      <td>${Objects.toString(host.standing().lsfStatus(), "–")}</td>
      <td>${Objects.toString(host.links(), "–")}</td>
      <td>${frame.age(host.sampled())}</td>
      <td class="wide">${String.join("; ", host.notes())}</td>
    </tr>
  @endfor
  </tbody>
</table></div>
