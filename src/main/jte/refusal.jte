@import io.bhealth.web.Frame
@param Frame frame
@param Integer status
@param String reason
!{String title = status == 404 ? "Not found" : "Not answered";}
@template.layout(frame = frame, title = title, content = @`
  <h1>${title}</h1>
  <p>${frame.prose(reason)}</p>
`)
