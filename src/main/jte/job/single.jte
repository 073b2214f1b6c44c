@import io.bhealth.logs.Excerpt
@import io.bhealth.model.JobId
@import io.bhealth.report.JobAnswer
@import io.bhealth.report.Answers
@import io.bhealth.report.JobRun
@import io.bhealth.report.text.ExcerptText
@import io.bhealth.report.text.JobWords
@import io.bhealth.report.timeline.Timeline
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Urls
@import io.bhealth.web.job.PathMap
@import io.bhealth.web.job.PortMap
@import io.bhealth.web.Slice
@import java.util.List
@param Frame frame
@param List<JobRun> runs
@param Integer number
@param JobAnswer.Single shown
@param JobWords words
@param PortMap map
@param PathMap path
@param Timeline timeline
@param String chart
@param Slice<PortMap.Row> slice
@param List<Excerpt> output
@param List<String> peers = List.of()
!{JobRun run = runs.get(number - 1);}
!{JobSummary job = shown.summary();}
!{String url = Urls.job(job.id());}
@template.layout(frame = frame, title = "Job " + job.id(), section = "Jobs", assets = List.of("uPlot.min.css", "job.css", "uPlot.iife.min.js", "timeline.js"), content = @`
  <h1>
    Job ${job.id().toString()}
    @template.part.status(word = job.outcome())
    @if(job.running())<small>so far: it still runs</small>@endif
    @if(number > 1)<small>an earlier run@if(!frame.standalone()); <a href="${url}">see the latest</a>@endif</small>@endif
  </h1>
  @template.job.answer(frame = frame, sentence = Answers.of(shown, frame.zone()))
  @if(!peers.isEmpty())
    <dl id="peers" class="card">@template.job.fields(frame = frame, fields = List.of(new JobWords.Field("Peers", peers)))</dl>
  @endif
  <div class="beside">
    <dl>
      @if(job.name() != null)<dt>Name</dt><dd id="name">${job.name()}</dd>@endif
      @if(job.id().index() > 0)
        <dt>Array</dt><dd id="array">element ${job.id().index()} of @template.part.link(frame = frame, url = Urls.job(new JobId(job.id().id(), 0)), text = "array " + job.id().id())</dd>
      @endif
      @if(job.user() == null)
        <dt>LSF</dt><dd>gave no details</dd>
      @else
        <dt>User</dt>
        <dd>@template.part.link(frame = frame, url = Urls.jobsOf(job.user()), text = job.user())<span class="tag">queue ${job.queue()}, ${job.status()}</span></dd>
      @endif
      @template.job.fields(frame = frame, fields = words.heading())
    </dl>
    <dl>@template.job.fields(frame = frame, fields = words.outcome())</dl>
  </div>
  @template.job.findings(frame = frame, findings = words.findings())
  @template.job.map(frame = frame, map = map, slice = slice)
  @template.job.timeline(frame = frame, timeline = timeline, chart = chart, hosts = job.hostCount(), id = job.id().toString())
  @template.job.path(frame = frame, path = path, seen = run.seen())
  @if(!words.links().isEmpty())
    <h2>Links</h2>
    <dl class="card">@template.job.fields(frame = frame, fields = words.links())</dl>
  @endif
  @if(runs.size() > 1)
    @template.job.runs(frame = frame, runs = runs, number = number, url = url)
  @endif
  @if(!output.isEmpty())
    <h2>The job's own output</h2>
    @for(Excerpt excerpt : output)
      <p><code>${String.valueOf(excerpt.file())}</code>: ${ExcerptText.summary(excerpt)}</p>
      @if(!excerpt.lines().isEmpty())<pre class="card mono">${String.join("\n", excerpt.lines())}</pre>@endif
    @endfor
  @endif
  @if(!frame.standalone())
    <p class="muted also">
      As JSON: <a href="/api/v1${url}">report</a>, <a href="/api/v1${url}/timeline?run=${number}">timeline</a>.
      As one file for a ticket: <code>bhealth job '${job.id().toString()}'${number > 1 ? " --run " + number : ""} --html</code>
    </p>
  @endif
`)
