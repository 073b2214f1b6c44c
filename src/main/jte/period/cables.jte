@import io.bhealth.model.fabric.SwitchPort
@import io.bhealth.report.period.BadCable
@import io.bhealth.report.text.PeriodWords
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param List<BadCable> cables
<h2 id="cables">Worst cables <small>${cables.isEmpty() ? "none had a fault on record" : "hosts' first, then those between switches"}</small></h2>
@if(!cables.isEmpty())
  <div class="scroll"><table class="cables">
    <thead><tr><th>Cable</th><th>Serial</th><th class="number">Host-hours closed</th><th class="number">Jobs</th><th>Worst fault</th></tr></thead>
    <tbody>
    @for(BadCable cable : cables)
      !{SwitchPort other = cable.otherEnd();}
      <tr>
        <td>
          @template.part.link(frame = frame, url = cable.host() == null ? Urls.ofSwitch(cable.near().guid()) : Urls.host(cable.host()), text = cable.oneEnd())
          @if(other == null)<span class="muted">to an unknown port</span>
          @else to @template.part.link(frame = frame, url = Urls.ofSwitch(other.guid()), text = other.toString())@endif
        </td>
        <td data-label="Serial">@if(cable.serial() == null)<span class="muted">unknown</span>@else<span class="mono">${cable.serial()}</span>@endif</td>
        <td class="number" data-label="Host-hours closed">${cable.host() == null ? "-" : PeriodWords.number(cable.closed().hostHours())}</td>
        <td class="number" data-label="Jobs">${cable.jobs()}</td>
        <td>${cable.worst().summaryWithLoad()}</td>
      </tr>
    @endfor
    </tbody>
  </table></div>
@endif
