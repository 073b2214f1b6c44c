@import io.bhealth.web.Tone
@param String sentence
!{String answer = sentence.substring(0, sentence.indexOf(':'));}
<p id="answer" class="banner lead ${Tone.of(answer).css()}"><span class="muted">Was it the network?</span> <strong>${answer}</strong>${sentence.substring(answer.length())}</p>
