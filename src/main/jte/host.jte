@import io.bhealth.model.Decision
@import io.bhealth.model.Finding
@import io.bhealth.model.HostChange
@import io.bhealth.model.Labels
@import io.bhealth.model.LinkChange
@import io.bhealth.model.Observation
@import io.bhealth.model.Rise
@import io.bhealth.model.verify.Attempt
@import io.bhealth.report.Advice
@import io.bhealth.report.Cabling
@import io.bhealth.report.HostReport
@import io.bhealth.report.text.HostWords
@import io.bhealth.store.JobSummaries
@import io.bhealth.web.Chart
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import java.util.List
@import java.util.Objects
@param Frame frame
@param HostReport report
@param Slice<Decision> decisions
@param Slice<Attempt> attempts
@param Slice<JobSummaries.Touch> jobs
@param Slice<Rise> rises
@param Slice<Cabling.SwitchRise> switchRises
@param Slice<LinkChange> changes
@param Slice<HostChange> hostChanges
@param Slice<Observation> events
@param List<Chart> charts
@param io.bhealth.config.TimeRange range
!{var host = report.summary(); var closed = report.closed(); var exemption = host.standing().exemption();}
@template.layout(frame = frame, title = host.name(), section = "Hosts", content = @`
  <h1>${host.name()} <small><a href="${Urls.jobsOn(host.name())}">all its jobs</a> · <a href="${Urls.ticket(host.name())}">ticket</a></small></h1>
  <p class="banner lead ${Tone.of(Labels.of(host.health())).css()}"><span class="shape">${frame.linked(HostWords.headline(host))}</span></p>
  @template.part.caveats(frame = frame, caveats = report.caveats())
  <dl>
    <dt>LSF</dt><dd>${Objects.toString(host.standing().lsfStatus(), "no status is known")}</dd>
    @if(closed != null)
      <dt>Closed for</dt><dd>${frame.prose(closed.reason())}</dd>
      @if(closed.since() != null)<dt>Since</dt><dd>${frame.time(closed.since())}, ${frame.age(closed.since())}</dd>@endif
      <dt>Still running</dt><dd>@for(var job : closed.running())<a href="${Urls.job(job.id())}">${HostWords.running(job)}</a> @else no job that bhealth knows of@endfor</dd>
    @endif
    @for(var note : host.remarks())<dt>Noted</dt><dd class="remark">${HostWords.remark(note, frame::time)}</dd>@endfor
    @if(report.repairs().obstacle() != null)<dt>Stays closed</dt><dd>${frame.prose(report.repairs().obstacle())}</dd>@endif
    @if(exemption != null)<dt>Exempt</dt><dd>until ${frame.time(exemption.until())}, by ${exemption.author()}: ${exemption.reason()}</dd>@endif
    <dt>Sampled</dt><dd>${frame.age(host.sampled())}@if(host.sampled() != null), at ${frame.time(host.sampled())}@endif</dd>
    @if(report.cabling().lastSweep() != null && (host.sampled() != null || !report.cabling().plugs().isEmpty()))<dt>Seen</dt><dd>${frame.prose(HostWords.seen(report, frame::time))}</dd>@endif
  </dl>
  @for(Finding finding : host.findings())
    @template.part.finding(frame = frame, finding = finding)
  @endfor
  @for(Finding finding : host.spentFaults())
    @template.part.finding(frame = frame, finding = finding, remarks = List.of(HostWords.SPENT))
  @endfor
  @for(Finding finding : report.pastCause())
    @template.part.finding(frame = frame, finding = finding, remarks = List.of(HostWords.PAST))
  @endfor
  @for(var known : report.sources().knownCables())
    <p class="banner warn"><span class="shape">${known.port().toString()}: ${frame.prose(known.inWords())}</span></p>
  @endfor
  @for(Advice advice : report.advice())
    <p><strong>Next:</strong> ${frame.prose(advice.text())}</p>
  @endfor
  @if(closed != null)
    <h2 id="way-back">The way back</h2>
    @template.part.wayBack(frame = frame, steps = closed.wayBack())
  @endif
  @template.host.ports(report = report)
  @template.host.cables(frame = frame, report = report)
  @template.host.charts(charts = charts)

  <p class="filters history">
    <span class="muted">History since ${frame.time(report.since())}@if(range.until() != null), up to ${frame.time(range.until())}@endif, latest first. Show</span>
    @for(int days : List.of(1, 7, 30, 365))<a href="${Urls.host(host.name())}?since=${days}d">${days} d</a>@endfor
  </p>
  @template.host.actions(frame = frame, decisions = decisions, attempts = attempts)
  @template.host.history(frame = frame, jobs = jobs, rises = rises, changes = changes, hostChanges = hostChanges, switchRises = switchRises, cabling = report.cabling())
  @template.host.events(frame = frame, sources = report.sources(), events = events)
`)
