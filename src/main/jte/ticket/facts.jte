@import io.bhealth.report.text.TicketWords
@import io.bhealth.report.ticket.Ticket
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@param Frame frame
@param String title
@param List<TicketWords.Fact> facts
@param Ticket.End end = null
!{String url = end instanceof Ticket.OnHost host ? Urls.host(host.host()) : end instanceof Ticket.OnSwitch at ? Urls.ofSwitch(at.port().guid()) : null;}
<section class="card">
  <h3>${title}</h3>
  <dl>
    @for(TicketWords.Fact fact : facts)
      <dt>${fact.label()}</dt>
      <dd>
        @if(fact.value() == null)
          <span class="muted">unknown</span>
        @elseif(url != null && fact == facts.get(0))
          <strong>@template.part.link(frame = frame, url = url, text = fact.value())</strong>
        @else
          <strong>${fact.value()}</strong>
        @endif
        @if(fact.hint() != null)<small>${frame.prose(fact.hint())}</small>@endif
      </dd>
    @endfor
  </dl>
</section>
