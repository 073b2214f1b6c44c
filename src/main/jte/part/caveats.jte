@import java.util.List
@param List<String> caveats
@for(String caveat : caveats)
  <p class="banner warn"><strong class="shape">Note:</strong> ${caveat}</p>
@endfor
