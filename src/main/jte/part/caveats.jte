@import java.util.List
@import io.bhealth.web.Frame
@param Frame frame
@param List<String> caveats
@for(String caveat : caveats)
  <p class="banner warn"><strong class="shape">Note:</strong> ${frame.prose(caveat)}</p>
@endfor
