@import io.bhealth.model.Words
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import io.bhealth.web.job.PortMap
@import io.bhealth.web.Slice
@import java.util.List
@param Frame frame
@param PortMap map
@param Slice<PortMap.Row> slice
!{List<PortMap.Row> rows = slice.items();}
!{int open = rows.size() > 16 && slice.offset() == 0 ? 8 : rows.size();}
<h2 id="rows">Hosts and ports <small>${Words.count(map.rows().size(), "host")}, worst first; each link at its worst, with its load</small></h2>
@if(map.rows().size() > 16)
  <div class="card glance">
    <p class="facts">
      @for(var count : map.counts().entrySet())<span class="shape ${count.getKey().css()}">${count.getValue()} ${count.getKey().word()}</span>@endfor
      <span>One square for each host, by name.</span>
    </p>
    <div class="squares" aria-hidden="true">
      @for(PortMap.Row row : map.byName())<a class="${row.grade().css()}" title="${row.host()}: ${row.grade().word()}" tabindex="-1" href="${frame.standalone() ? null : Urls.host(row.host())}"></a>@endfor
    </div>
  </div>
@endif
@template.job.ports(frame = frame, map = map, rows = rows.subList(0, open))
@if(open < rows.size())
  <details>
    <summary>${map.rows().size() - open} more hosts</summary>
    @template.job.ports(frame = frame, map = map, rows = rows.subList(open, rows.size()))
    @template.part.pager(slice = slice, anchor = "#rows")
  </details>
@else
  @template.part.pager(slice = slice, anchor = "#rows")
@endif
