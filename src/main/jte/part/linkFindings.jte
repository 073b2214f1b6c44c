@import io.bhealth.model.Finding
@import io.bhealth.report.FabricState
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@param Frame frame
@param FabricState fabric
@param Slice<Finding> findings
<h2 id="findings">Bad or congested links <small>${findings.total() == 0 ? "none found" : findings.total().toString()}</small></h2>
<p class="muted">
  As of the sweep of ${frame.time(fabric.sweep().row().time())}, ${frame.age(fabric.sweep().row().time())}.
  @if(fabric.comparedWith() == null)
    It is the first, so it shows the links' states alone: errors and congestion are unknown.
  @else
    Errors are those of the 24 h before it; on a host's cable, those that count against the host now.
    Congestion is that since ${frame.time(fabric.comparedWith())}. Idle links prove nothing.
  @endif
</p>
@if(!findings.items().isEmpty())
  @template.part.linkTable(frame = frame, findings = findings.items())
@endif
@template.part.pager(slice = findings, anchor = "#findings")
