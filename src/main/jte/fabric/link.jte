@import gg.jte.Content
@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.report.text.BadLinkWords
@import io.bhealth.report.text.Style
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import java.time.Instant
@param Frame frame
@param Finding finding
@param Instant since = null
@param Content more = null
!{var cable = finding.cable(); String severity = Labels.of(finding.severity());}
!{Content atSwitch = @`<a href="${Urls.ofSwitch(cable.switchPort().guid())}">${cable.switchPort().toString()}</a>`;}
<div class="finding ${Tone.of(severity).css()}">
  <p>
    @template.part.status(word = severity)
    <strong>
      @if(cable.isBetweenSwitches())
        ${atSwitch} to <a href="${Urls.ofSwitch(cable.farSwitch().guid())}">${cable.farSwitch().toString()}</a>
      @elseif(finding.host() != null)
        <a href="${Urls.host(finding.host())}">${BadLinkWords.adapter(finding)}</a> to ${atSwitch}
      @else
        ${BadLinkWords.adapter(finding)} to ${atSwitch}
      @endif
    </strong>
    <span class="tag nowrap">${Labels.of(finding.kind())}</span>
  </p>
  <p>${frame.prose(finding.message())}</p>
  <p class="facts">
    <span>${frame.prose(BadLinkWords.seen(finding, since, new Style(frame.zone(), false)))}</span>
    @if(finding.host() != null)
      <a href="${Urls.jobsOn(finding.host())}">All jobs on the host</a>
    @elseif(cable.isBetweenSwitches())
      <a href="${Urls.ticket(cable.switchPort())}#running">Jobs that cross it now</a>
    @endif
    @if(finding.kind().needsRepair())
      <a href="${finding.host() == null ? Urls.ticket(cable.switchPort()) : Urls.ticket(finding.host())}">Repair ticket</a>
    @endif
  </p>
  @if(more != null)${more}@endif
</div>
