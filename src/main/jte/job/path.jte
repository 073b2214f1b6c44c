@import io.bhealth.model.Words
@import io.bhealth.report.Seen
@import io.bhealth.web.Frame
@import io.bhealth.web.job.PathMap
@param Frame frame
@param PathMap path
@param Seen seen
!{int most = frame.standalone() ? Integer.MAX_VALUE : 200;}
@if(seen.siteSweeps())
  <h2>Switch path</h2>
  <dl>
    @for(String routes : seen.routesInWords())<dt>Routes</dt><dd>${frame.prose(routes)}</dd>@endfor
    <dt>Seen</dt><dd>${seen.cableEnds()}</dd>
  </dl>
@endif
@if(path.isDrawn())
  !{var points = path.points();}
  <div class="scroll drawing">
    <svg id="path" width="${path.width()}" height="${path.height()}" role="img" aria-label="The switches of the table below, and their links">
      @for(PathMap.Trunk trunk : path.trunks())
        !{var from = points.get(trunk.from());}
        !{var to = points.get(trunk.to());}
        <line class="${trunk.css()}" x1="${from.x()}" y1="${from.y()}" x2="${to.x()}" y2="${to.y()}"><title>${trunk.findings().isEmpty() ? Words.count(trunk.links().size(), "link") : trunk.findings().get(0).place() + ": " + trunk.findings().get(0).summary()}</title></line>
      @endfor
      @for(PathMap.Switch node : path.switches())
        !{var at = points.get(node.guid());}
        <g class="${node.css()}" transform="translate(${at.x()} ${at.y()})">
          <title>${node.name()}</title>
          <rect x="-61" y="-21" width="122" height="42" rx="5"></rect>
          <text y="-3">${node.label()}</text>
          <text y="13" class="under">${node.hosts().isEmpty() ? Words.count(node.links(), "link") : Words.count(node.hosts().size(), "host")}${node.findings().isEmpty() ? "" : ", " + Words.count(node.findings().size(), "finding")}</text>
        </g>
      @endfor
    </svg>
    @if(path.trunks().stream().anyMatch(trunk -> !trunk.findings().isEmpty()))<p class="muted">A dashed link has a finding.</p>@endif
  </div>
@endif
@if(!path.switches().isEmpty())
  !{int open = path.switches().size() > 12 ? 6 : path.switches().size();}
  @template.job.switches(frame = frame, switches = path.switches().subList(0, open))
  @if(open < path.switches().size())
    <details>
      <summary>${path.switches().size() - open} more switches</summary>
      @template.job.switches(frame = frame, switches = path.switches().stream().skip(open).limit(most).toList())
      @if(path.switches().size() - open > most)<p class="muted">The file of <code>bhealth job ID --html</code> lists the rest.</p>@endif
    </details>
  @endif
@endif
