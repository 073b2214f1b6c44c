@import io.bhealth.report.period.Downtime
@import io.bhealth.report.text.PeriodWords
@import io.bhealth.web.BarChart
@param Downtime.ByCause downtime
@param BarChart chart
@if(downtime.total().closures() > 0)
  <div class="halves">
    @template.period.chart(chart = chart)
    <div class="scroll"><table>
      <thead><tr><th colspan="2">Cause</th><th class="number">Host-hours</th><th class="number">Closures</th><th class="number">Hosts</th></tr></thead>
      <tbody>
      @for(var cause : downtime.causes().entrySet())
        !{Downtime part = cause.getValue();}
        <tr>
          <td class="nowrap">${cause.getKey()}</td>
          <td class="share"><svg aria-hidden="true"><rect class="bar" height="10" width="${BarChart.share(part.hostHours(), downtime.total().hostHours())}"/></svg></td>
          <td class="number">${PeriodWords.number(part.hostHours())}</td>
          <td class="number">${part.closures()}</td>
          <td class="number">${part.hosts()}</td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  </div>
@endif
