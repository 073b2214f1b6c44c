@import io.bhealth.model.Finding
@import io.bhealth.web.Frame
@import java.util.List
@param Frame frame
@param List<Finding> findings
@for(Finding finding : findings)
  @template.fabric.link(frame = frame, finding = finding)
@endfor
