@import io.bhealth.web.BarChart
@param BarChart chart
<figure class="card bars">
  <figcaption>${chart.title()}</figcaption>
  <svg role="img" aria-label="${chart.title()}. ${chart.summary()}">
    @for(BarChart.Gap gap : chart.gaps())
      <rect class="gap" x="${gap.x()}" width="${gap.width()}" y="${BarChart.TOP}" height="${BarChart.BOTTOM - BarChart.TOP}"><title>unknown</title></rect>
      <text x="${gap.middle()}" y="${BarChart.TOP + 36}" text-anchor="middle">${gap.label()}</text>
    @endfor
    @for(BarChart.Level level : chart.levels())
      <line x1="0" x2="100%" y1="${level.y()}" y2="${level.y()}"/>
      <text x="-6" y="${level.y() + 4}" text-anchor="end">${level.words()}</text>
    @endfor
    @for(BarChart.Bar bar : chart.bars())
      <rect class="bar" x="${bar.x()}" width="${bar.width()}" y="${BarChart.BOTTOM - bar.height()}" height="${bar.height()}"><title>${bar.words()}</title></rect>
    @endfor
    @for(BarChart.Tick tick : chart.ticks())
      <line x1="${tick.x()}" x2="${tick.x()}" y1="${BarChart.BOTTOM}" y2="${BarChart.BOTTOM + 4}"/>
      <text x="${tick.x()}" y="${BarChart.BOTTOM + 17}" text-anchor="middle">${tick.words()}</text>
    @endfor
  </svg>
</figure>
