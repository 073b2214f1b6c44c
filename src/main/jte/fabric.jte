@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.BadLink
@import io.bhealth.report.FabricReport
@import io.bhealth.report.FabricState
@import io.bhealth.report.congestion.RecentCongestion
@import io.bhealth.report.text.BadLinkWords
@import io.bhealth.web.FabricDrawing
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import java.util.Arrays
@import java.util.List
@param Frame frame
@param FabricReport report
@param Slice<BadLink> links
@param boolean betweenSwitches
@param Slice<FabricState.Judged> switches
@param RecentCongestion congestion
!{FabricState fabric = report.state(); String[] answer = BadLinkWords.headline(report).split(":", 2);}
@template.layout(frame = frame, title = "Fabric", section = "Fabric", assets = List.of("fabric.css"), content = @`
  <h1>Fabric @if(fabric.sweep() != null)<small>${Words.count(fabric.sweep().adapters(), "adapter")}, ${Words.count(fabric.sweep().row().portCount(), "port")}</small>@endif</h1>
  @template.part.caveats(frame = frame, caveats = report.caveats())
  @if(fabric.sweep() == null)
    <p class="banner unknown"><strong class="shape">Unknown:</strong> ${frame.prose(BadLinkWords.UNSWEPT)}
      Run <code>bhealth sweep</code>, or set <code>sweep.interval</code>.</p>
  @else
    <p class="banner lead ${Tone.of(answer[0]).css()}"><strong class="shape">${answer[0]}:</strong>${answer[1]}</p>
    <div class="fabric">
      <section>
        <h2 id="drawing">Switches by tier</h2>
        <figure class="card">
          @template.fabric.drawing(drawing = new FabricDrawing(report, 1120), size = "wide")
          @template.fabric.drawing(drawing = new FabricDrawing(report, 384), size = "narrow")
          <figcaption>
            <span class="bad shape">failing</span> · <span class="warn shape">warning</span> · <span class="unknown shape">not measured</span> · <span class="good shape">no fault</span>
            <span class="muted">A solid coloured line is a failing link between switches, and a dashed one has a warning.</span>
          </figcaption>
        </figure>
      </section>
      <section class="links">
        @template.part.linkFindings(frame = frame, fabric = fabric, links = links, betweenSwitches = betweenSwitches, whole = fabric.isWhole())
      </section>
    </div>
    @template.part.roots(frame = frame, congestion = congestion)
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
