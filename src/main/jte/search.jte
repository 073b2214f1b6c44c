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
  @if(matches.count() == 0)
    <p>Nothing is known by that name. Give a job id such as 4711 or 4800[3], part of a host's name, or a user's whole name.</p>
  @endif
  @if(matches.job() != null)
    <h2>Job</h2>
    <p><a href="${Urls.job(matches.job())}">Job ${matches.job().toString()}</a></p>
  @endif
  @if(matches.user() != null)
    <h2>User</h2>
    <p><a href="${Urls.jobsOf(matches.user())}">Jobs of ${matches.user()}</a></p>
  @endif
  @if(hosts.total() > 0)
    <h2>Hosts <small>${hosts.total()}</small></h2>
    <div class="card names">
      @for(String host : hosts.items())<a href="${Urls.host(host)}">${host}</a>@endfor
    </div>
    @template.part.pager(slice = hosts)
  @endif
`)
