@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.period.Change
@import io.bhealth.report.period.Figures
@import io.bhealth.report.period.JobCounts
@import io.bhealth.report.period.Period
@import io.bhealth.report.period.PeriodReport
@import io.bhealth.report.text.PeriodWords
@import io.bhealth.report.text.Style
@import io.bhealth.store.PeriodRows
@import io.bhealth.web.Frame
@import io.bhealth.web.PeriodPage
@import java.time.Instant
@import java.util.List
@param Frame frame
@param PeriodReport report
@param String since = ""
@param String until = ""
@param Instant time = null
@param boolean working = false
!{Period period = report.period();}
!{PeriodPage page = new PeriodPage(report, frame.zone());}
!{Figures.Closures closures = report.figures().closures();}
!{JobCounts jobs = report.figures().jobs();}
@template.layout(frame = frame, title = "Report", section = "Report", needsScript = false, assets = List.of("report.css"), content = @`
<div class="period">
  <h1>Report <small>${frame.span(period.from(), period.to())} (${Words.duration(period.length())})</small></h1>
  @if(!frame.standalone())
    <form class="filters" action="/report">
      <label>From <input name="since" value="${since}" size="11" maxlength="200" placeholder="7d, a date"></label>
      <label>To <input name="until" value="${until}" size="11" maxlength="200" placeholder="now"></label>
      <button>Show</button>
      <span class="muted">The last <a href="/report?since=1d">day</a>, <a href="/report">week</a> or <a href="/report?since=30d">30 days</a></span>
    </form>
    @template.period.age(frame = frame, time = time, working = working)
  @endif
  @template.part.caveats(frame = frame, caveats = PeriodWords.caveats(report, new Style(frame.zone(), false)))
  <div class="tiles">
    @for(PeriodPage.Tile tile : page.tiles())
      <div class="tile"><b>${tile.figure()}</b> ${tile.what()} <small>${tile.change()}</small></div>
    @endfor
  </div>

  @if(closures == null)
    <h2 id="closed">Closures, repairs and cables <small>unknown</small></h2>
  @else
    <h2 id="closed">Closed by bhealth <small>${PeriodWords.downtime(closures.closed())}</small></h2>
    @template.period.downtime(downtime = closures.closed(), chart = page.closed())
    @if(!closures.wouldClose().isEmpty())
      <section class="rehearsed">
        <h2 id="would-close">Would have been closed <small>but stayed open (observe mode): ${PeriodWords.downtime(closures.wouldClose())}</small></h2>
        @template.period.downtime(downtime = closures.wouldClose(), chart = page.wouldClose())
      </section>
    @endif
    @template.period.repairs(frame = frame, repairs = closures.repairs(), period = period)
  @endif

  <h2 id="jobs">Jobs <small>${jobs == null ? PeriodWords.UNKNOWN : PeriodWords.jobs(jobs)}</small></h2>
  @if(jobs != null)
    @if(jobs.all().jobs() > 0)
      <div class="halves faults">
        @template.period.chart(chart = page.faults())
        <div class="scroll"><table>
          <thead><tr><th>Verdict</th><th class="number">Jobs</th><th class="number">Slot-hours</th></tr></thead>
          <tbody>
          @for(PeriodRows.Outcome outcome : JobCounts.RAN)
            <tr>
              <td>@template.part.status(word = Labels.of(outcome))</td>
              <td class="number">${PeriodWords.number(jobs.of(outcome).jobs())}</td>
              <td class="number">${PeriodWords.number(jobs.of(outcome).slotHours())}</td>
            </tr>
          @endfor
          </tbody>
        </table></div>
      </div>
    @endif
    @for(String caveat : PeriodWords.jobCaveats(jobs))<p class="muted">${frame.prose(caveat)}</p>@endfor
  @endif

  @if(closures != null)@template.period.cables(frame = frame, cables = report.cables())@endif

  !{List<Change> changes = PeriodWords.changes(report);}
  <h2 id="change">Change <small>from ${frame.span(report.before().period().from(), period.from())}${changes.isEmpty() ? ": unknown" : ""}</small></h2>
  @if(!changes.isEmpty())
    <div class="scroll"><table>
      <thead><tr><th>Figure</th><th class="number">This period</th><th class="number">Before</th><th class="number">Change</th></tr></thead>
      <tbody>
      @for(Change change : changes)
        <tr>
          <td>${change.measure().words()}</td>
          <td class="number">${PeriodWords.number(change.value())}</td>
          <td class="number">${PeriodWords.number(change.before())}</td>
          <td class="number">${PeriodWords.change(change)}</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  @endif
</div>
`)
