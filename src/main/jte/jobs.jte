@import io.bhealth.model.Labels
@import io.bhealth.store.JobFilter
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@param Frame frame
@param Slice<JobSummary> jobs
@param String user
@param String host
@param String since
@param String verdict
@template.layout(frame = frame, title = "Jobs", section = "Jobs", content = @`
  <h1>Jobs <small>latest first</small></h1>
  <form class="filters" action="/jobs">
    <label>User <input name="user" value="${user}" size="12" maxlength="200"></label>
    <label>Host <input name="host" value="${host}" size="12" maxlength="200"></label>
    <label>In the last <input name="since" value="${since}" size="7" placeholder="8h, 2d"></label>
    <label>Verdict
      <select name="verdict">
        <option value="">any</option>
        @if(verdict.contains(","))<option value="${verdict}" selected>${verdict.replace(",", ", ")}</option>@endif
        @for(JobFilter.Outcome one : JobFilter.Outcome.values())
          <option selected="${verdict.equals(Labels.of(one))}">${Labels.of(one)}</option>
        @endfor
      </select>
    </label>
    <button>Filter</button>
  </form>
  @if(jobs.items().isEmpty())
    <p>No job matches.</p>
  @else
    @template.part.jobTable(frame = frame, jobs = jobs.items())
  @endif
  @template.part.pager(slice = jobs)
`)
