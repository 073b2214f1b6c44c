@import io.bhealth.web.Chart
@import java.util.List
@param List<Chart> charts
@if(!charts.isEmpty())
  <h2 id="charts">Readings over time <small>A line is the mean and a band the range. Dashed lines are limits, an upright one is another cable, and nothing was read in a gap.</small></h2>
  @for(var port : charts.stream().map(Chart::port).distinct().toList())
    <div class="charts">
      @for(Chart chart : charts.stream().filter(one -> one.port().equals(port)).toList())
        <figure class="card">
          <figcaption><strong>${port.toString()}</strong> ${chart.title()}</figcaption>
          <svg viewBox="0 0 ${Chart.WIDTH} ${Chart.HEIGHT}" role="img" aria-label="${chart.title()} of ${port.toString()}">
            @for(Chart.Mark level : chart.levels())
              <path class="grid" d="M${Chart.LEFT} ${level.at()}H${Chart.RIGHT}"/>
              <text x="${Chart.LEFT - 5}" y="${level.at() + 4}" text-anchor="end">${level.words()}</text>
            @endfor
            @for(Chart.Mark time : chart.times())
              <path class="grid" d="M${time.at()} ${Chart.TOP}V${Chart.BOTTOM + 4}"/>
              <text x="${time.at()}" y="${Chart.BOTTOM + 17}" text-anchor="middle">${time.words()}</text>
            @endfor
            @for(Chart.Line line : chart.lines())
              <g class="series${chart.lines().indexOf(line)}">
                @for(Chart.Mark bound : line.bounds())
                  <path class="bound" d="M${Chart.LEFT} ${bound.at()}H${Chart.RIGHT}"><title>${line.signal()}: ${bound.words()}</title></path>
                @endfor
                <path class="range" d="${line.range()}"/>
                <path class="mean" d="${line.mean()}"><title>${line.signal()}</title></path>
              </g>
            @endfor
            @for(Chart.Mark swap : chart.swaps())
              <path class="swap" d="M${swap.at()} ${Chart.TOP}V${Chart.BOTTOM}"><title>${swap.words()}</title></path>
            @endfor
          </svg>
          @for(Chart.Line line : chart.lines())
            <p class="key series${chart.lines().indexOf(line)}">${line.signal()} ${line.summary()}@for(Chart.Mark bound : line.bounds()); ${bound.words()}@endfor</p>
          @endfor
        </figure>
      @endfor
    </div>
  @endfor
@endif
