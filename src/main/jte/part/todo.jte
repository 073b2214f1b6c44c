@import io.bhealth.report.ClusterStatus
@import io.bhealth.report.HostRanges
@import io.bhealth.report.text.IncidentText
@import io.bhealth.web.Frame
@param Frame frame
@param ClusterStatus status
<p class="filters">
  <a href="/incidents">Incidents</a> <a href="/suspects">Suspects</a> <a href="/congestion">Congestion</a> <a href="/report">The last week</a>
</p>
@for(var incident : status.incidents())
  <p class="banner bad"><strong class="shape"><a href="/incidents#incident-${incident.id()}">Incident ${incident.id()}</a></strong> since ${frame.time(incident.start())}:
    ${frame.prose(IncidentText.what(incident))}; ${incident.stillOut().size()} of ${incident.hosts().size()} hosts still out.</p>
@endfor
!{var todo = status.todo();}
@if(!todo.isEmpty())
  <h2>Waiting for a person</h2>
  <ul id="todo" class="card">
    @for(ClusterStatus.Todo one : todo)
      <li>${frame.prose((one.hosts().isEmpty() ? "" : HostRanges.of(one.hosts()) + ": ") + one.text())}</li>
    @endfor
  </ul>
@endif
