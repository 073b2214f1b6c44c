@import io.bhealth.model.Finding
@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.Advice
@import io.bhealth.report.HostRanges
@import io.bhealth.report.text.HostWords
@import io.bhealth.report.text.Style
@import io.bhealth.report.text.TicketWords
@import io.bhealth.report.ticket.PastFault
@import io.bhealth.report.ticket.Ticket
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param Ticket ticket
!{String[] answer = TicketWords.headline(ticket, new Style(frame.zone(), false)).split(":", 2);}
@template.layout(frame = frame, title = "Repair ticket: " + ticket.subject(), section = ticket.host() == null ? "Fabric" : "Hosts", assets = List.of("ticket.css"), content = @`
  <h1>Repair ticket: ${ticket.subject()}</h1>
  <p class="banner lead ${Tone.of(answer[0]).css()}"><strong class="shape">${answer[0]}:</strong>${frame.prose(answer[1])}</p>
  @template.part.caveats(frame = frame, caveats = ticket.caveats())
  <dl>
    @if(!ticket.advice().isEmpty())
      <dt>Next</dt><dd>@for(Advice advice : ticket.advice())<div class="advice">${frame.prose(advice.text())}</div>@endfor</dd>
    @endif
    <dt>Mind</dt><dd>${frame.prose(TicketWords.care(ticket))}</dd>
    <dt id="running">Running</dt>
    <dd class="list">
      @for(JobSummary job : ticket.running())
        <span>@template.part.link(frame = frame, url = Urls.job(job.id()), text = HostWords.running(job))</span>
      @endfor
      ${frame.prose(TicketWords.otherJobs(ticket))}
    </dd>
    @if(ticket.host() == null && !ticket.hosts().isEmpty())
      <dt>Behind it</dt>
      <dd>
        ${frame.prose(HostRanges.of(ticket.hosts()))}
        @if(!frame.standalone())
          <details>
            <summary>${Words.count(ticket.hosts().size(), "host")}</summary>
            <div class="names">@for(String host : ticket.hosts())<a href="${Urls.host(host)}">${host}</a>@endfor</div>
          </details>
        @endif
      </dd>
    @endif
  </dl>
  @for(Ticket.Connection cable : ticket.cables())
    <h2>Cable from ${frame.prose(TicketWords.title(cable))}</h2>
    <div class="ends">
      @template.ticket.facts(frame = frame, title = "One end", facts = TicketWords.of(cable.near()), end = cable.near())
      @template.ticket.facts(frame = frame, title = "The cable", facts = TicketWords.of(cable))
      @template.ticket.facts(frame = frame, title = "The other end", facts = TicketWords.of(cable.far()), end = cable.far())
    </div>
  @endfor
  <h2 id="evidence">Evidence @if(ticket.evidence().isEmpty())<small>${TicketWords.NO_EVIDENCE}</small>@endif</h2>
  @for(Finding finding : ticket.evidence())
    @template.part.finding(frame = frame, finding = finding)
  @endfor
  @if(!ticket.past().isEmpty())<h2 id="past">Past faults</h2>@endif
  @for(PastFault fault : ticket.past())
    <div class="finding ${Tone.of(fault.isOver() ? "ok" : "warn").css()}">
      <p><strong>${frame.prose(fault.finding().place())}</strong> <span class="tag">${Labels.of(fault.finding().kind())}</span></p>
      <p>${frame.prose(fault.finding().message())}</p>
      <p>${frame.prose(TicketWords.of(fault, new Style(frame.zone(), false)))}</p>
    </div>
  @endfor
  <h2 id="tried">What was tried <small>${ticket.tried().isEmpty() ? TicketWords.NOTHING_TRIED : TicketWords.earlier(ticket)}</small></h2>
  @if(!ticket.tried().isEmpty())
    <dl class="card tried">
      @for(Ticket.Event event : TicketWords.latest(ticket))
        <dt>${frame.time(event.time())}</dt><dd><bdi>${TicketWords.of(event)}</bdi></dd>
      @endfor
    </dl>
  @endif
  <h2 id="proof">To prove the repair</h2>
  <div class="card proof">
    @template.part.wayBack(frame = frame, steps = ticket.proof())
  </div>
`)
