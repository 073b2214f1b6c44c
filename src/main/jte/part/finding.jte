@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param Finding finding
@param List<String> remarks = java.util.List.of()
!{String severity = Labels.of(finding.severity());}
<div class="finding ${Tone.of(severity).css()}">
  <p>
    @template.part.status(word = severity)
    <strong>
      @if(finding.host() == null)
        ${frame.prose(finding.place())}
      @else
        @template.part.link(frame = frame, url = Urls.host(finding.host()), text = finding.place())
      @endif
    </strong>
    <span class="tag">${Labels.of(finding.kind())}</span>
  </p>
  <p>${frame.prose(finding.message())}</p>
  <p class="facts">
    @if(finding.evidence() != null)<span>${frame.span(finding.evidence().from(), finding.evidence().to())}</span>@endif
    @if(finding.port() != null && finding.port().guid() != null)<span>GUID ${finding.port().guid()}</span>@endif
    @if(finding.port() != null && finding.port().pciAddress() != null)<span>PCI ${finding.port().pciAddress()}</span>@endif
  </p>
  @if(!remarks.isEmpty())<p class="muted">${String.join(" ", remarks)}</p>@endif
</div>
