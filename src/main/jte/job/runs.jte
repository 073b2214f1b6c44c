@import io.bhealth.store.JobSummary
@import io.bhealth.report.Answers
@import io.bhealth.report.JobRun
@import io.bhealth.web.Frame
@import java.util.List
@param Frame frame
@param List<JobRun> runs
@param int number
@param String url
!{int first = frame.standalone() ? 1 : Math.max(1, number - 20);}
!{int last = frame.standalone() ? runs.size() : Math.min(runs.size(), number + 20);}
<h2>Runs <small>${runs.size()}, latest first</small></h2>
<div class="scroll">
  <table class="tight" id="runs">
    <tr><th class="number">Run</th><th>Began</th><th>Verdict</th><th class="number">Hosts</th><th>Answer</th></tr>
    @for(int each = first; each <= last; each++)
      !{JobRun run = runs.get(each - 1);}
      !{String began = frame.time(run.dispatch().start());}
      <tr>
        <td class="number">${each}</td>
        <td>@if(each == number)<strong>${began}</strong> (shown)@else@template.part.link(frame = frame, url = url + "?run=" + each, text = began)@endif</td>
        <td>@template.part.status(word = JobSummary.of(run.dispatch()).outcome())</td>
        <td class="number">${run.dispatch().hostCount()}</td>
        <td class="wide">${run.earlierUse() ? "An earlier use of the id. " : ""}${Answers.of(run, frame.zone())}</td>
      </tr>
    @endfor
  </table>
</div>
