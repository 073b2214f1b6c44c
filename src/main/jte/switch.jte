@import io.bhealth.judge.LinkJudge
@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.report.FabricState
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import java.util.List
@param Frame frame
@param FabricState fabric
@param List<String> caveats
@param Slice<Finding> findings
@param FabricState.Judged judged
@template.layout(frame = frame, title = judged.node().name(), section = "Fabric", content = @`
  <h1>${judged.node().name()} @template.part.status(word = Labels.of(judged.health())) <small>switch ${judged.node().guid()}</small></h1>
  @template.part.caveats(caveats = caveats)
  @template.part.linkFindings(frame = frame, fabric = fabric, findings = findings, whole = judged.node().unmeasured() == 0)
  <h2>Ports <small>${judged.node().isReached() ? judged.node().up() + " up, of" : "the last sweep did not reach the switch;"} ${judged.node().ports().size()} in use</small></h2>
  <div class="scroll"><table class="tight">
    <thead><tr><th class="number">Port</th><th>Link</th><th>Other end</th><th>Findings</th></tr></thead>
    <tbody>
    @for(FabricState.Port port : judged.node().ports())
      <tr>
        <td class="number">${port.number()}</td>
        <td>${LinkJudge.describe(port.link())}</td>
        <td class="name">${port.peer() == null ? "–" : port.peer() + " port " + port.peerPort()}</td>
        <td class="wide">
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
