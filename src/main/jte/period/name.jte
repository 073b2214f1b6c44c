@import io.bhealth.web.Frame
@param Frame frame
@param String href
@param String text
@if(frame.standalone())${text}@else<a href="${href}">${text}</a>@endif