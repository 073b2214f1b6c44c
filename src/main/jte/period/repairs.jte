@import io.bhealth.closing.ClosureSpan
@import io.bhealth.model.Words
@import io.bhealth.report.period.Period
@import io.bhealth.report.period.RepairTimes
@import io.bhealth.report.text.PeriodWords
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@param Frame frame
@param RepairTimes repairs
@param Period period
!{int shown = 20;}
<h2 id="repairs">Time to repair <small>from closing to opening; ${Words.count(repairs.all().count(), "repair")}</small></h2>
<div class="halves">
  @if(repairs.all().count() > 0)
    <div class="scroll"><table>
      <thead><tr><th>Opened</th><th class="number">Count</th><th class="number">Median</th><th class="number">90%</th><th class="number">Longest</th></tr></thead>
      <tbody>
      @for(var way : repairs.ways().entrySet())
        <tr><td class="nowrap">${PeriodWords.ending(way.getKey())}</td>@template.period.times(times = way.getValue())</tr>
      @endfor
      <tr class="total"><td>all</td>@template.period.times(times = repairs.all())</tr>
      </tbody>
    </table></div>
  @endif
  @if(!repairs.stillClosed().isEmpty())
    <div class="scroll"><table id="still-closed">
      <thead><tr><th>Still closed at the end</th><th>Cause</th><th class="number">For</th></tr></thead>
      <tbody>
      @for(ClosureSpan span : repairs.stillClosed().stream().limit(shown).toList())
        <tr>
          <td>@template.part.link(frame = frame, url = Urls.host(span.host()), text = span.host())</td>
          <td>${span.cause()}</td>
          <td class="number">${PeriodWords.closedFor(span, period)}</td>
        </tr>
      @endfor
      @if(repairs.stillClosed().size() > shown)<tr><td colspan="3" class="muted">and ${repairs.stillClosed().size() - shown} more</td></tr>@endif
      </tbody>
    </table></div>
  @endif
</div>
@if(!PeriodWords.unrepaired(repairs).isEmpty())<p>Ended otherwise: ${PeriodWords.unrepaired(repairs)}.</p>@endif
