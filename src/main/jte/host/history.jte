@import io.bhealth.judge.LinkJudge
@import io.bhealth.model.HostChange
@import io.bhealth.model.Labels
@import io.bhealth.model.LinkChange
@import io.bhealth.model.Rise
@import io.bhealth.model.RunRef
@import io.bhealth.report.Cabling
@import io.bhealth.report.text.HostWords
@import io.bhealth.store.JobSummaries
@import io.bhealth.web.Frame
@import io.bhealth.web.Slice
@import io.bhealth.web.Urls
@param Frame frame
@param Slice<JobSummaries.Touch> jobs
@param Slice<Rise> rises
@param Slice<Cabling.SwitchRise> switchRises
@param Slice<LinkChange> changes
@param Slice<HostChange> hostChanges
@param Cabling cabling
@template.part.table(slice = jobs, id = "jobs", title = "Jobs that a fault here touched", columns = "Job,User,Started,Severity,Finding", rows = @`
  @for(JobSummaries.Touch touch : jobs.items())
    <tr>
      <td><a href="${Urls.job(touch.job().id())}">${touch.job().id().toString()}</a></td>
      <td class="clip">@if(touch.job().user() == null)–@else<a href="${Urls.jobsOf(touch.job().user())}">${touch.job().user()}</a>@endif</td>
      <td>${frame.time(touch.job().start())}</td>
      <td>@template.part.status(word = Labels.of(touch.finding().severity()))</td>
      <td class="wide">${frame.prose(HostWords.inJob(touch.finding()))}</td>
    </tr>
  @endfor
`)
@template.part.table(slice = rises, id = "rises", title = "Rises of error counters", columns = "Until,Port,Counter,Rise,Jobs", rows = @`
  @for(Rise rise : rises.items())
    <tr>
      <td>${frame.time(rise.to().time())}</td>
      <td>${rise.port().toString()}</td>
      <td>${rise.counter()}</td>
      <td class="wide">${HostWords.amount(rise)}</td>
      <td>@template.host.jobLinks(jobs = rise.runs().stream().map(RunRef::job).toList())</td>
    </tr>
  @endfor
`)
@if(!cabling.plugs().isEmpty())
  @template.part.table(slice = switchRises, id = "switch-rises", title = "Rises at the switch end, between sweeps", columns = "Until,Switch,Counter,Rise", ifEmpty = HostWords.noSwitchRises(cabling), rows = @`
    @for(Cabling.SwitchRise rise : switchRises.items())
      <tr>
        <td>${frame.time(rise.step().to())}</td>
        <td class="name">${frame.prose(rise.step().cable().switchPort().toString())}</td>
        <td>${rise.counter()}</td>
        <td class="wide">${HostWords.amount(rise)}</td>
      </tr>
    @endfor
  `)
@endif
@template.part.table(slice = changes, id = "link-changes", title = "Link changes", columns = "Seen,Port,From,To", rows = @`
  @for(LinkChange change : changes.items())
    <tr>
      <td>${frame.time(change.at().time())}</td>
      <td>${change.port().toString()}</td>
      <td>${LinkJudge.describe(change.from())}</td>
      <td class="wide">${LinkJudge.describe(change.to())}</td>
    </tr>
  @endfor
`)
@if(hostChanges.total() > 0)
  @template.part.table(slice = hostChanges, id = "changes", title = "Reboots, adapters and cables", columns = "Seen,Port,Change", rows = @`
    @for(HostChange change : hostChanges.items())
      <tr>
        <td>${frame.time(change.time())}</td>
        <td>${change.port() == null ? "–" : change.port().toString()}</td>
        <td class="wide">${frame.prose(change.message())}</td>
      </tr>
    @endfor
  `)
@endif
