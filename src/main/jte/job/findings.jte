@import io.bhealth.report.text.JobWords
@import io.bhealth.web.Frame
@import java.util.List
@param Frame frame
@param List<JobWords.Remarked> findings
!{int most = frame.standalone() ? Integer.MAX_VALUE : 50;}
@if(!findings.isEmpty())
  !{int open = findings.size() > 4 ? 3 : findings.size();}
  <h2>Findings @if(findings.size() > 1)<small>${findings.size()}, worst first</small>@endif</h2>
  @for(JobWords.Remarked entry : findings.subList(0, open))
    @template.part.finding(frame = frame, finding = entry.finding(), remarks = entry.remarks())
  @endfor
  @if(open < findings.size())
    <details>
      <summary>${findings.size() - open} more findings</summary>
      @for(JobWords.Remarked entry : findings.subList(open, Math.min(most, findings.size())))
        @template.part.finding(frame = frame, finding = entry.finding(), remarks = entry.remarks())
      @endfor
      @if(findings.size() > most)<p class="muted">These are the worst ${most}. The JSON has them all.</p>@endif
    </details>
  @endif
@endif
