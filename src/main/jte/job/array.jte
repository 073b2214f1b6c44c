@import io.bhealth.model.JobId
@import io.bhealth.model.Labels
@import io.bhealth.report.Answers
@import io.bhealth.report.JobAnswer
@import io.bhealth.report.text.ArrayText
@import io.bhealth.report.text.JobWords
@import io.bhealth.report.text.Style
@import io.bhealth.store.JobSummary
@import io.bhealth.web.Frame
@import io.bhealth.web.Tone
@import io.bhealth.web.Urls
@import io.bhealth.web.Slice
@import java.util.List
@param Frame frame
@param JobAnswer.Array array
@param Slice<JobSummary> slice
!{JobWords words = ArrayText.words(array, new Style(frame.zone(), false));}
!{String url = Urls.job(new JobId(array.id(), 0));}
@template.layout(frame = frame, title = "Array " + array.id(), section = "Jobs", assets = List.of("job.css"), content = @`
  <h1>
    Array ${array.id()}
    @template.part.status(word = Labels.of(array.verdict()))
    @if(array.isRunning())<small>so far: it still runs</small>@endif
  </h1>
  @template.job.answer(frame = frame, sentence = Answers.of(array))
  <div class="beside">
    <dl>@template.job.fields(frame = frame, fields = words.heading())</dl>
    <dl>@template.job.fields(frame = frame, fields = words.outcome())</dl>
  </div>
  <div class="tiles">
    @for(var count : array.counts().entrySet())
      <div class="tile ${Tone.of(Labels.of(count.getKey())).css()}"><b>${count.getValue()}</b><span class="shape">${Labels.of(count.getKey())}</span></div>
    @endfor
  </div>
  @template.job.findings(frame = frame, findings = words.findings())
  <h2 id="rows">Elements <small>${array.elements().size()}, worst first</small></h2>
  <div class="scroll">
    <table class="tight" id="elements">
      <tr><th>Element</th><th>Verdict</th><th>Ran</th><th class="number">Hosts</th><th>Worst finding</th></tr>
      @for(JobSummary element : slice.items())
        <tr>
          <td>@template.part.link(frame = frame, url = Urls.job(element.id()), text = element.id().toString())</td>
          <td>@template.part.status(word = element.outcome())</td>
          <td>${element.running() ? "since " + frame.time(element.start()) : frame.span(element.start(), element.end())}</td>
          <td class="number">${element.hostCount()}</td>
          <td class="wide">${frame.prose(element.headline())}</td>
        </tr>
      @endfor
    </table>
  </div>
  @template.part.pager(slice = slice, anchor = "#rows")
  @if(!frame.standalone())<p class="muted also">As JSON: <a href="/api/v1${url}">report</a>.</p>@endif
`)
