@import io.bhealth.model.Finding
@import io.bhealth.report.FabricState
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@param Frame frame
@param FabricState fabric
@param Slice<Finding> findings
@param boolean whole
@param boolean betweenSwitches = false
<h2 id="findings">Bad or congested links${betweenSwitches ? " between switches" : ""} <small>
  @if(findings.total() > 0)${findings.total()}
  @elseif(fabric.comparedWith() == null)unknown, but none that was seen is down or slow
  @elseif(whole)none found
  @else none in what was measured; the rest is unknown
  @endif
  @if(betweenSwitches)· <a href="/fabric#findings">see hosts' cables too</a>@endif
</small></h2>
<p class="muted">
  As of the sweep of ${frame.time(fabric.sweep().row().time())}, ${frame.age(fabric.sweep().row().time())}.
  @if(fabric.comparedWith() == null)
    It is the first, so it shows the links' states alone: errors and congestion are unknown.
  @else
    Errors are those of the 24 h before it; on a host's cable, those at either end that count against the host now, or keep it closed.
    Congestion is that since ${frame.time(fabric.comparedWith())}. Idle links prove nothing.
  @endif
</p>
@if(!findings.items().isEmpty())
  @template.part.linkTable(frame = frame, findings = findings.items())
@endif
@template.part.pager(slice = findings, anchor = "#findings")
