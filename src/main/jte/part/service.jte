@import io.bhealth.report.ClusterStatus
@import io.bhealth.report.text.StatusText
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@param Frame frame
@param ClusterStatus status
<p class="facts service">
  @for(StatusText.Part part : StatusText.parts(status))
    <span class="${Tone.of(part.tone()).css()}"><strong class="shape">${part.name()}</strong> ${frame.prose(part.text())}</span>
  @endfor
</p>
