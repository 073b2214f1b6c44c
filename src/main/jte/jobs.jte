@import io.bhealth.model.Labels
@import io.bhealth.store.JobFilter
@import io.bhealth.store.ListedJob
@import io.bhealth.web.Frame
@import io.bhealth.web.JobsForm
@import io.bhealth.web.Slice
@import java.util.List
@param Frame frame
@param JobsForm form
@param Slice<ListedJob> jobs = null
@param Boolean noHost = false
!{String verdict = form.verdict();}
@template.layout(frame = frame, title = "Jobs", section = "Jobs", assets = List.of("job.css"), content = @`
  <h1>Jobs <small>latest first</small></h1>
  <form class="filters jobs" action="/jobs">
    @template.job.input(form = form, name = "user", label = "User", size = 10)
    @template.job.input(form = form, name = "queue", label = "Queue", size = 10)
    @template.job.input(form = form, name = "host", label = "Host", size = 12, remark = noHost ? "no known host matches this" : null)
    @template.job.input(form = form, name = "since", label = "Since", size = 16, example = "8h, yesterday, Jan 31")
    @template.job.input(form = form, name = "until", label = "Until", size = 16, example = "02:00, 2026-01-31")
    <div class="field">
      <label>Verdict
        <select name="verdict" aria-invalid="${form.mistake("verdict") == null ? null : "true"}">
          <option value="">any</option>
          <option value="${JobsForm.MET_A_FAULT}" selected="${verdict.equals(JobsForm.MET_A_FAULT)}">met a fault or congestion</option>
          @if(verdict.contains(",") && !verdict.equals(JobsForm.MET_A_FAULT))<option value="${verdict}" selected>${verdict.replace(",", ", ")}</option>@endif
          @for(JobFilter.Outcome one : JobFilter.Outcome.values())
            <option selected="${verdict.equals(Labels.of(one))}">${Labels.of(one)}</option>
          @endfor
        </select>
      </label>
      @if(form.mistake("verdict") != null)<p class="mistake" role="alert">${form.mistake("verdict")}</p>@endif
    </div>
    <button>Filter</button>
  </form>
  @if(jobs == null)
    <p>Correct what is marked above to see the list.</p>
  @else
    @if(jobs.items().isEmpty())
      <p>No job matches.</p>
    @else
      @template.part.jobTable(frame = frame, jobs = jobs.items().stream().map(ListedJob::job).toList(), arrays = ListedJob.arraysIn(jobs.items()))
    @endif
    @template.part.pager(slice = jobs)
  @endif
`)
