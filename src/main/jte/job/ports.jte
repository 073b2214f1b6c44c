@import io.bhealth.model.PortName
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import io.bhealth.web.job.PortMap
@import java.util.List
@param Frame frame
@param PortMap map
@param List<PortMap.Row> rows
<div class="scroll">
<table class="ports">
<tr><th scope="col">Host</th>@for(PortName port : map.ports())<th scope="col">${port.toString()}</th>@endfor</tr>
@for(PortMap.Row row : rows)
<tr>
<th scope="row"><span class="shape ${row.grade().css()}" title="${row.grade().word()}">@template.part.link(frame = frame, url = Urls.host(row.host()), text = row.host())</span><small>${row.note()}</small></th>
@if(row.cells().isEmpty())
<td colspan="${Math.max(1, map.ports().size())}" class="unknown is-unknown"><b class="shape">not measured</b></td>
@else
@for(PortName port : map.ports())
!{PortMap.Cell cell = row.cells().get(port);}
@if(cell == null)<td class="muted">not in use</td>@else<td class="${cell.grade().css()}"><b class="shape">${cell.headline()}</b> <small>${cell.detail()}</small></td>@endif
@endfor
@endif
</tr>
@endfor
</table>
</div>
