@import io.bhealth.web.Frame
@import java.time.Instant
@param Frame frame
@param Instant time
@param boolean working
<p class="muted" id="age">Counted ${frame.age(time)}.@if(working) A new count is under way, and this page will show it by itself.@endif</p>
