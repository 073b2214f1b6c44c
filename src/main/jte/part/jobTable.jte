@import io.bhealth.model.JobId
@import io.bhealth.model.Labels
@import io.bhealth.model.Words
@import io.bhealth.report.text.ListText
@import io.bhealth.store.JobSummary
@import io.bhealth.store.ListedJob
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import java.time.Duration
@import java.util.List
@import java.util.Map
@import java.util.Objects
@param Frame frame
@param List<JobSummary> jobs
@param Map<JobSummary, ListedJob.Elements> arrays = java.util.Map.of()
<div class="scroll"><table class="tight">
  <thead><tr><th>Job</th><th>Verdict</th><th>User</th><th>Name</th><th>Queue</th><th>Started</th><th>Ran</th><th class="number">Hosts</th><th>Worst finding</th></tr></thead>
  <tbody>
  @for(JobSummary job : jobs)
    !{ListedJob.Elements array = arrays.get(job);}
    <tr>
      @if(array == null)
        <td><a href="${Urls.job(job.id())}">${job.id().toString()}</a></td>
      @else
        <td><a href="${Urls.job(new JobId(job.id().id(), 0))}">${job.id().id()}</a> <span class="tag">${Words.count(array.size(), "element")}</span></td>
      @endif
      <td>@template.part.status(word = array == null ? job.outcome() : Labels.of(array.verdict()))</td>
      <td class="clip">@if(job.user() == null)–@else<a href="${Urls.jobsOf(job.user())}">${job.user()}</a>@endif</td>
      <td class="clip" title="${job.name()}">${Objects.toString(job.name(), "–")}</td>
      <td class="clip">${Objects.toString(job.queue(), "–")}</td>
      @if(array == null)
        <td>${frame.time(job.start())}</td>
        <td>${Objects.toString(ListText.ran(job), "–")}</td>
        <td class="number">${job.hostCount()}</td>
        <td class="wide">${frame.prose(job.headline())}</td>
      @else
        <td>${frame.time(array.start())}</td>
        <td>${array.running() > 0 ? array.running() + " running" : Words.duration(Duration.between(array.start(), array.end()))}</td>
        <td class="number">–</td>
        <td class="wide">
          @if(job.headline() != null)<a href="${Urls.job(job.id())}">${job.id().toString()}</a>: ${frame.prose(job.headline())}@endif
          <span class="muted">(${String.join(", ", array.counts().entrySet().stream().map(count -> count.getValue() + " " + Labels.of(count.getKey())).toList())})</span>
        </td>
      @endif
    </tr>
  @endfor
  </tbody>
</table></div>
