@import io.bhealth.model.JobId
@import io.bhealth.web.Urls
@import java.util.List
@param List<JobId> jobs
!{int shown = 4;}
@for(JobId job : jobs.stream().limit(shown).toList())
  <a href="${Urls.job(job)}">${job.toString()}</a>
@else
  <span class="muted">none</span>
@endfor
@if(jobs.size() > shown) and ${jobs.size() - shown} more@endif
