@import io.bhealth.report.Matches
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@param Frame frame
@param String query
@param Matches matches
@param Slice<String> hosts
@template.layout(frame = frame, title = "Search", query = query, content = @`
  <h1>Search <small>${query}</small></h1>
  @if(matches.unknownJob() != null)
    <p>Nothing is known of job ${matches.unknownJob().toString()}: no host has sent a record of it, or it is no longer kept.@if(matches.count() > 0) These have it in their names:@endif</p>
  @elseif(matches.count() == 0)
    <p>Nothing is known by that name. Give a job id such as 4711 or 4800[3], part of the name of a host or a switch, a GUID, or a user's whole name.</p>
  @endif
  @if(matches.job() != null)
    <h2>Job</h2>
    <p><a href="${Urls.job(matches.job())}">Job ${matches.job().toString()}</a></p>
  @endif
  @if(matches.user() != null)
    <h2>User</h2>
    <p><a href="${Urls.jobsOf(matches.user())}">Jobs of ${matches.user()}</a></p>
  @endif
  @if(!matches.switches().isEmpty())
    <h2>Switches <small>${matches.switches().size()}</small></h2>
    <div class="card names">
      @for(Matches.Switch one : matches.switches())<a href="${Urls.ofSwitch(one.guid())}" title="${one.guid()}">${one.name()}</a>@endfor
    </div>
  @endif
  @if(hosts.total() > 0)
    <h2>Hosts <small>${hosts.total()}</small></h2>
    <div class="card names">
      @for(String host : hosts.items())<a href="${Urls.host(host)}">${host}</a>@endfor
    </div>
    @template.part.pager(slice = hosts)
  @endif
`)
