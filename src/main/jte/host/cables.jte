@import io.bhealth.model.Observation
@import io.bhealth.model.PortStatus
@import io.bhealth.report.HostReport
@import io.bhealth.report.text.HostWords
@import io.bhealth.web.Frame
@import java.util.Objects
@param Frame frame
@param HostReport report
!{var sources = report.sources(); var ports = report.ports().stream().filter(port -> port.traits().cable() != null || !sources.readingsOf(port.name()).isEmpty()).toList();}
@if(!ports.isEmpty())
  <h2 id="cables">Cables and their readings</h2>
  <div class="scroll"><table class="tight readings">
    <thead><tr><th>Port</th><th>Cable</th>@for(String signal : sources.signals())<th>${signal.replace('_', ' ')}</th>@endfor</tr></thead>
    <tbody>
    @for(PortStatus port : ports)
      <tr>
        <td>${port.name().toString()}</td>
        <td class="name">${Objects.toString(port.traits().cable(), "unknown")}</td>
        @for(String signal : sources.signals())
          <td>
            @for(Observation one : sources.readingsOf(port.name()).stream().filter(reading -> reading.signal().equals(signal)).toList())
              ${HostWords.value(one)}<small>${frame.age(sources.timeOf(one))}</small><small>${HostWords.window(one)}</small>
            @else
              <span class="muted">unknown</span>
            @endfor
          </td>
        @endfor
      </tr>
    @endfor
    </tbody>
  </table></div>
@endif
