@import io.bhealth.judge.suspects.Sign
@import io.bhealth.judge.suspects.Subject
@import io.bhealth.model.HostNote
@import io.bhealth.model.Labels
@import io.bhealth.model.fabric.Cable
@import io.bhealth.report.Notes
@import io.bhealth.report.SuspectReport
@import io.bhealth.report.text.HostWords
@import io.bhealth.report.text.PeriodWords
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@import java.time.Instant
@import java.util.List
@param Frame frame
@param Slice<SuspectReport> suspects
@param Notes notes
@param List<String> caveats
@param Instant from
@param Instant to
@param Instant time
@param boolean working
@template.layout(frame = frame, title = "Suspects", section = "Suspects", assets = List.of("report.css"), content = @`
  <h1>Suspects <small>the last <a href="/suspects?since=14d">14</a>, <a href="/suspects">30</a> or <a href="/suspects?since=90d">90 days</a></small></h1>
  <p>Hosts and cables that keep turning up, from ${frame.span(from, to)}. This is advice: it closes nothing.</p>
  @template.period.age(frame = frame, time = time, working = working)
  @template.part.caveats(frame = frame, caveats = caveats)
  @if(suspects.total() == 0)<p>No suspect was found.</p>@endif
  @for(SuspectReport report : suspects.items())
    !{Subject subject = report.suspect().subject();}
    <section class="card entry">
      <h2>
        ${report.rank()}.
        @if(subject instanceof Subject.Wire wire)
          !{Cable cable = wire.cable();}
          <a href="${Urls.ofSwitch(cable.switchPort().guid())}">${cable.switchPort().toString()}</a> to
          @if(cable.farSwitch() == null)${cable.farName()}@else<a href="${Urls.ofSwitch(cable.farSwitch().guid())}">${cable.farSwitch().toString()}</a>@endif
        @else
          <a href="${Urls.host(subject.name())}">${subject.name()}</a>
        @endif
        <small>last seen ${report.suspect().lastSeen().toString()}</small>
      </h2>
      <dl class="signs">
        @for(Sign sign : report.suspect().signs())<dt>${Labels.of(sign.kind())}</dt><dd>${frame.prose(sign.words())}</dd>@endfor
        <dt>jobs</dt><dd>${report.jobs() == 0 && report.slotHours() == null ? PeriodWords.UNKNOWN : PeriodWords.number(report.jobs()) + (subject instanceof Subject.Wire ? " may have crossed it" : " ran there on those days")}</dd>
        <dt>slot-hours</dt><dd>${PeriodWords.number(report.slotHours())}</dd>
        @for(HostNote note : notes.on(subject))<dt>noted</dt><dd><bdi class="remark">${HostWords.remark(note, frame::time)}</bdi></dd>@endfor
      </dl>
    </section>
  @endfor
  @template.part.pager(slice = suspects)
`)
