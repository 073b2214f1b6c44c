@import io.bhealth.report.text.JobWords
@import java.util.List
@import io.bhealth.web.Frame
@param Frame frame
@param List<JobWords.Field> fields
@for(JobWords.Field field : fields)
  !{List<String> lines = field.lines();}
  !{int open = lines.size() > 5 ? 3 : lines.size();}
  !{boolean quotes = List.of("Done", "Now").contains(field.label());}
  <dt>${field.label()}</dt>
  <dd>
    @for(String line : lines.subList(0, open))<div>${quotes ? frame.linked(line) : frame.prose(line)}</div>@endfor
    @if(open < lines.size())
      <details>
        <summary>${lines.size() - open} more</summary>
        @for(String line : lines.subList(open, Math.min(200, lines.size())))<div>${quotes ? frame.linked(line) : frame.prose(line)}</div>@endfor
        @if(lines.size() > 200)<div class="muted"><code>bhealth job ID --all</code> lists the rest.</div>@endif
      </details>
    @endif
  </dd>
@endfor
