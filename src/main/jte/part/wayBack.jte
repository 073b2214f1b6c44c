@import io.bhealth.report.ClosedHost
@import io.bhealth.web.Frame
@import java.util.List
@param Frame frame
@param List<ClosedHost.Step> steps
@for(ClosedHost.Step step : steps)
  <p>${frame.prose(step.text())}</p>
  @for(String command : step.commands())<pre class="command">${command}</pre>@endfor
@endfor
