@import io.bhealth.web.Tone
@import io.bhealth.web.Frame
@param Frame frame
@param String sentence
!{String answer = sentence.substring(0, sentence.indexOf(':'));}
<p id="answer" class="banner lead ${Tone.of(answer).css()}"><span class="muted">Was it the network?</span> <strong>${answer}</strong>${frame.prose(sentence.substring(answer.length()))}</p>
