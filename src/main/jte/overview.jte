@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.ClusterStatus
@import io.bhealth.report.FabricState
@import io.bhealth.report.HostGroup
@import io.bhealth.report.Overview
@import io.bhealth.report.congestion.RecentCongestion
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@import java.util.Objects
@param Frame frame
@param ClusterStatus status
@param FabricState fabric
@param RecentCongestion congestion
!{Overview overview = status.overview();}
@template.layout(frame = frame, title = "Overview", section = "Overview", content = @`
  <h1>${Objects.toString(overview.cluster(), "Overview")} <small>${Words.count(overview.hostCount(), "host")}</small></h1>
  <p id="stale" class="banner bad" hidden><strong class="shape">Out of date:</strong> the poller does not answer. This is how things stood at ${frame.time(frame.now())}.</p>
  @template.part.service(frame = frame, status = status)
  @template.part.caveats(frame = frame, caveats = overview.caveats())
  @if(!overview.enforcing())
    <p class="banner unknown"><strong>Observe mode:</strong> bhealth records what it would do, and closes no host.</p>
  @endif
  <div class="tiles">
    @for(HostGroup group : HostGroup.values())
      !{int count = overview.in(group).size();}
      <a class="tile ${count == 0 ? "" : Tone.of(group).css()}" href="/hosts?group=${Labels.of(group)}" title="${group.meaning()}">
        <b>${count}</b><span class="${count == 0 ? "" : "shape"}">${group.title()}</span>
      </a>
    @endfor
  </div>
  @template.part.todo(frame = frame, status = status)
  @if(overview.hostCount() == 0)
    <p>No host has sent a record yet. Run <code>bhealth doctor</code> on one to see why.</p>
  @elseif(!overview.in(HostGroup.OK).isEmpty() && overview.in(HostGroup.OK).size() + overview.in(HostGroup.UNWATCHED).size() == overview.hostCount())
    <p class="banner good"><span class="shape">No host shows a fault.</span></p>
  @endif
  @for(HostGroup group : HostGroup.values())
    !{var hosts = overview.in(group);}
    @if(group != HostGroup.OK && group != HostGroup.UNWATCHED && !hosts.isEmpty())
      <h2>${group.title()} <small>${group.meaning()}@if(hosts.size() > Overview.SHOWN) · ${Overview.SHOWN} shown, <a href="/hosts?group=${Labels.of(group)}">see all ${hosts.size()}</a>@endif</small></h2>
      @template.part.hostTable(frame = frame, hosts = hosts.stream().limit(Overview.SHOWN).toList())
    @endif
  @endfor

  @if(overview.lastSweep() == null)
    <h2>Links between switches <small>unknown: the fabric has not been swept</small></h2>
  @else
    <h2>Links between switches <small><a href="/fabric?links=between-switches#findings">${Words.count(overview.linkFaults().size(), "finding")}</a>, swept ${frame.age(overview.lastSweep())}@if(fabric.comparedWith() == null); errors and congestion are unknown until the second sweep@endif · <a href="/fabric">see the fabric</a></small></h2>
    @if(!overview.linkFaults().isEmpty())
      @template.part.linkTable(frame = frame, findings = overview.linkFaults().stream().limit(Overview.SHOWN).toList())
    @endif
    @template.part.roots(frame = frame, congestion = congestion)
  @endif

  <h2>Jobs that met a fault or congestion <small>${overview.jobs().isEmpty() ? "none" : "the latest"} in ${Words.duration(Overview.JOB_WINDOW)} · <a href="/jobs?since=${Overview.JOB_WINDOW.toHours()}h&amp;verdict=degraded,errors,congested">see all</a></small></h2>
  @if(!overview.jobs().isEmpty())
    @template.part.jobTable(frame = frame, jobs = overview.jobs())
  @endif
  <p class="filters">
    <span class="muted">Jobs that ran in the last hour:@if(overview.ranInLastHour().isEmpty()) none@endif</span>
    @for(var verdict : overview.ranInLastHour().entrySet())
      <span><a href="/jobs?since=1h&amp;verdict=${Labels.of(verdict.getKey())}">${verdict.getValue()} @template.part.status(word = Labels.of(verdict.getKey()))</a></span>
    @endfor
  </p>
`)
