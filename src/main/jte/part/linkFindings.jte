@import io.bhealth.model.HostNote
@import io.bhealth.model.Words
@import io.bhealth.report.BadLink
@import io.bhealth.report.FabricState
@import io.bhealth.report.text.BadLinkWords
@import io.bhealth.report.text.HostWords
@import io.bhealth.report.text.Style
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@param Frame frame
@param FabricState fabric
@param Slice<BadLink> links
@param boolean whole
@param boolean betweenSwitches = false
!{int mostJobs = 8; int mostHosts = 100;}
<h2 id="findings">Bad or congested links${betweenSwitches ? " between switches" : ""} <small>
  @if(links.total() > 0)${Words.count(links.total(), "finding")}
  @elseif(fabric.comparedWith() == null)unknown, but none that was seen is down or slow
  @elseif(whole)none found
  @else none in what was measured; the rest is unknown
  @endif
  @if(betweenSwitches)· <a href="/fabric#findings">see hosts' cables too</a>@endif
</small></h2>
@for(BadLink link : links.items())
  @template.fabric.link(frame = frame, finding = link.finding(), since = link.since(), more = @`
    @for(HostNote note : link.notes())<p><span class="muted">Noted:</span> <bdi class="remark">${HostWords.remark(note, frame::time)}</bdi></p>@endfor
    <p class="jobs"><span class="muted">Jobs that met it:</span>
      @for(JobSummary job : link.jobs().stream().limit(mostJobs).toList())
        <a href="${Urls.job(job.id())}">${job.id().toString()}</a>
      @endfor
      ${frame.prose(BadLinkWords.otherJobs(link, mostJobs))}
    </p>
    @if(link.cable().isBetweenSwitches() && !link.hosts().isEmpty())
      <details>
        <summary>${Words.count(link.hosts().size(), "host")} behind it</summary>
        <div class="names">
          @for(String host : link.hosts().stream().limit(mostHosts).toList())
            <a href="${Urls.host(host)}">${host}</a>
          @endfor
          @if(link.hosts().size() > mostHosts)<a href="${Urls.ticket(link.cable().switchPort())}">and ${link.hosts().size() - mostHosts} more</a>@endif
        </div>
      </details>
    @endif
  `)
@endfor
@template.part.pager(slice = links, anchor = "#findings")
<p class="muted">${frame.prose(BadLinkWords.basis(fabric, new Style(frame.zone(), false), frame.now()))}</p>
