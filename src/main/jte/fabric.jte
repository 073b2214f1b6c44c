@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.FabricState
@import io.bhealth.report.congestion.RecentCongestion
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@import java.util.Arrays
@import java.util.List
@param Frame frame
@param FabricState fabric
@param List<String> caveats
@param Slice<Finding> findings
@param boolean betweenSwitches
@param Slice<FabricState.Judged> switches
@param RecentCongestion congestion
@template.layout(frame = frame, title = "Fabric", section = "Fabric", content = @`
  <h1>Fabric @if(fabric.sweep() != null)<small>${Words.count(fabric.sweep().adapters(), "adapter")}, ${Words.count(fabric.sweep().row().portCount(), "port")}</small>@endif</h1>
  @template.part.caveats(caveats = caveats)
  @if(fabric.sweep() == null)
    <p class="banner unknown"><strong class="shape">Unknown:</strong> the fabric has not been swept, so only the host end of each cable is seen.
      Run <code>bhealth sweep</code>, or set <code>sweep.interval</code>.</p>
  @else
    @template.part.roots(frame = frame, congestion = congestion)
    @template.part.linkFindings(frame = frame, fabric = fabric, findings = findings, betweenSwitches = betweenSwitches, whole = fabric.isWhole())
    @template.part.table(slice = switches, id = "switches", title = "Switches", columns = "Switch,Health,Ports up,Faults,Congested,Unmeasured,GUID", rows = @`
      @for(FabricState.Judged one : switches.items())
        <tr>
          <td class="name"><a href="${Urls.ofSwitch(one.node().guid())}">${one.node().name()}</a></td>
          <td>@template.part.status(word = Labels.of(one.health()))</td>
          <td>@if(one.node().isReached())${one.node().up()} of ${one.node().ports().size()}@else not reached@endif</td>
          @for(Long count : Arrays.asList(one.faults(), one.congestedIfKnown(), one.node().unmeasured()))
            <td>@if(count == null)<span class="muted">unknown</span>@elseif(count == 0)<span class="muted">–</span>@else<strong>${count}</strong>@endif</td>
          @endfor
          <td class="mono muted">${one.node().guid()}</td>
        </tr>
      @endfor
    `)
  @endif
`)
