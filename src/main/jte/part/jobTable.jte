@import io.bhealth.report.text.ListText
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.util.List
@import java.util.Objects
@param Frame frame
@param List<JobSummary> jobs
<div class="scroll"><table class="tight">
  <thead><tr><th>Job</th><th>Verdict</th><th>User</th><th>Name</th><th>Queue</th><th>Started</th><th>Ran</th><th class="number">Hosts</th><th>Worst finding</th></tr></thead>
  <tbody>
  @for(JobSummary job : jobs)
    <tr>
      <td><a href="${Urls.job(job.id())}">${job.id().toString()}</a></td>
      <td>@template.part.status(word = job.outcome())</td>
      <td class="clip">@if(job.user() == null)–@else<a href="${Urls.jobsOf(job.user())}">${job.user()}</a>@endif</td>
      <td class="clip" title="${job.name()}">${Objects.toString(job.name(), "–")}</td>
      <td class="clip">${Objects.toString(job.queue(), "–")}</td>
      <td>${frame.time(job.start())}</td>
      <td>${Objects.toString(ListText.ran(job), "–")}</td>
      <td class="number">${job.hostCount()}</td>
      <td class="wide">${job.headline()}</td>
    </tr>
  @endfor
  </tbody>
</table></div>
