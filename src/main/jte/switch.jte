@import io.bhealth.judge.LinkJudge
@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.report.BadLink
@import io.bhealth.report.FabricReport
@import io.bhealth.report.FabricState
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param FabricReport report
@param Slice<BadLink> links
@param FabricState.Judged judged
@template.layout(frame = frame, title = judged.node().name(), section = "Fabric", assets = List.of("fabric.css"), content = @`
  <h1>${judged.node().name()} @template.part.status(word = Labels.of(judged.health())) <small>switch ${judged.node().guid()}</small></h1>
  @template.part.caveats(frame = frame, caveats = report.caveats())
  @template.part.linkFindings(frame = frame, fabric = report.state(), links = links, whole = judged.node().unmeasured() == 0)
  <h2>Ports <small>${judged.node().isReached() ? judged.node().up() + " up, of" : "the last sweep did not reach the switch;"} ${judged.node().ports().size()} in use</small></h2>
  <div class="scroll"><table class="ports">
    <thead><tr><th class="number">Port</th><th>Link</th><th>Other end</th><th>Findings</th></tr></thead>
    <tbody>
    @for(FabricState.Port port : judged.node().ports())
      <tr>
        <td class="number">${port.number()}</td>
        <td>${LinkJudge.describe(port.link())}</td>
        <td>
          !{String peer = port.peer() == null ? "–" : port.peer() + " port " + port.peerPort();}
          @if(port.peerSwitch() != null)
            <a href="${Urls.ofSwitch(port.peerSwitch())}">${peer}</a>
          @elseif(port.host() != null)
            <a href="${Urls.host(port.host())}">${peer.startsWith(port.host() + " ") ? peer : port.host() + " (" + peer + ")"}</a>
          @else
            ${peer}
          @endif
        </td>
        <td>
          @for(Finding finding : judged.on(port))
            @template.part.status(word = Labels.of(finding.severity())) ${Labels.of(finding.kind())}
          @endfor
          @if(port.unmeasured())@template.part.status(word = "unmeasured")@endif
        </td>
      </tr>
    @endfor
    </tbody>
  </table></div>
`)
