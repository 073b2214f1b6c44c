@import gg.jte.Content
@import io.bhealth.web.Slice
@param Slice<?> slice
@param String id
@param String title
@param String columns
@param Content rows
@param String ifEmpty = "none"
<h2 id="${id}">${title} <small>${slice.total() == 0 ? ifEmpty : slice.total().toString()}</small></h2>
@if(!slice.items().isEmpty())
  <div class="scroll"><table class="tight">
    <thead><tr>@for(String column : columns.split(","))<th>${column}</th>@endfor</tr></thead>
    <tbody>${rows}</tbody>
  </table></div>
@endif
@template.part.pager(slice = slice, anchor = "#" + id)
