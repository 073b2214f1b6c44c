@import io.bhealth.report.HostRanges
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param String title
@param List<String> hosts
!{int shown = 64;}
@if(!hosts.isEmpty())
  <dt>${title}</dt>
  <dd>
    @for(String host : hosts.stream().limit(shown).toList())<a href="${Urls.host(host)}">${host}</a> @endfor
    @if(hosts.size() > shown)<span class="muted">and ${hosts.size() - shown} more: ${frame.prose(HostRanges.of(hosts.subList(shown, hosts.size())))}</span>@endif
  </dd>
@endif
