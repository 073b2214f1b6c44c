@import io.bhealth.report.ClosedHost
@param ClosedHost closed
@for(ClosedHost.Step step : closed.wayBack())
  <p>${step.text()}</p>
  @for(String command : step.commands())<pre class="command">${command}</pre>@endfor
@endfor
