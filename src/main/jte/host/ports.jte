@import io.bhealth.judge.LinkJudge
@import io.bhealth.model.PortStatus
@import io.bhealth.report.HostReport
@import io.bhealth.report.text.HostWords
@import io.bhealth.web.Urls
@param HostReport report
@if(!report.ports().isEmpty())
  <h2>Ports</h2>
  <div class="scroll"><table class="tight">
    <thead><tr><th>Port</th><th>Link</th><th>Expected</th><th>Cabled to</th><th>GUID</th><th>PCI</th></tr></thead>
    <tbody>
    @for(PortStatus port : report.ports())
      <tr>
        <td>${port.name().toString()}</td>
        <td>${LinkJudge.describe(port.link())}</td>
        <td>${HostWords.expected(port.expected())}</td>
        <td class="name">
          @for(var plug : report.cabling().plugs().stream().filter(one -> port.name().equals(one.port())).toList())
            <a href="${Urls.ofSwitch(plug.switchPort().guid())}">${plug.switchPort().toString()}</a>
          @else
            <span class="muted">unknown</span>
          @endfor
        </td>
        <td class="mono">${port.guid()}</td>
        <td class="mono">${port.pciAddress()}</td>
      </tr>
    @endfor
    </tbody>
  </table></div>
@endif
@for(var plug : report.cabling().plugs())
  @if(plug.port() == null)
    <p>By its description, an adapter of this host is cabled to <a href="${Urls.ofSwitch(plug.switchPort().guid())}">${plug.switchPort().toString()}</a>.</p>
  @endif
@endfor
