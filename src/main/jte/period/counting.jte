@import io.bhealth.web.Frame
@param Frame frame
@param String title
@template.layout(frame = frame, title = title, content = @`
  <h1>${title}</h1>
  <p class="banner unknown" role="status">Counting. On a large cluster that takes some seconds; this page will show the result by itself.</p>
`)
