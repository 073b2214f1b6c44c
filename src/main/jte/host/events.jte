@import io.bhealth.model.Observation
@import io.bhealth.report.HostSources
@import io.bhealth.report.text.HostWords
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import java.util.Objects
@param Frame frame
@param HostSources sources
@param Slice<Observation> events
@if(events.total() > 0)
  @template.part.table(slice = events, id = "kernel-events", title = HostWords.kernelLog(sources), columns = "Logged,Port,Signal,Event", rows = @`
    @for(Observation event : events.items())
      <tr>
        <td>${frame.time(sources.timeOf(event))}</td>
        <td>${Objects.toString(event.port(), "–")}</td>
        <td>${event.signal()}</td>
        <td class="wide">${event.label()}</td>
      </tr>
    @endfor
  `)
@endif
