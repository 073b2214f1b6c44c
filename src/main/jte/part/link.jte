@import io.bhealth.web.Frame
@param Frame frame
@param String url
@param String text
@if(frame.standalone())${text}@else<a href="${url}">${text}</a>@endif
