@import io.bhealth.report.period.RepairTimes
@import io.bhealth.report.text.PeriodWords
@import java.util.Arrays
@param RepairTimes.Spread times
<td class="number">${times.count()}</td>
@for(Double hours : Arrays.asList(times.median(), times.p90(), times.longest()))
  <%-- It may wrap between its hours and its minutes, but not before a unit. --%>
  <td class="number length">${PeriodWords.length(hours).replaceAll("(\\d) ", "$1\u00a0")}</td>
@endfor
