@import io.bhealth.web.Tone
@param String word
<span class="status ${Tone.of(word).css()}">${word}</span>
