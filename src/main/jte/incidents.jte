@import io.bhealth.evaluator.IncidentSummary
@import io.bhealth.model.Decision
@import io.bhealth.model.Symptom
@import io.bhealth.model.Words
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@import java.time.Duration
@import java.util.List
@param Frame frame
@param Slice<IncidentSummary> incidents
@param boolean narrowed
@template.layout(frame = frame, title = "Incidents", section = "Incidents", assets = List.of("report.css"), content = @`
  <h1>Incidents <small>the last <a href="/incidents?since=1d">day</a> or <a href="/incidents?since=7d">week</a>, or <a href="/incidents">all</a></small></h1>
  <p>The times that many hosts failed together, latest first.</p>
  @if(incidents.total() == 0)<p>No incident is on record${narrowed ? " for this period" : ""}.</p>@endif
  @for(IncidentSummary incident : incidents.items())
    <section class="card entry" id="incident-${incident.id()}">
      <h2>
        Incident ${incident.id()}: ${incident.what()}, on ${Words.count(incident.hosts().size(), "host")}
        @if(incident.end() == null)<span class="status bad">goes on</span>@endif
      </h2>
      <dl>
        <dt>Began</dt><dd>${frame.time(incident.start())} <span class="muted">${frame.age(incident.start())}</span></dd>
        @if(incident.end() != null)<dt>Lasted</dt><dd>${Words.duration(Duration.between(incident.start(), incident.end()))}</dd>@endif
        @if(!incident.switches().isEmpty())
          <dt>Behind</dt>
          <dd>@for(Symptom.Switch one : incident.switches())<a href="${Urls.ofSwitch(one.guid())}">${one.name()}</a> @endfor</dd>
        @endif
        @template.period.hosts(frame = frame, title = "Hosts", hosts = incident.hosts())
        @template.period.hosts(frame = frame, title = "Not back", hosts = incident.stillOut())
        @template.period.hosts(frame = frame, title = "Were closed", hosts = incident.hostsWith(Decision.Action.CLOSE))
        @template.period.hosts(frame = frame, title = "Left open at the cap", hosts = incident.hostsWith(Decision.Action.HOLD))
      </dl>
    </section>
  @endfor
  @template.part.pager(slice = incidents)
`)
